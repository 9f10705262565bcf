"""Entropy paths, max-entropy distributions and their applications.

From weights to marginals: paths in a graphical model (Johnson)
    models         Model (with Indicator), ising_model, max_cut_model, potts_model, qubo_model,
                   pgmpy_model; log_partition
    entropies      exact_entropy, edgewise_entropy, block_entropy, tree_entropy, chordal_entropy,
                   tree_cover -> Entropy
    paths          regularized_path, proximal_path -> EntropyPath; InnerSolver
    schedules      schedule -> Schedule; equivalent_alphas, equivalent_betas
    certificates   certify, exact_map -> Certificate
    tightening     tighten -> Tightening; most_violated_cycle -> CycleInequality; propose_blocks
    bounds on ln Z log_partition_bounds -> LogPartitionBounds
    baselines      belief_propagation, mean_field, mplp, subgradient, central_path -> Trace;
                   as_trace for a path

From marginals to weights: max-entropy distributions (Singh)
    families       SpanningTrees, PerfectMatchings, Subsets, IndependentSets, Matchings,
                   HamiltonianCycles, Configurations: each is a Family
    oracles        CountingOracle, NoisyOracle, MarkovChainOracle, as_oracle for your own class
    fitting        max_entropy -> Fit; kl_divergence, extreme_distribution
    counting       count_by_optimization -> Count; entropy_landscape

Applications
    tours          round_tour -> TourRounding; tour_length
    scaling        scale_matrix -> Scaling; log_permanent, permanent_bounds, gurvits_chain

Files (read_x takes a path, and parse_x takes text)
    graphs         read_graph, parse_graph, format_graphml
    matrices       read_matrix, parse_matrix
    models         read_uai, parse_uai, write_uai, format_uai
    cities         read_tsplib, parse_tsplib -> TourInstance; read_tsplib_tour, parse_tsplib_tour

Any run
    progress       watching, Status
    bad input      InputError: AmbiguousError, EmptyFamilyError, OutsideError, NoMatchingError

Logarithms are natural. Results are frozen dataclasses, and one that fell short says so in
`converged`. Vectors are lists, tuples or arrays in the order of a model's features or a family's
elements. The examples of every name assume these imports:

>>> import networkx as nx
>>> import numpy as np
>>> import maxent_core as mx

Trace a path. Both methods give the same one, if α is 1 over the sum of the βs so far:

>>> model = mx.Model({("a",): 1.0, ("b",): 0.5, ("a", "b"): -2.0})
>>> entropy = mx.edgewise_entropy(model)
>>> path = mx.regularized_path(model, entropy, alphas=[1, 1 / 2, 1 / 3])
>>> np.allclose(path.moments, mx.proximal_path(model, entropy, betas=[1, 1, 1]).moments)
True
>>> mx.certify(model, path).assignment
{'a': 1, 'b': 0}

Fit a distribution, and draw from it:

>>> trees = mx.SpanningTrees(nx.complete_graph(3))
>>> fit = mx.max_entropy(trees, [0.8, 0.7, 0.5])
>>> fit.converged, trees.marginals(fit.log_weights).round(6)
(True, array([0.8, 0.7, 0.5]))
>>> trees.sample(fit.log_weights, 5).shape
(5, 3)
"""

from .baselines.bounds import LogPartitionBounds, log_partition_bounds
from .baselines.central_path import central_path
from .baselines.mean_field import mean_field
from .baselines.mplp import mplp
from .baselines.propagation import belief_propagation
from .baselines.subgradient import subgradient
from .baselines.trace import Trace
from .baselines.work import as_trace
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
from .graphical.builders import ising_model, max_cut_model, pgmpy_model, potts_model, qubo_model
from .graphical.entropy import (
    block_entropy,
    chordal_entropy,
    edgewise_entropy,
    exact_entropy,
    log_partition,
    tree_cover,
    tree_entropy,
)
from .graphical.inner.agreement import InnerSolver
from .graphical.map.certificate import Certificate, certify, exact_map
from .graphical.map.cycles import CycleInequality, most_violated_cycle
from .graphical.map.tightening import Tightening, propose_blocks, tighten
from .graphical.model import Model
from .graphical.paths import EntropyPath, proximal_path, regularized_path
from .graphical.regions import Entropy
from .graphical.schedules.schedule import Schedule, equivalent_alphas, equivalent_betas, schedule
from .graphical.structure import Indicator
from .oracles.counting import CountingOracle
from .oracles.markov import MarkovChainOracle
from .oracles.noisy import NoisyOracle
from .oracles.protocol import as_oracle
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
    "Indicator",
    "InnerSolver",
    "InputError",
    "LogPartitionBounds",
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
    "Trace",
    "as_oracle",
    "as_trace",
    "belief_propagation",
    "block_entropy",
    "central_path",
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
    "log_partition_bounds",
    "log_permanent",
    "max_cut_model",
    "max_entropy",
    "mean_field",
    "most_violated_cycle",
    "mplp",
    "parse_graph",
    "parse_matrix",
    "parse_tsplib",
    "parse_tsplib_tour",
    "parse_uai",
    "permanent_bounds",
    "pgmpy_model",
    "potts_model",
    "propose_blocks",
    "proximal_path",
    "qubo_model",
    "read_graph",
    "read_matrix",
    "read_tsplib",
    "read_tsplib_tour",
    "read_uai",
    "regularized_path",
    "round_tour",
    "scale_matrix",
    "schedule",
    "subgradient",
    "tighten",
    "tour_length",
    "tree_cover",
    "tree_entropy",
    "watching",
    "write_uai",
]
