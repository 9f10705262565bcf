"""From the marginals that were asked for to a dual problem that has a solution."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..errors import InputError, listing
from ..families.family import Family
from ..geometry.polytope import TOUCHING, Inequality, complement
from ..oracles.counting import CountingOracle
from ..solvers.newton import largest
from .dual import Dual
from .interior import Face, OutsideError, feasible, rounding_reach, smallest_face


@dataclass(frozen=True)
class Problem:
    """Minimize g for `target` over `counter`: a family, one of its faces, or a bare oracle."""

    counter: Family | CountingOracle
    requested: Floats
    target: Floats
    face: Face | None = None
    tight: tuple[Inequality, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def hull_normals(self) -> Floats:
        return self.counter.hull_normals

    @cached_property
    def basis(self) -> Floats:
        polytope = self.counter.polytope
        return polytope.basis if polytope else complement(self.hull_normals)

    def dual(self) -> Dual:
        return Dual(self.counter, self.hull_normals, self.target)

    def lift(self, solution: Floats) -> Floats:
        """Log-weights that give the whole family what `solution` gives the target's face."""
        return self.face.lift(solution) if self.face else solution

    def margin(self) -> float:
        """A bare oracle shows no facets, so all that is certain of its margin is 0."""
        polytope = self.counter.polytope
        return polytope.margin(self.target) if polytope else 0


def presumed_inside(family: Family, requested: Floats) -> Problem | None:
    """The problem for a target that passes the checks which cost nothing."""
    target = family.polytope.project(requested)
    if largest(target - requested) > 1e-7:
        return None
    if largest(target - 0.5) >= 0.5:
        fixed = np.square(family.polytope.hull_normals).sum(axis=1) > 1 - 1e-9
        if largest(target[~fixed] - 0.5) >= 0.5:
            return None
    return Problem(family, requested, target, notes=_rounding_note(requested, target))


def locate(family: Family, requested: Floats, pull: float | None) -> Problem:
    """The problem for any target. On the boundary, pull it inside or else restrict to its face."""
    target = feasible(family.polytope, requested)
    face = smallest_face(family, target)
    notes = _rounding_note(requested, face.point)
    if not face.tight:
        return Problem(family, requested, target, notes=notes)
    where = f"The target is on the boundary: {face.tight[0].words}, and it is exactly that."
    if pull is None:
        notes += (f"{where} Only the {family.noun}s of that face are used.",)
        return Problem(face.chain[-1], requested, face.point, face, face.tight, notes)
    notes += (f"{where} It was pulled {pull:g} of the way to the centre.",)
    pulled = target + pull * (family.polytope.centre - target)
    return Problem(family, requested, pulled, None, face.tight, notes)


def on_hull(oracle: CountingOracle, requested: Floats) -> Problem:
    """The problem for a bare oracle, of whose polytope only the affine hull is known."""
    uniform = oracle.estimate(np.zeros(len(requested)))
    miss = oracle.hull_normals @ (oracle.hull_normals.T @ (requested - uniform.marginals))
    if (abs(miss) > rounding_reach(requested) + uniform.spread).any():
        raise InputError(
            "No distribution has these marginals: they miss a sum that is the same for all "
            f"members, by a distance of {np.linalg.norm(miss):.3g}."
        )
    # Typed 0s and 1s stay if the others can make up for them: any move might leave the cube.
    if (typed := np.isin(requested, (0, 1))).any() and miss.any():
        normals = oracle.hull_normals.T
        others = np.linalg.lstsq(normals * ~typed, normals @ miss, rcond=1e-8)[0]
        if np.allclose(normals @ others, normals @ miss, rtol=0, atol=1e-13):
            miss = others * ~typed
    target = requested if oracle.error else requested - miss
    if oracle.separate and (broken := oracle.broken_by(target)):
        normal, bound = broken
        used = tuple(oracle.elements[index] for index in np.flatnonzero(normal))
        value = float(normal @ target)
        words = f"a weighted sum over {listing(used)} must be at most {bound:g}, but is {value:.8g}"
        inequality = Inequality(normal, bound, value, words, (), used)
        raise OutsideError(f"No distribution has these marginals: {words}.", inequality, None)
    return Problem(oracle, requested, target, notes=_rounding_note(requested, target))


def _rounding_note(requested: Floats, target: Floats) -> tuple[str, ...]:
    moved = largest(target - requested)
    note = f"The marginals missed the polytope by rounding, and were moved by at most {moved:.2g}."
    return (note,) if moved > TOUCHING else ()
