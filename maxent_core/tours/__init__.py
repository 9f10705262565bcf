"""Travelling salesman tours from max-entropy spanning trees."""
