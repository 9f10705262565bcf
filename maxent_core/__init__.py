"""Entropy paths, max-entropy distributions and their applications."""

from .errors import AmbiguousError, InputError
from .families.configurations import Configurations
from .families.family import Family
from .families.graphs import EmptyFamilyError
from .families.lists import HamiltonianCycles, IndependentSets, Matchings
from .families.matchings import PerfectMatchings
from .families.subsets import Subsets
from .families.trees import SpanningTrees
from .fitting.compare import extreme_distribution, kl_divergence
from .fitting.counting import Count, count_by_optimization, entropy_landscape
from .fitting.fit import max_entropy
from .fitting.interior import OutsideError
from .fitting.result import Fit
from .formats.cities import TourInstance
from .formats.graphs import parse_graph, read_graph
from .formats.markup import format_graphml
from .formats.matrices import parse_matrix, read_matrix
from .formats.tsplib import parse_tsplib, parse_tsplib_tour, read_tsplib, read_tsplib_tour
from .formats.uai import format_uai, parse_uai, read_uai, write_uai
from .graphical.entropy import (
    Entropy,
    block_entropy,
    chordal_entropy,
    edgewise_entropy,
    exact_entropy,
    log_partition,
    tree_cover,
    tree_entropy,
)
from .graphical.map.certificate import Certificate, certify, exact_map
from .graphical.map.cycles import CycleInequality, most_violated_cycle
from .graphical.map.tightening import Tightening, propose_blocks, tighten
from .graphical.model import Model, ising_model, max_cut_model
from .graphical.paths import EntropyPath, proximal_path, regularized_path
from .graphical.schedules.schedule import Schedule, equivalent_alphas, equivalent_betas, schedule
from .oracles.counting import CountingOracle
from .oracles.markov import MarkovChainOracle
from .oracles.noisy import NoisyOracle
from .progress import watching
from .scaling.gurvits import gurvits_chain, log_permanent, permanent_bounds
from .scaling.scale import Scaling, scale_matrix
from .scaling.support import NoMatchingError
from .status import Status
from .tours.distances import tour_length
from .tours.rounding import TourRounding, round_tour

__all__ = [
    "AmbiguousError",
    "Certificate",
    "Configurations",
    "Count",
    "CountingOracle",
    "CycleInequality",
    "EmptyFamilyError",
    "Entropy",
    "EntropyPath",
    "Family",
    "Fit",
    "HamiltonianCycles",
    "IndependentSets",
    "InputError",
    "MarkovChainOracle",
    "Matchings",
    "Model",
    "NoMatchingError",
    "NoisyOracle",
    "OutsideError",
    "PerfectMatchings",
    "Scaling",
    "Schedule",
    "SpanningTrees",
    "Status",
    "Subsets",
    "Tightening",
    "TourInstance",
    "TourRounding",
    "block_entropy",
    "certify",
    "chordal_entropy",
    "count_by_optimization",
    "edgewise_entropy",
    "entropy_landscape",
    "equivalent_alphas",
    "equivalent_betas",
    "exact_entropy",
    "exact_map",
    "extreme_distribution",
    "format_graphml",
    "format_uai",
    "gurvits_chain",
    "ising_model",
    "kl_divergence",
    "log_partition",
    "log_permanent",
    "max_cut_model",
    "max_entropy",
    "most_violated_cycle",
    "parse_graph",
    "parse_matrix",
    "parse_tsplib",
    "parse_tsplib_tour",
    "parse_uai",
    "permanent_bounds",
    "propose_blocks",
    "proximal_path",
    "read_graph",
    "read_matrix",
    "read_tsplib",
    "read_tsplib_tour",
    "read_uai",
    "regularized_path",
    "round_tour",
    "scale_matrix",
    "schedule",
    "tighten",
    "tour_length",
    "tree_cover",
    "tree_entropy",
    "watching",
    "write_uai",
]
