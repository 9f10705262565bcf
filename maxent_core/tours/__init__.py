"""Travelling salesman tours from max-entropy spanning trees."""

from .distances import tour_length
from .rounding import TourRounding, round_tour

__all__ = ["TourRounding", "round_tour", "tour_length"]
