"""What the ellipsoid's page says at each frame."""

import math

import numpy as np

from maxent_core import Fit, Status
from maxent_core.arrays import Floats
from maxent_core.solvers.ellipsoid import EllipsoidStep
from pages.figures.ellipsoid.film import Film
from pages.figures.motion import each
from pages.figures.show import Text
from pages.figures.text import counted, number
from pages.views.families.patience import PATIENCE

from .run import EllipsoidScene

_MOST_ENTRIES = 5


def vector(values: Floats, digits: int = 3) -> str:
    shown = [number(value, digits) for value in values[:_MOST_ENTRIES].round(digits + 1)]
    return f"({', '.join(shown)}{', …' * (len(values) > _MOST_ENTRIES)})"


def _to_decimals(value: float, decimals: int) -> str:
    """No more digits than the run's tolerance supports, and no more than fit."""
    return number(round(value, decimals), decimals + 1)


def share_kept(step: EllipsoidStep) -> float:
    """The next ellipsoid's volume over this one's."""
    return math.exp(np.linalg.slogdet(step.next_factor)[1] - np.linalg.slogdet(step.factor)[1])


def newton_steps(scene: EllipsoidScene, film: Film) -> int:
    """How many of them bring g within the run's tolerance of its minimum."""
    near = film.newton.entropy + 10.0**-scene.digits
    return sum(step.value > near for step in film.newton.steps)


def sentences(scene: EllipsoidScene, film: Film) -> list[str]:
    fit, radius = film.fit, number(film.fit.radius or 0)
    size = f"R = {radius}"
    if not scene.radius:
        size = f"R = m/η = {len(fit.solution)}/{number(film.newton.margin)} = {radius}"
    holds = "holds λ*" if film.certified else "misses λ*"
    where = " on the face" * bool(fit.problem.face)
    opening = (
        f"The first {'interval' if film.dimension == 1 else 'ball'}, of radius {size}, {holds}. "
        f"Its centre z = 0 gives the uniform distribution{where}. "
        "On which side is g lower? Ask the oracle."
    )
    cuts = [_cut(scene, film, frame) for frame in range(1, len(film) - 1)]
    return [opening, *cuts, _verdict(scene, film)]


def _cut(scene: EllipsoidScene, film: Film, frame: int) -> str:
    before, step = film.steps[frame - 1 : frame + 1]
    skipped = step.index - before.index - 1
    answer = f"g(z) {'≈' if scene.oracle in ('noisy', 'chain') else '='} {number(step.value, 7)}"
    if scene.goal == "hunt":
        answer += f", above τ = {number(scene.level, 7)}: no lion here"
    elif frame > 1 and skipped == 0:
        answer += ", the best so far" if step.upper < before.upper else ", no better than before"
    kind = "deep" if step.depth > 0 else "shallow" if step.depth < 0 else "central"
    digits = 3 + int(math.log10(film.dimension))
    measure = {1: "length", 2: "area"}.get(film.dimension, "volume")
    opening = f"{counted(skipped + 1, 'cut')} later, the" if skipped > 0 else "The"
    lemma = f"; the lemma promises at most {math.exp(-0.5 / film.dimension):.{digits}f}"
    return (
        f"{opening} oracle says {answer}. A {kind} cut discards the uphill side, and the next "
        f"ellipsoid has {share_kept(step):.{digits}f} of the {measure}"
        f"{lemma if step.depth >= 0 else ': the cut stays back to allow for noise'}."
    )


def _verdict(scene: EllipsoidScene, film: Film) -> str:
    fit, last, level = film.fit, film.steps[-1], number(scene.level, 7)
    after = f"After {counted(fit.iterations, 'cut')}"
    steps = counted(newton_steps(scene, film), "step")
    steps += " from its first guess" * bool(film.newton_points[0].any())
    newton = f" Newton's method comes within ε of the minimum in {steps}." * scene.newton
    if fit.status is Status.FOUND:
        found = f"g(z) = {number(fit.entropy, 7)} ≤ τ = {level} at λ = {vector(fit.solution)}"
        return f"{after} the lion is found: {found}.{newton}"
    if fit.status is Status.NO_LION:
        if last.depth >= 1 or not last.gradient.any():
            return f"{after} the tangent rules out all that is left. No λ has g ≤ τ = {level}."
        return (
            f"{after} the ellipsoid has less volume than a lion, a ball of radius ε/√m. So there "
            f"is no lion: no λ has g ≤ τ − ε = {level} − {number(10.0**-scene.digits)}."
        )
    if fit.converged:
        gap, entropy = number(fit.upper - fit.lower, 2), _to_decimals(fit.entropy, scene.digits)
        return (
            f"{after} the bounds are {gap} apart: the greatest entropy is {entropy}, "
            f"at λ = {vector(fit.solution)}.{newton}"
        )
    lower = f"at least {number(film.lowers[-1], 7)} and " * film.certified
    return f"{after} the greatest entropy is {lower}at most {number(fit.upper, 7)}.{newton}"


def readouts(scene: EllipsoidScene, film: Film) -> dict[str, Text]:
    def asked(values: Floats) -> Text:
        return each(["–", *(_to_decimals(value, max(scene.digits, 6)) for value in values[1:])])

    cuts = film.column("index") + film.cutting
    return {
        "cut": each([f"{cut:,.0f} of {film.fit.iterations:,}" for cut in cuts]),
        "iteration bound": f"{film.fit.iteration_bound:,}",
        "g(z)": asked(film.values),
        "upper": asked(film.column("upper")),
        "lower": asked(film.lowers) if film.certified else "not certified",
    }


def hopeless(scene: EllipsoidScene, fit: Fit) -> bool:
    """Whether the longest run allowed would stop short too. Runs take over a third of the bound."""
    longest = fit.iterations * (1 if scene.patient else PATIENCE)
    return fit.status is Status.OUT_OF_STEPS and 3 * longest < (fit.iteration_bound or 0)


def notes(scene: EllipsoidScene, film: Film) -> list[str]:
    finished = film.fit.status in (Status.CONVERGED, Status.FOUND, Status.NO_LION)
    found = [] if finished else [f"The run {film.fit.status.value}."]
    if hopeless(scene, film.fit):
        found = [
            f"In {film.dimension} dimensions the ellipsoid is too slow, so the run is unfinished. "
            f"Newton's method finds the entropy {number(film.newton.entropy, 6)} at once."
        ]
    if scene.oracle == "chain":
        found.append("The chain's errors are statistical, so the bounds are likely, not certain.")
    return [" ".join(found)] if found else []
