"""A denoising as facts for lessons, as tables, and as Python."""

from typing import Any

import numpy as np

from .compute import ALPHAS, TOLERANCE, Denoising
from .settings import ImagesScene


def facts_of(found: Denoising) -> dict[str, Any]:
    return {
        "pixels": found.noisy.size,
        "changed": found.changed,
        "wrong": int(found.wrong[-1]),
        "undecided": int(found.undecided[-1]),
        "score": float(found.scores[-1]),
        "upper_bound": float(found.bounds[-1]),
        "original_score": found.original_score,
        "optimal": bool(found.optimal),
    }


def steps_table(found: Denoising) -> dict[str, Any]:
    return {
        "alpha": ALPHAS,
        "score": found.scores,
        "upper_bound": found.bounds,
        "wrong_pixels": found.wrong,
        "undecided_pixels": found.undecided,
    }


def pixels_table(found: Denoising) -> dict[str, Any]:
    """At the last step."""
    rows, columns = np.indices(found.noisy.shape)
    grids: dict[str, Any] = {"row": rows, "column": columns, "original": found.original}
    grids |= {"noisy": found.noisy, "cleaned": found.assignments[-1]}
    grids |= {f"marginal_{k}": m for k, m in enumerate(found.marginals[-1].transpose(2, 0, 1))}
    return {name: np.ravel(grid) for name, grid in grids.items()}


def python(scene: ImagesScene, found: Denoising) -> str:
    rows = "".join(f'    "{"".join(map(str, row))}",\n' for row in found.original.tolist())
    return f"""import networkx as nx
import numpy as np

import maxent_core as mx

rows = [
{rows}]
original = np.array([[int(pixel) for pixel in row] for row in rows])
labels, noise, smoothing = {scene.labels}, {scene.noise!r}, {scene.smoothing!r}

rng = np.random.default_rng({scene.seed})
changed = rng.random(original.shape) < noise
noisy = (original + changed * rng.integers(1, labels, original.shape)) % labels

grid = nx.grid_2d_graph(*noisy.shape)
nx.set_edge_attributes(grid, smoothing, "weight")
model = mx.potts_model(grid, states=labels, field=np.eye(labels)[noisy.ravel()])
alphas = np.geomspace({ALPHAS[0]:g}, {ALPHAS[-1]:g}, {len(ALPHAS)})
path = mx.regularized_path(model, mx.edgewise_entropy(model), alphas, tol={TOLERANCE:g})
best = mx.certify(model, path)
cleaned = np.reshape([best.assignment[pixel] for pixel in grid], noisy.shape)

print("score:", best.value, "upper bound:", best.upper_bound, "proved optimal:", best.optimal)
print("wrong pixels:", (noisy != original).sum(), "before,", (cleaned != original).sum(), "after")
"""
