"""Where a target lies: inside, on a face, outside by rounding, or outside."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..families.family import Family
from ..geometry.polytope import TOUCHING, Inequality, Polytope

_SOLVER_NOISE = 5e-7  # Marginals that another program computed may miss by this much.


class OutsideError(InputError):
    """No distribution has these marginals.

    Attributes
    ----------
    inequality : Inequality
        One that they break.
    nodes, elements : tuple
        What it is about.
    nearest : ndarray
        The nearest possible marginals.

    Examples
    --------
    >>> try:
    ...     mx.max_entropy(mx.SpanningTrees(nx.complete_graph(3)), [1.2, 0.4, 0.4])
    ... except mx.OutsideError as error:
    ...     print(error.nodes, error.nearest.round(9))
    (0, 1) [1.  0.5 0.5]
    """

    def __init__(self, message: str, inequality: Inequality, nearest: Floats | None) -> None:
        super().__init__(message)
        self.inequality, self.nearest = inequality, nearest
        self.nodes, self.elements = inequality.nodes, inequality.elements

    def __reduce__(self) -> tuple[type, tuple]:
        # Otherwise one refusal would break a user's whole process pool.
        return type(self), (str(self), self.inequality, self.nearest)


def rounding_reach(marginals: Floats) -> float:
    """Half a unit of the last decimal that was typed, taking it to be at least the second."""
    for decimals in range(2, 7):
        if np.allclose(marginals, marginals.round(decimals), rtol=0, atol=1e-14):
            return 0.5 * 10.0**-decimals
    return _SOLVER_NOISE


def feasible(polytope: Polytope, marginals: Floats) -> Floats:
    """The marginals, moved into the polytope if their rounding explains why they miss it."""
    if np.array_equal(polytope.maximize(marginals - 0.5), marginals):
        return marginals  # A member needs no search.
    broken = polytope.separate(marginals)
    if broken is None:
        return polytope.project(marginals)
    reach = np.full(len(marginals), rounding_reach(marginals))
    # Whoever types 0 or 1 most likely means it, so those stay if they can.
    for allowed in (reach * ~np.isin(marginals, (0, 1)), reach):
        if broken.value - broken.bound <= abs(broken.normal) @ allowed + TOUCHING:
            moved = polytope.nearest_within(marginals, allowed)
            if moved is not None:
                return moved
    if broken.value - broken.bound <= abs(broken.normal) @ reach:
        # Rounding would explain that one, so look for the real cause behind it.
        deeper = polytope.within(polytope.project(marginals), -TOUCHING)
        if len(deeper[1]) and deeper[0][0] @ marginals > deeper[1][0] + TOUCHING:
            broken = polytope.inequality(deeper[0][0], deeper[1][0], marginals)
    raise outside(polytope, broken, polytope.nearest(marginals))


def outside(polytope: Polytope, broken: Inequality, nearest: Floats) -> OutsideError:
    """The refusal of marginals that break an inequality."""
    shown = ", ".join(f"{value:.4g}" for value in nearest[:15].round(9))
    if len(nearest) > 15:
        shown += ", …"
    return OutsideError(
        f"No distribution over {polytope.family.noun}s has these marginals: {broken.words}. "
        f"The nearest possible marginals are ({shown}).",
        broken,
        nearest,
    )


@dataclass(frozen=True)
class Face:
    """The smallest face around a point. `chain` runs from the whole family down to it, and
    each of `normals` exposes the next family of the chain within the one before."""

    chain: tuple[Family, ...]
    point: Floats
    normals: tuple[Floats, ...] = ()
    tight: tuple[Inequality, ...] = ()

    def lift(self, log_weights: Floats) -> Floats:
        """Finite log-weights that give the whole family the distribution that these give the
        face, to rounding. The exact ones lie at infinity along the normals."""
        wanted = self.chain[-1].log_partition_and_marginals(log_weights)[1]
        for family, normal in zip(self.chain[-2::-1], self.normals[::-1], strict=True):
            push = 24.0
            while True:
                pushed = log_weights + push * normal
                miss = abs(family.log_partition_and_marginals(pushed)[1] - wanted).max()
                if miss <= 1e-13 + 2e-15 * abs(pushed).sum():
                    break
                push *= 1.3
            log_weights = pushed
        return self.chain[0].polytope.along(log_weights)


def smallest_face(family: Family, point: Floats) -> Face:
    """Restrict the family, again and again, to the members that meet the tight inequalities."""
    chain, directions, tight = [family], [], []
    while len((rows := family.polytope.within(point, TOUCHING))[1]):
        tight += [family.polytope.inequality(*row, point) for row in zip(*rows, strict=True)]
        directions.append(rows[0].sum(axis=0))
        chain.append(family := family.face(rows[0]))
        point = family.polytope.project(point)
    return Face(tuple(chain), point, tuple(directions), tuple(tight))
