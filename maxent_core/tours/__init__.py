"""Travelling salesman tours from max-entropy spanning trees."""

from .distances import tour_length

__all__ = ["tour_length"]
