"""The survey of settings in the lab. It keeps no state: the page asks for a map piece by piece."""
