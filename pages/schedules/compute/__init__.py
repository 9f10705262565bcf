"""From a scene to results of the core, a file for each view."""
