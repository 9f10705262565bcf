"""What the ellipsoid's page says at each frame."""

import math

import numpy as np

from maxent_core import Fit, Status
from maxent_core.arrays import Floats
from maxent_core.solvers.ellipsoid import EllipsoidStep

from ..common.display.motion import each
from ..common.display.show import Text
from ..common.display.text import bound, counted, number
from ..common.families.frames import Film
from ..common.families.patience import PATIENCE
from .settings import EllipsoidScene

_MOST_ENTRIES = 5


def vector(values: Floats, digits: int = 3) -> str:
    shown = [number(value, digits) for value in values[:_MOST_ENTRIES].round(digits + 1)]
    return f"({', '.join(shown)}{', …' * (len(values) > _MOST_ENTRIES)})"


def share_kept(step: EllipsoidStep) -> float:
    """The next ellipsoid's volume over this one's."""
    return math.exp(np.linalg.slogdet(step.next_factor)[1] - np.linalg.slogdet(step.factor)[1])


def newton_steps(scene: EllipsoidScene, film: Film) -> int:
    """How many of them bring g within the run's tolerance of its minimum."""
    near = film.newton.entropy + 10.0**-scene.digits
    return sum(step.value > near for step in film.newton.steps)


def sentences(scene: EllipsoidScene, film: Film) -> list[str]:
    cuts = [_cut(scene, film, frame) for frame in range(1, len(film) - 1)]
    return [_opening(film), *cuts, _verdict(scene, film)]


def _opening(film: Film) -> str:
    fit, newton = film.fit, film.newton
    radius = number(fit.radius or 0)
    if math.isclose(fit.radius or 0, newton.norm_bound):
        radius = f"m/η = {len(fit.solution)}/{number(newton.margin)} = {radius}"
    holds = {True: "holds", False: "misses", None: "may miss"}[fit.ball_holds_optimum]
    where = " on the face" if newton.problem.face else ""
    return (
        f"The first {_first_shape(film)}, of radius R = {radius}, {holds} λ*. "
        f"Its centre z = 0 gives the uniform distribution{where}. "
        "On which side is g lower? Ask the oracle."
    )


def _first_shape(film: Film) -> str:
    return "interval" if film.dimension == 1 else "ball"


def _g_is(scene: EllipsoidScene, value: float) -> str:
    return f"g(z) {'≈' if scene.oracle in ('noisy', 'chain') else '='} {number(value, 7)}"


def _cut(scene: EllipsoidScene, film: Film, frame: int) -> str:
    before, step = film.steps[frame - 1 : frame + 1]
    skipped = step.index - before.index - 1
    answer = f"oracle says {_g_is(scene, step.value)}"
    if scene.goal == "hunt":
        answer += f", above τ = {number(scene.level, 7)}: no lion here"
    elif frame > 1 and skipped == 0:
        answer += ", the best so far" if step.upper < before.upper else ", no better than before"
    kind = "deep" if step.depth > 0 else "shallow" if step.depth < 0 else "central"
    cut = f"A {kind} cut discards the uphill side"
    if not step.feasible:
        answer = "centre z is outside the first ball, so the oracle is not asked"
        cut = "A cut along that ball's rim discards the outer side"
    digits = 3 + int(math.log10(film.dimension))
    measure = {1: "length", 2: "area"}.get(film.dimension, "volume")
    opening = f"{counted(skipped + 1, 'cut')} later, the" if skipped > 0 else "The"
    lemma = f"; the lemma promises at most {math.exp(-0.5 / film.dimension):.{digits}f}"
    return (
        f"{opening} {answer}. {cut}, and the next "
        f"ellipsoid has {share_kept(step):.{digits}f} of the {measure}"
        f"{lemma if step.depth >= 0 else ': the cut stays back to allow for noise'}."
    )


