"""Johnson's Figure 1 at each proximal step, in a plane through the step's two ends.

A point is given by the probability tables of its cliques, in which H and D are plain sums. The
plane holds the step and one sideways direction that keeps the score, so with the score upward the
objective's plane is a level line. Every outline is found along rays from the previous iterate.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Booleans, Floats
from maxent_core.graphical.model import typical_weight

MAX_ENTRIES = 100_000  # steps × probabilities in the tables
LEAST_DIVERGENCE = 1e-9  # Below this, rounding would show in the outlines.
_NEARBY = 1.04  # The ratio of the temperatures from which the path's bend is read.
_LEAST_SIDEWAYS = 1e-7
_TINY = 1e-200
_RAYS = (20, 64)  # in a rough outline, and in the one that is drawn
_SMALLEST_BALL = 0.18  # The view closes in on a ball that spans less than this share of it.
_BATCH_ENTRIES = 2_000


@dataclass(frozen=True)
class Slice:
    """Points are rows (sideways, score), and outlines begin at the `current` iterate."""

    polytope: Floats
    level_set: Floats  # Around the points with at least the current entropy, as far as the view.
    ball: Floats
    previous: Floats
    current: Floats
    path: Floats  # All of it if the plane holds it, or else this step's part, projected.
    holds_path: bool
    view: Floats  # Its lowest and its highest corner.
    zoom: float
    frame: Floats  # The tables at a point are frame[0] + (point − previous) @ frame[1:].


@dataclass(frozen=True)
class Slices:
    """One for each proximal step, or None where none can be drawn. `obstacle` says why none can."""

    steps: list[Slice | None]
    obstacle: str = ""


class Tables:
    """The possible states of an entropy's cliques and separators. Its regions must weigh 1."""

    def __init__(self, path: mx.EntropyPath) -> None:
        self.entropy = path.entropy
        generic = np.sin(np.arange(1, path.parameters.shape[1] + 1) ** 2) / 4
        (start, sample), signs = self._all(np.array([path.parameters[0], generic]))
        possible = np.flatnonzero((start > 1e-10) & (start < 1 - 1e-10))
        # A clique that is only another's separator holds the same probabilities, and they cancel.
        marks = np.log(sample[possible]).round(12)
        _, first, groups = np.unique(marks, return_index=True, return_inverse=True)
        totals = np.bincount(groups, signs[possible])
        self._kept = possible[first][totals != 0]
        self.signs = totals[totals != 0]  # H = −Σ sign · p ln p

    def of(self, path: mx.EntropyPath) -> Floats:
        """A row for the start, and one for each step."""
        return np.maximum(self._all(path.parameters)[0][:, self._kept], _TINY)

    def _all(self, parameters: Floats) -> tuple[Floats, Floats]:
        stages = self.entropy.messages.probabilities(parameters.T)
        cliques = np.vstack([stage.reshape(-1, len(parameters)) for stage in stages])
        separators = np.vstack([stage.sum(axis=0) for stage in stages])
        signs = np.repeat([1.0, -1.0], [len(cliques), len(separators)])
        return np.vstack([cliques, separators]).T, signs


def weights_of(path: mx.EntropyPath) -> Floats:
    """−∇H at the start and at each step, by feature: the weights that give those marginals."""
    entropy = path.entropy
    return entropy.totals(path.parameters * entropy.slot_weights)[:, : len(entropy.model.theta)]


def divergences(path: mx.EntropyPath, heights: Floats) -> Floats:
    """D(ηₖ, ηₖ₋₁) for each step, by Johnson's Eq. 3. `heights` are its `entropies`."""
    moves, rises = np.diff(path.moments_from_start, axis=0), np.diff(heights)
    moves[abs(moves).max(axis=1) < 1e-10] = 0  # Cold weights would magnify this rounding.
    return np.maximum(-rises - (weights_of(path)[:-1] * moves).sum(axis=1), 0.0)


