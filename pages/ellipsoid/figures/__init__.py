"""The pictures of the ellipsoid method. Each needs only a `Run` and a few labels."""
