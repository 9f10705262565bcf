"""Families of subsets, their polytopes, and oracles that count them."""

from .checks import EmptyFamilyError
from .family import Family
from .matchings import PerfectMatchings
from .trees import SpanningTrees

__all__ = ["EmptyFamilyError", "Family", "PerfectMatchings", "SpanningTrees"]
