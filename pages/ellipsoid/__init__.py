"""The ellipsoid method finds the max-entropy weights."""
