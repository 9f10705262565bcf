"""Binary graphical models, and Johnson's two paths to the MAP estimate."""

from .certificate import Certificate, certify, exact_map
from .cycles import CycleInequality, most_violated_cycle
from .entropy import (
    Entropy,
    block_entropy,
    chordal_entropy,
    edgewise_entropy,
    exact_entropy,
    log_partition,
    tree_cover,
    tree_entropy,
)
from .model import Model, ising_model, max_cut_model
from .paths import EntropyPath, proximal_path, regularized_path
from .schedules import Schedule, equivalent_alphas, equivalent_betas, schedule
from .tightening import Tightening, propose_blocks, tighten

__all__ = [
    "Certificate",
    "CycleInequality",
    "Entropy",
    "EntropyPath",
    "Model",
    "Schedule",
    "Tightening",
    "block_entropy",
    "certify",
    "chordal_entropy",
    "edgewise_entropy",
    "equivalent_alphas",
    "equivalent_betas",
    "exact_entropy",
    "exact_map",
    "ising_model",
    "log_partition",
    "max_cut_model",
    "most_violated_cycle",
    "propose_blocks",
    "proximal_path",
    "regularized_path",
    "schedule",
    "tighten",
    "tree_cover",
    "tree_entropy",
]
