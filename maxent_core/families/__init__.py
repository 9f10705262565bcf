"""Families of subsets, their polytopes, and oracles that count them."""

from .checks import EmptyFamilyError
from .configurations import Configurations
from .family import Family
from .lists import HamiltonianCycles, IndependentSets, Matchings
from .markov import MarkovChainOracle
from .matchings import PerfectMatchings
from .oracles import CountingOracle, NoisyOracle
from .subsets import Subsets
from .trees import SpanningTrees

__all__ = [
    "Configurations",
    "CountingOracle",
    "EmptyFamilyError",
    "Family",
    "HamiltonianCycles",
    "IndependentSets",
    "MarkovChainOracle",
    "Matchings",
    "NoisyOracle",
    "PerfectMatchings",
    "SpanningTrees",
    "Subsets",
]
