"""The maximum entropy as a landscape over a plane through the polytope."""

from dataclasses import dataclass

import numpy as np

import maxent_core as mx
from maxent_core.arrays import Floats

from ...common.display import charts, polytope
from ...common.display.palette import TARGET
from ...common.display.specs import Trace
from ...common.families.ellipsoid_marks import circle

_LEVELS = 9
_NUDGE = 1e-4
_MOST_SUMMED = 1_000
_CELLS = 3_200


@dataclass(frozen=True)
class Landscape:
    """Rays from the peak outward: `points` is rays × stops × (x, y, entropy)."""

    points: Floats

    @property
    def peak(self) -> float:
        return float(self.points[0, 0, 2])

    @property
    def levels(self) -> Floats:
        return self.peak * (1 - (np.arange(_LEVELS, 0, -1) / (_LEVELS + 0.5)) ** 1.6)

    def contour(self, level: float) -> Floats:
        """A closed line around all that is at least this high, as two columns."""
        # The root of the drop below the peak is nearly linear in the position.
        depths, depth = np.sqrt(abs(self.peak - self.points[..., 2])), np.sqrt(self.peak - level)
        rays = zip(np.maximum.accumulate(depths, axis=1), self.points, strict=True)
        return np.array([[np.interp(depth, d, ray[:, k]) for k in (0, 1)] for d, ray in rays]).T


def survey(family: mx.Family, frame: Floats, rays: int, stops: int) -> Landscape:
    """Above each point of the plane, the most entropy of any marginals that fall on that point.

    Those marginals have their λ in the plane, so following rays of λ needs no solving.
    """
    zero = np.zeros(len(frame))
    spread = np.linalg.cholesky(frame.T @ family.covariance(zero) @ frame)
    reaches = np.sqrt(family.log_partition(zero)) * np.tan(np.linspace(0, 1.54, stops))
    tilts = reaches[:, None] * (circle(rays)[:-1] @ np.linalg.inv(spread))[:, None]
    points = _ridges(family, frame, tilts)
    return Landscape(np.concatenate([points, points[:1]]))


def _ridges(family: mx.Family, frame: Floats, tilts: Floats) -> Floats:
    """For λ = frame @ tilt, the marginals' place on the frame's axes, and then their entropy."""
    is_long = isinstance(family, mx.Subsets) and len(family.members) > _MOST_SUMMED
    log_partitions, places = (_by_cells if is_long else _by_differences)(family, frame, tilts)
    entropies = log_partitions - (tilts * places).sum(axis=2)
    return np.dstack([places - family.polytope.centre @ frame, entropies])


def _by_differences(family: mx.Family, frame: Floats, tilts: Floats) -> tuple[Floats, Floats]:
    """ln Z and its slopes, from one batch of counts."""
    nudges = _NUDGE * np.multiply.outer([1, -1], np.eye(frame.shape[1]))[:, None, None]
    ahead, behind = family.log_partition((tilts[:, :, None] + nudges) @ frame.T)
    return (ahead + behind).mean(axis=2) / 2, (ahead - behind) / (2 * _NUDGE)


def _by_cells(family: mx.Family, frame: Floats, tilts: Floats) -> tuple[Floats, Floats]:
    """The same, with the members that fall in one small cell of a grid put at their mean."""
    seen = np.array([np.einsum("se,e->s", family.members, axis) for axis in frame.T])
    low, width = seen.min(axis=1, keepdims=True), np.ptp(seen, axis=1, keepdims=True)
    side = int(_CELLS ** (1 / len(seen)))
    cells = side ** np.arange(len(seen)) @ ((seen - low) * ((side - 1) / width)).astype(np.intp)
    counts, *sums = (np.bincount(cells, weights) for weights in (None, *seen))
    means, counts = np.array(sums)[:, counts > 0] / counts[counts > 0], counts[counts > 0]
    scores = tilts @ means
    tops = scores.max(axis=2)
    weights = counts * np.exp(np.maximum(scores - tops[..., None], -100))
    totals = weights.sum(axis=2)
    return tops + np.log(totals), weights @ means.T / totals[..., None]


def skyline(family: mx.Family, direction: Floats) -> Floats:
    """The landscape from the side, as two columns: place along `direction`, and most entropy."""
    zero = np.zeros(len(direction))
    scale = np.sqrt(family.log_partition(zero) / (direction @ family.covariance(zero) @ direction))
    tilts = 0.4 * scale * np.sinh(np.linspace(-6, 6, 81))
    return _ridges(family, direction[:, None], tilts[None, :, None])[0].T


def terraces(landscape: Landscape, close_up: bool) -> list[Trace]:
    """The landscape from above: the higher, the deeper the shade. A close-up needs more lines."""
    contours = [landscape.contour(level).round(3) for level in landscape.levels]
    traces = [polytope.face(contour, None, TARGET, 0.11, role="hill") for contour in contours]
    if close_up:
        levels = landscape.peak * (1 - 0.25 ** np.arange(3, 16))
        rings = np.array([landscape.contour(level).T for level in levels])
        traces.append(charts.line(charts.segments(rings).round(7), TARGET, width=0.8, role="hill"))
    return traces


def relief(landscape: Landscape) -> list[Trace]:
    """The landscape in relief: its contours, from the floor up, with a skin over them."""
    levels = landscape.peak * (1 - np.linspace(1, 0, 2 * _LEVELS + 1) ** 1.6)
    rings = np.array([np.insert(landscape.contour(z), 2, z, axis=0).T for z in levels]).round(3)
    count, around, _ = rings.shape
    corners = np.arange(count * around).reshape(count, around)[:-1, :-1].ravel()
    triangles = np.hstack([np.add.outer((0, side, around + 1), corners) for side in (1, around)])
    mesh = {"type": "mesh3d", **dict(zip("ijk", triangles, strict=True))}
    lighting = {"ambient": 1, "diffuse": 0.1, "specular": 0}
    skin = charts.trace(
        rings.reshape(-1, 3).T, role="hill", **mesh, color=TARGET, opacity=0.25, lighting=lighting
    )
    return [skin, charts.line(charts.segments(rings[2::2]), TARGET, width=0.8, role="hill")]
