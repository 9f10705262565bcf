"""Counting by optimization."""
