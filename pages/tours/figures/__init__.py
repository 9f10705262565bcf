"""Pictures of a `TourRounding`: its map, and the panels beside it."""
