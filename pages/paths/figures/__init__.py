"""The pictures of the paths page, from core results and a few labels."""
