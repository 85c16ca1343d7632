"""The backends that hold a byte for each cell: rule tables, long ranges, and any rule on a twisted grid."""
