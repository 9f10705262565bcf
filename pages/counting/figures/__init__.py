"""The pictures of a count by optimization. Each needs only a `Climb`, and corners' labels."""
