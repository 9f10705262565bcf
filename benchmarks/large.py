"""Time and memory at ten times the usual size, each job in a process of its own."""

import gc
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

import maxent_core as mx
from pages.common.display.view import PAGES
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import show_of, solved
from pages.images.picture import DARKEST, MAX_SIDE, rows_of
from pages.images.settings import ImagesScene

from .drawings import drawing_for

HEAD = ["Job", "Time", "Memory"]
ALPHAS = np.geomspace(10, 1e-3, 50)


def _spin_glass(side: int, rng: np.random.Generator) -> mx.Model:
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    return mx.Model({edge: rng.normal() for edge in [*((v,) for v in graph), *graph.edges]})


def _edgewise_path(rng: np.random.Generator) -> bool:
    model = _spin_glass(100, rng)
    return mx.regularized_path(model, mx.edgewise_entropy(model), ALPHAS).converged


def _exact_path(rng: np.random.Generator) -> bool:
    model = _spin_glass(14, rng)
    return mx.regularized_path(model, mx.exact_entropy(model), ALPHAS).converged


def _trees(rng: np.random.Generator) -> bool:
    family = mx.SpanningTrees(nx.complete_graph(64))
    fit = mx.max_entropy(family, family.marginals(rng.normal(size=len(family.elements))))
    return fit.converged and family.sample(fit.log_weights, 1000).sum() == 63_000


def _tour(rng: np.random.Generator) -> bool:
    cities = rng.random((1000, 2))
    return len(mx.round_tour(np.linalg.norm(cities[:, None] - cities, axis=2)).tour) == 1000


def _scaling(rng: np.random.Generator) -> bool:
    scaled = mx.scale_matrix(np.exp(-rng.random((2000, 2000)) / 1e-2)).scaled
    return abs(scaled.sum(axis=0) - 1).max() < 1e-9


def _page(page: str, size: int, settings: dict, rng: np.random.Generator) -> bool:
    scene = next(iter(presets(page).values())).replace(
        drawing=drawing_for(page, size, rng), **settings
    )
    show = show_of(scene)
    return bool(show.panels and solved(show).played)


def _picture(labels: int, rng: np.random.Generator) -> bool:
    """Random pixels, which leave the most ties and gaps."""
    shades = rng.integers(0, labels, (MAX_SIDE[labels],) * 2) * DARKEST // (labels - 1)
    return bool(show_of(ImagesScene(pixels=rows_of(shades), labels=labels)).panels)


JOBS: dict[str, Callable[[np.random.Generator], bool]] = {
    "Edge-wise path, 50 temperatures, 100×100 grid": _edgewise_path,
    "Exact path, 50 temperatures, 14×14 grid": _exact_path,
    "Max-entropy trees on K64, and 1,000 samples": _trees,
    "Tour of 1,000 cities, 1,000 samples": _tour,
    "Scaling, 2,000×2,000, exp(−cost/0.01)": _scaling,
    "`/paths`, edge-wise, 1,000 nodes": partial(_page, "paths", 1000, {"entropy": "edgewise"}),
    "`/schedules`, 200 nodes": partial(_page, "schedules", 200, {}),
    "`/relaxations`, 200 nodes": partial(_page, "relaxations", 200, {}),
    "`/ellipsoid`, 80 nodes": partial(_page, "ellipsoid", 80, {}),
    "`/distributions`, 80 nodes": partial(_page, "distributions", 80, {}),
    "`/counting`, 60 nodes": partial(_page, "counting", 60, {}),
    "`/tours`, 400 cities": partial(_page, "tours", 400, {}),
    "`/scaling`, 60×60": partial(_page, "scaling", 120, {}),
    "`/images`, 64×64 random pixels of two colours": partial(_picture, 2),
    "`/images`, 32×32 random pixels of four colours": partial(_picture, 4),
}


def _measure(title: str) -> str:
    for page in PAGES:  # A page's modules load when it is first asked for.
        presets(page)
    gc.collect()
    start = time.process_time()
    with threadpool_limits(1):
        assert JOBS[title](np.random.default_rng(2027)), title
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"| {title} | {seconds:.2g} s | {peak / 1e3:.0f} MB |"


def rows() -> Iterator[str]:
    # A forked server process starts small, so the peak is the job's own.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        yield from pool.imap(_measure, JOBS)