def _verdict(scene: EllipsoidScene, film: Film) -> str:
    fit, level = film.fit, number(scene.level, 12)
    after, best = f"After {counted(fit.iterations, 'cut')}", vector(film.log_weights[-1])
    if fit.status is Status.NO_LION:
        return f"{after} {_no_lion(scene, film)}"
    lower, upper = (
        bound(value, max(scene.digits + 1, 4), upper)
        for value, upper in ((fit.lower, False), (fit.upper, True))
    )
    if fit.status is Status.FOUND:
        found = f"the lion is found: {_g_is(scene, fit.entropy)} ≤ τ = {level} at λ = {best}"
    elif fit.converged:
        found = (
            f"the bounds are {number(fit.upper - fit.lower, 2)} apart: the greatest entropy is "
            f"between {lower} and {upper}. The best λ found is {best}"
        )
    else:
        at_least = f"at least {lower} and " if film.certified else ""
        found = f"the greatest entropy is {at_least}at most {upper}"
    return f"{after} {found}.{_newton_s_pace(scene, film)}"


def _no_lion(scene: EllipsoidScene, film: Film) -> str:
    last, level = film.steps[-1], number(scene.level, 12)
    none = f"No λ has g ≤ τ = {level}."
    if last.obstacle and last.lower >= scene.level:
        return f"the tangent rules out all that is left. {none}"
    small = "the ellipsoid has less volume than a lion, a ball of radius ε/√m"
    if last.lower >= scene.level:
        return f"{small}, and the lower bound has reached τ. {none}"
    return (
        f"{small}. So no λ has g < τ − ε = {level} − {number(10.0**-scene.digits)}. Whether one "
        "has g ≤ τ is left open."
    )


def _newton_s_pace(scene: EllipsoidScene, film: Film) -> str:
    if not (scene.newton and _solved(film.newton)):
        return ""
    steps = counted(newton_steps(scene, film), "step")
    start = " from its first guess" if film.newton_points[0].any() else ""
    return f" Newton's method comes within ε of the minimum in {steps}{start}."


def _solved(newton: Fit) -> bool:
    """The reference asks for more digits than rounding may allow, and can do with fewer."""
    return newton.steps[-1].residual <= 1e-10


def readouts(scene: EllipsoidScene, film: Film) -> dict[str, Text]:
    decimals, cuts = max(scene.digits, 6), film.column("index") + film.cutting

    def bounds(values: Floats, upper: bool) -> Text:
        return each(["–", *(bound(value, decimals, upper) for value in values[1:])])

    values = ["–" if np.isnan(g) else number(round(g, decimals), decimals + 1) for g in film.values]
    return {
        "cut": each([f"{cut:,.0f} of {film.fit.iterations:,}" for cut in cuts]),
        "iteration bound": f"{film.fit.iteration_bound:,}",
        "g(z)": each(["–", *values[1:]]),
        "upper": bounds(film.column("upper"), True),
        "lower": bounds(film.lowers, False) if film.certified else "not certified",
    }


def hopeless(scene: EllipsoidScene, fit: Fit) -> bool:
    """Whether the longest run allowed would stop short too. Runs take over a third of the bound."""
    longest = fit.iterations * (1 if scene.patient else PATIENCE)
    return fit.status is Status.OUT_OF_STEPS and 3 * longest < (fit.iteration_bound or 0)


def notes(scene: EllipsoidScene, film: Film) -> list[str]:
    fit, newton = film.fit, film.newton
    found = []
    if not fit.ball_holds_optimum:
        misses = "is not proved to hold λ*"
        if fit.ball_holds_optimum is False:
            misses = f"misses λ*, which is {number(newton.norm)} from its centre"
        found.append(f"The first {_first_shape(film)} {misses}, so a lower bound is not certified.")
    elif hopeless(scene, fit):
        found.append(
            f"The run is unfinished: in {film.dimension} dimensions it may need "
            f"{fit.iteration_bound:,} cuts."
        )
        if _solved(newton):
            found.append(f"Newton's method finds the entropy {number(newton.entropy, 6)} at once.")
    elif fit.status not in (Status.CONVERGED, Status.FOUND, Status.NO_LION):
        found.append(f"The run {fit.status.value}.")
    if not _solved(newton):
        found.append(f"Newton's method {newton.status.value}, so the λ* drawn is approximate.")
    if scene.oracle == "chain":
        found.append("The chain's errors are statistical, so the bounds are likely, not certain.")
    return [" ".join(found)] if found else []
