"""A rounding as facts for lessons, as a table, and as Python."""

from typing import Any

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ..common.models.graphs import assignment
from .cities import distances_code
from .compute import Step, sample_means
from .settings import ToursScene


def facts_of(found: mx.TourRounding, steps: list[Step]) -> dict[str, Any]:
    rival, last = found.christofides, found.rounds[-1]
    facts = {
        "cities": len(found.tour),
        "stages": [step.stage for step in steps],
        "first_bound": found.rounds[0].bound,
        "lower_bound": found.lower_bound,
        "rounds": len(found.rounds),
        "cuts": sum(len(step.cuts) for step in found.rounds),
        "fractional_edges": int((last.values < 1).sum()),
        "integral": found.integral,
        "optimal": found.optimal,
        "metric": found.detour is None,
        "exists": found.exists,
        "best_length": (found.best_sample or found).length,
        "improved_length": found.length,
        "christofides_length": rival.length,
        "christofides_tree": rival.tree_length,
        "christofides_odd": len(rival.odd),
        "christofides_matching": rival.added_length,
    }
    if found.fit:
        facts |= {
            "entropy": found.fit.entropy,
            "samples": len(found.samples),
            **{f"mean_{name}": mean for name, mean in sample_means(found).items()},
            "share_below_christofides": float((found.lengths < rival.length).mean()),
        }
    return facts


def table(found: mx.TourRounding, distances: Floats, names: list[str]) -> dict[str, Any]:
    done = [found.christofides, *found.samples]
    return {
        "tree": ["minimum", *range(1, len(done))],
        "tree_length": [one.tree_length for one in done],
        "odd_cities": [len(one.odd) for one in done],
        "added_length": [one.added_length for one in done],
        "tour_length": [one.length for one in done],
        "best_tour_city": [names[city] for city in found.tour],
        "distance_to_next": distances[found.tour, np.roll(found.tour, -1)],
    }


def python(scene: ToursScene, found: mx.TourRounding) -> str:
    code = f"""{distances_code(scene.drawing, scene.travel)}
{assignment("names", scene.drawing.names)}

found = mx.round_tour(distances, samples={scene.samples}, rng={scene.seed})

print("LP bound:", found.lower_bound)
print("from the minimum tree:", found.christofides.length)
"""
    if found.samples:
        code += 'print("best sample:", found.best_sample.length)\n'
    if not found.exists:
        return code + 'print("a tour exists (None if unknown):", found.exists)\n'
    return code + 'print("best tour:", found.length, [names[city] for city in found.tour])\n'
