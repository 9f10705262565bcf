"""Families of subsets, their polytopes, and oracles that count them."""
