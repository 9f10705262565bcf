"""Home: the way to each page."""
