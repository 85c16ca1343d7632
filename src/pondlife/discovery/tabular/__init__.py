"""Results as rows: for pandas, and as tables with thumbnails in a notebook."""
