"""From results to panels, a file for each view."""