def entropies(path: mx.EntropyPath) -> Floats:
    """H at the start and at each step. Past a path's end, its parameters gather rounding."""
    moved = np.diff(path.moments_from_start, axis=0, prepend=-1).any(axis=1)
    return path.entropy.at(path.parameters[moved])[moved.cumsum() - 1]


def fits_slices(entropy: mx.Entropy, steps: int) -> bool:
    return steps * entropy.messages.states <= MAX_ENTRIES


def slices(model: mx.Model, proximal: mx.EntropyPath, curve: mx.EntropyPath) -> Slices:
    """The slices of a `proximal` path. The regularized `curve` is drawn in them."""
    count = len(proximal.alphas)
    if not fits_slices(proximal.entropy, count):
        advice = "Take fewer steps, or use a smaller graph."
        return Slices([None] * count, f"This model is too large to slice at every step. {advice}")
    tables = Tables(proximal)
    points, scores = tables.of(proximal), proximal.moments_from_start @ model.theta
    radii = (points[1:] * np.log(points[1:] / points[:-1])) @ tables.signs
    rounding = 1e-12 * (abs(scores[1:]) + abs(model.constant))
    moved = (radii > LEAST_DIVERGENCE) & (np.diff(scores) > rounding)
    if not moved.any():
        return Slices([None] * count, "The iterates barely move, so there is no step to draw.")
    sideways = _sideways(model, proximal, tables, moved)
    drawn = np.flatnonzero(moved & sideways.any(axis=1))
    if not len(drawn):
        return Slices([None] * count, "This polytope is only a line. Add a node to see a plane.")
    found: list[Slice | None] = [None] * count
    line, line_scores = tables.of(curve), curve.moments_from_start @ model.theta
    batches = min(len(drawn), 1 + len(drawn) * len(tables.signs) // _BATCH_ENTRIES)
    for steps in np.array_split(drawn, batches):
        planes = _Planes(points[steps], points[steps + 1], sideways[steps], tables.signs)
        for index, step in enumerate(steps):
            if planes.resolved[index]:
                found[step] = planes.slice(index, scores[step : step + 2], line, line_scores)
    return Slices(found, "These steps are too fine to draw.")


def _sideways(
    model: mx.Model, proximal: mx.EntropyPath, tables: Tables, wanted: Booleans
) -> Floats:
    """For each step, a unit direction in the polytope that keeps the score, or else zeros."""
    found = np.zeros((len(wanted), len(tables.signs)))
    for offsets, along in _directions(model, proximal, tables):
        missing = np.flatnonzero(wanted & ~found.any(axis=1) & (along[:, -1] > 0))
        shares = offsets[missing, -1:] / along[missing, -1:]
        level = (offsets[missing] - shares * along[missing])[:, :-1]
        lengths = np.linalg.norm(level, axis=1, keepdims=True)
        clear = (lengths > _LEAST_SIDEWAYS * (1 + abs(shares) / 100)).ravel()
        found[missing[clear]] = level[clear] / lengths[clear]
        if found[wanted].any(axis=1).all():
            break
    for before, direction in pairwise(found):
        direction *= np.copysign(1, before @ direction)  # So that the picture does not flip.
    return found


def _directions(
    model: mx.Model, proximal: mx.EntropyPath, tables: Tables
) -> Iterator[tuple[Floats, Floats]]:
    """Pairs of moves from each iterate, best first. A row is tables, and then the score.

    The path's own bend leaves rare states rare, so there is room on both sides of it. Where the
    path is straight, slightly different weights serve; where it is cold, far points do.
    """

    def rows(path: mx.EntropyPath) -> Floats:
        return np.column_stack([tables.of(path), path.moments_from_start @ model.theta])

    def solved(weights: mx.Model, alphas: Floats) -> Floats:
        return rows(mx.regularized_path(weights, proximal.entropy, alphas, tol=1e-12))[1:]

    iterates, alphas = rows(proximal), proximal.alphas
    here, steps = iterates[1:], np.diff(iterates, axis=0)
    nearby = solved(model, np.outer(alphas, [_NEARBY, 1 / _NEARBY]).ravel())
    tangents = nearby[1::2] - nearby[::2]
    yield nearby[::2] - here, tangents
    noise = np.sin(np.arange(1, len(model.theta) + 1) ** 2)
    yield (
        solved(model.with_theta(model.theta + 0.01 * typical_weight(model) * noise), alphas) - here,
        tangents,
    )
    yield iterates[:1] - here, steps
    yield solved(model.with_theta(noise), np.ones(1)) - here, steps


class _Planes:
    """Several steps at once, each in coordinates (sideways, up) around its previous iterate.

    In a close view "up" is the step itself: a cold ball is a needle, which then stands upright.
    """

    def __init__(self, previous: Floats, current: Floats, sideways: Floats, signs: Floats) -> None:
        self.previous, self.signs = previous, signs
        step = current - previous
        aside = (step * sideways).sum(axis=1)
        upward = step - aside[:, None] * sideways
        self.rise = rise = np.linalg.norm(upward, axis=1)
        self.orthonormal = np.stack([sideways, upward / rise[:, None]], axis=1)
        self.room = previous + 1e-7 * rise[:, None]  # Rounding must not put a wall in the way.
        polygons = list(map(_polygon, self.room[:, signs > 0], self.orthonormal[:, :, signs > 0]))
        slopes = aside / rise
        self._lean(slopes, aside, polygons)
        balls = _sheared(self._outlines(np.log(previous), current, self.wholes), -slopes[:, None])
        shares = np.ptp(balls, axis=1) / [np.ptp(polygon, axis=0) for polygon in polygons]
        close = shares.min(axis=1) < _SMALLEST_BALL
        self._lean(np.where(close, slopes, 0.0), aside, polygons)
        self.balls = _sheared(balls, self.slopes[:, None])
        closer = [_box(ball, 0.6) for ball in self.balls]
        self.views = np.where(close[:, None, None], closer, self.wholes)
        margins = np.ptp(self.views, axis=1, keepdims=True) * [[-0.2], [0.2]]
        self.level_sets = self._outlines(0 * previous, current, self.views + margins)
        # Beside huge weights, rounding can tilt the plane by more than a pixel.
        tops = np.array([self.balls[:, :, 1].max(axis=1), self.level_sets[:, :, 1].max(axis=1)])
        self.resolved = abs(tops - rise).max(axis=0) < 0.003 * np.ptp(self.views[:, :, 1], axis=1)

    def _lean(self, slopes: Floats, aside: Floats, polygons: list[Floats]) -> None:
        """Make "up" go sideways by `slopes`."""
        self.slopes, self.basis = slopes, self.orthonormal.copy()
        self.basis[:, 1] += slopes[:, None] * self.basis[:, 0]
        self.ends = np.column_stack([aside - slopes * self.rise, self.rise])
        self.polygons = list(map(_sheared, polygons, slopes))
        self.wholes = np.array([_box(polygon, 0.08) for polygon in self.polygons])

    def slice(self, index: int, scores: Floats, line: Floats, line_scores: Floats) -> Slice:
        """The plane with the score as height, and the start of the `line` of tables at x = 0."""
        basis, offsets = self.basis[index], line - self.previous[index]
        places = _sheared(offsets @ self.orthonormal[index].T, self.slopes[index])
        holds_path = bool(abs(offsets - places @ basis).max() < 1e-7)
        origin = np.array([-places[0, 0], scores[0]])
        scale = np.array([1, (scores[1] - scores[0]) / self.ends[index, 1]])
        current = np.array([origin[0] + self.ends[index, 0], scores[1]])
        path = np.column_stack([origin[0] + places[:, 0], line_scores])
        if not holds_path:
            between = (line_scores > scores[0]) & (line_scores < scores[1])
            path = np.vstack([origin, path[between], current])
        view = self.views[index]
        return Slice(
            polytope=origin + scale * self.polygons[index],
            level_set=origin + scale * self.level_sets[index],
            ball=origin + scale * self.balls[index],
            previous=origin,
            current=current,
            path=path,
            holds_path=holds_path,
            view=origin + scale * view,
            zoom=float((np.ptp(self.wholes[index], axis=0) / np.ptp(view, axis=0)).max()),
            frame=np.vstack([self.previous[index], basis / scale[:, None]]),
        )

    def _outlines(self, reference: Floats, current: Floats, boxes: Floats) -> Floats:
        """Around the points where Σ sign · p (ln p − reference) is at most its current value.

        Each outline aims the next one's rays, so that they meet it at even distances.
        """
        level = (current * (np.log(current) - reference)) @ self.signs
        sideways = np.array([1.0, 0.0]) * self.ends[:, 1:]
        aims = np.stack([self.ends, sideways, -self.ends, -sideways], axis=1)
        for count in _RAYS:
            aims = _evenly(self._reach(aims, reference, level, boxes, 1e-2), count)
        return self._reach(aims, reference, level, boxes, 1e-4)

    def _reach(
        self, aims: Floats, reference: Floats, level: Floats, boxes: Floats, tol: float
    ) -> Floats:
        """Where the ray through each of `aims` meets the level, a wall or the box's side."""
        moves, signs = (aims @ self.basis).reshape(-1, len(self.signs)), self.signs
        plane = np.repeat(np.arange(len(aims)), aims.shape[1])
        speed = np.maximum(
            (-moves / self.room[plane]).max(axis=1),
            np.maximum(aims / boxes[:, :1], aims / boxes[:, 1:]).max(axis=2).ravel(),
        )
        furthest = 1 / np.maximum(speed, 1e-30)
        lengths, rays = np.minimum(furthest, 1.0), np.arange(len(moves))
        for _ in range(60):  # Newton's method, which from beyond a convex level never overshoots.
            length, move, own = lengths[rays], moves[rays], plane[rays]
            points = np.maximum(self.previous[own] + length[:, None] * move, _TINY)
            logs = np.log(np.maximum(points, 1e-12 * self.previous[own])) - reference[own]
            excess, slope = (points * logs) @ signs - level[own], (move * logs) @ signs
            further = np.where(slope > 0, length - excess / np.maximum(slope, _TINY), np.inf)
            lengths[rays] = np.clip(further, length / 1e3, np.minimum(furthest[rays], length * 30))
            rays = rays[abs(lengths[rays] - length) > tol * length]
            if not len(rays):
                break
        return aims * lengths.reshape(len(aims), -1, 1)


def _evenly(outlines: Floats, count: int) -> Floats:
    """`count` points at even distances along each closed outline, from its first."""
    closed = np.concatenate([outlines, outlines[:, :1]], axis=1)
    sides = np.diff(closed, axis=1)
    lengths = np.linalg.norm(sides / np.ptp(closed, axis=1, keepdims=True), axis=2) + 1e-12
    ends = lengths.cumsum(axis=1)
    wanted = ends[:, -1:] * np.arange(count) / count
    shares = 1 + (wanted[:, :, None] - ends[:, None]) / lengths[:, None]
    return closed[:, :1] + shares.clip(0, 1) @ sides


def _polygon(point: Floats, basis: Floats) -> Floats:
    """The corners of the region where no entry of `point` + (x, y) @ `basis` is negative."""
    corners = np.sqrt(2 * point.sum()) * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    steepness = np.maximum(np.linalg.norm(basis, axis=0), 1e-6)
    while True:
        room = (point + corners @ basis) / steepness
        if room.min() > -1e-12:
            return corners
        wall, kept = room[:, room.min(axis=0).argmin()].tolist(), []
        for k, corner in enumerate(corners):
            if (wall[k - 1] < 0) != (wall[k] < 0):
                kept.append(corner + wall[k] / (wall[k] - wall[k - 1]) * (corners[k - 1] - corner))
            if wall[k] >= 0:
                kept.append(corner)
        corners = np.array(kept)


def _box(points: Floats, margin: float) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    return np.array([low - margin * (high - low), high + margin * (high - low)])


def _sheared(points: Floats, slope: Floats) -> Floats:
    return np.stack([points[..., 0] - slope * points[..., 1], points[..., 1]], axis=-1)
