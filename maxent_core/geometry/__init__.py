"""Polytopes, and their projections into two or three dimensions."""
