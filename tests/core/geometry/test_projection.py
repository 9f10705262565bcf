import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from maxent_core.geometry.projection import project

CUBE = np.array(list(itertools.product([0.0, 1.0], repeat=3)))


def oracle(points):
    return lambda directions: points[(directions @ points.T).argmax(axis=1)]


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("seed", range(8))
def test_a_projection_is_the_hull_of_the_projected_vertices(dimension, seed):
    rng = np.random.default_rng(seed)
    points, axes = rng.integers(0, 2, (40, 7)).astype(float), rng.normal(size=(dimension, 7))
    found, hull = project(oracle(points), axes), ConvexHull(points @ axes.T)
    assert found.complete
    assert {*map(tuple, found.sources)} == {*map(tuple, points[hull.vertices])}
    assert found.corners == pytest.approx(found.sources @ axes.T)


def test_a_cube_has_twelve_edges_and_no_diagonals():
    found = project(oracle(CUBE), np.eye(3))
    lengths = np.linalg.norm(np.diff(found.corners[found.edges], axis=1), axis=2)
    assert lengths.ravel().tolist() == [1] * 12


@pytest.mark.parametrize(
    ("points", "dimension", "edges"),
    [(CUBE[:1], 0, 0), (CUBE[[0, 7]], 1, 1), (np.eye(3), 2, 3), (CUBE[[0, 1, 6, 7]], 2, 4)],
)
def test_flat_projections(points, dimension, edges):
    found = project(oracle(points), np.eye(3))
    assert (found.dimension, len(found.edges)) == (dimension, edges)
    assert {*map(tuple, found.corners)} == {*map(tuple, points)}


def test_a_projection_with_too_many_corners_says_so():
    def ball(directions):
        return directions / np.linalg.norm(directions, axis=1, keepdims=True)

    assert not project(ball, np.eye(3)).complete
