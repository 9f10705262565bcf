"""What the ellipsoid's page says at each frame."""

import math
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from maxent_core import Fit, Status
from maxent_core.arrays import Floats
from maxent_core.solvers.ellipsoid import EllipsoidStep

from ..common.display.motion import each
from ..common.display.specs import Text
from ..common.display.text import bound, counted, number, told_apart
from ..common.families.drawn import Drawn, nouns_of, same_size
from ..common.families.patience import PATIENCE
from .compute import Search, Walk
from .run import Run
from .settings import EllipsoidScene

_MOST_ENTRIES = 5


def vector(values: Floats, digits: int = 3) -> str:
    shown = [number(value, digits) for value in values[:_MOST_ENTRIES].round(digits + 1)]
    return f"({', '.join(shown)}{', …' if len(values) > _MOST_ENTRIES else ''})"


def share_kept(step: EllipsoidStep) -> float:
    """The next ellipsoid's volume over this one's."""
    return math.exp(np.linalg.slogdet(step.next_factor)[1] - np.linalg.slogdet(step.factor)[1])


def newton_steps(scene: EllipsoidScene, run: Run) -> int:
    """How many of them bring g within the run's tolerance of its minimum."""
    near = run.newton.entropy + 10.0**-scene.digits
    return sum(step.value > near for step in run.newton.steps)


def sentences(scene: EllipsoidScene, search: Search) -> list[str]:
    run, compared, element = search.run, search.compared, nouns_of(scene)[1]
    labels = search.asked.drawn.labels
    if scene.family != "model":  # whose elements are of both kinds
        labels = [f"{element} {label}" for label in labels]
    cuts = [_cut(scene, run, labels, frame) for frame in range(1, len(run) - 1)]
    verdict = compared.words if compared and compared.recovered else _verdict(scene, run)
    return [_opening(run), *cuts, verdict][: run.shown]


def _opening(run: Run) -> str:
    fit, newton = run.fit, run.newton
    radius = number(fit.radius or 0)
    if math.isclose(fit.radius or 0, newton.norm_bound):
        radius = f"m/η = {radius}"
    holds = {True: "holds", False: "misses", None: "may miss"}[fit.ball_holds_optimum]
    where = " on the face" if newton.problem.face else ""
    return (
        "Each point is a choice of log-weights; λ* is the one that meets the targets. The first "
        f"{_first_shape(run)}, of radius {radius}, {holds} λ*. The first guess is its centre: "
        f"equal weights{where}."
    )


def _first_shape(run: Run) -> str:
    return {1: "interval", 2: "disc"}.get(run.dimension, "ball")


def _g_is(scene: EllipsoidScene, value: float, relation: str) -> str:
    """The value of g beside τ, with enough digits to tell them apart."""
    value_text, level_text = told_apart(value, scene.level)
    sign = "≈" if scene.oracle in ("noisy", "chain") else "="
    return f"g(z) {sign} {value_text}{relation} τ = {level_text}"


def _error(run: Run, labels: Sequence[str], frame: int) -> str:
    """Where the frame's marginals are furthest from the targets: the gradient's largest entry."""
    marginals, targets = run.marginals[frame], run.newton.target
    worst = int(abs(marginals - targets).round(9).argmax())
    if (error := abs(marginals[worst] - targets[worst])) < 0.002:
        return f"is within {number(1.05 * error, 2)} of every target"
    used, asked = (f"{round(100 * share[worst], 1) + 0.0:g}%" for share in (marginals, targets))
    return f"uses {labels[worst]} {used} of the time, but its target is {asked}"


def _cut(scene: EllipsoidScene, run: Run, labels: Sequence[str], frame: int) -> str:
    step = run.steps[frame]
    guess = f"Guess {step.index + 1:,}"
    if not step.feasible:
        return (
            f"{guess} is outside the first ball, so the oracle is not asked. A cut along that "
            f"ball's rim discards the outer side{_shrinking(run, step)}."
        )
    if scene.goal == "hunt":
        aim = "Singh's “lion” is any choice of weights with g ≤ τ."
        answer = f"has {_g_is(scene, step.value, ', above')}: no lion here"
    else:
        members = nouns_of(scene)[0]
        aim = f"Each point is a choice of weights for random {members}; green is the answer."
        answer = _error(run, labels, frame)
    if scene.is_brief and run.fit.ball_holds_optimum and scene.oracle in ("exact", "counts"):
        shape = {1: "interval", 2: "oval"}.get(run.dimension, "ellipsoid")
        return (
            f"Each point is a choice of weights for random {nouns_of(scene)[0]}, and the answer is "
            f"inside the blue {shape}. {guess} {answer}. The red part is worse, so it goes."
        )
    cut = "The red side holds only worse guesses, so it is cut away"
    if frame > 1 and not scene.volume:
        return f"{aim} {guess} {answer}. {cut}."
    if frame == 1:
        return f"{aim} The first guess, equal weights, {answer}. {cut}."
    return f"{guess} {answer}. {cut}{_shrinking(run, step)}."


def _shrinking(run: Run, step: EllipsoidStep) -> str:
    digits = 3 + int(math.log10(run.dimension))
    measure = {1: "length", 2: "area"}.get(run.dimension, "volume")
    left = f". The next ellipsoid has {share_kept(step):.{digits}f} of the {measure}"
    if step.depth < 0:
        return f"{left}: the cut stays back to allow for noise"
    return f"{left}; at most {math.exp(-0.5 / run.dimension):.{digits}f} is promised"


def _verdict(scene: EllipsoidScene, run: Run) -> str:
    fit = run.fit
    after, best = f"After {counted(fit.iterations, 'cut')}", vector(run.log_weights[-1])
    if fit.status is Status.NO_LION:
        return f"{after} {_no_lion(scene, run)}"
    lower, upper = bound(fit.lower, 4, upper=False), bound(fit.upper, 4, upper=True)
    if fit.status is Status.FOUND:
        found = f"the lion is found: {_g_is(scene, fit.entropy, ' ≤')} at λ = {best}"
    elif fit.converged:
        error = 1.05 * abs(run.marginals[-1] - run.newton.target).max()  # so as to round upward
        found = (
            f"the log-weights λ = {best} meet the targets to within {number(error, 2)}. The "
            f"greatest entropy is between {lower} and {upper}"
        )
    else:
        at_least = f"at least {lower} and " if run.certified else ""
        found = f"the greatest entropy is {at_least}at most {upper}"
    return f"{after} {found}.{_newton_s_pace(scene, run)}"


def _no_lion(scene: EllipsoidScene, run: Run) -> str:
    last, level = run.steps[-1], number(scene.level, 12)
    none = f"No λ has g ≤ τ = {level}."
    if last.obstacle and last.lower >= scene.level:
        return f"the tangent rules out all that is left. {none}"
    small = "the ellipsoid has less volume than a lion would need"
    if last.lower >= scene.level:
        return f"{small}, and the lower bound has reached τ. {none}"
    return (
        f"{small}. So no λ has g < τ − ε = {level} − {number(10.0**-scene.digits)}. Whether one "
        "has g ≤ τ is left open."
    )


def _newton_s_pace(scene: EllipsoidScene, run: Run) -> str:
    if not (scene.newton and _solved(run.newton)):
        return ""
    steps = counted(newton_steps(scene, run), "step")
    start = " from its first guess" if run.newton_points[0].any() else ""
    return f" Newton's method comes within ε of the minimum in {steps}{start}."


def _solved(newton: Fit) -> bool:
    """The reference asks for more digits than rounding may allow, and can do with fewer."""
    return newton.steps[-1].residual <= 1e-10


def readouts(scene: EllipsoidScene, run: Run) -> dict[str, Text]:
    """With three decimals, and more as the bounds close in."""
    if scene.is_brief:
        return {}
    gaps = np.maximum(run.column("upper") - run.lowers, 1e-12)
    decimals = np.ceil(-np.log10(gaps)).clip(3, max(scene.digits, 4)).astype(int).tolist()

    def bounds(values: Floats, upper: bool) -> Text:
        return each(["–", *map(bound, values[1:], decimals[1:], repeat(upper))])

    pairs = zip(run.values, decimals, strict=True)
    values = ["–" if np.isnan(g) else number(round(g, d), d + 1) for g, d in pairs]
    shown: dict[str, Text] = {
        "cost of this guess": each(["–", *values[1:]]),
        "best cost so far": bounds(run.column("upper"), True),
        "no cost is below": bounds(run.lowers, False) if run.certified else "not certified",
    }
    if scene.volume:
        shown["iteration bound"] = f"{run.fit.iteration_bound:,}"
    return shown


def legend(scene: EllipsoidScene) -> str:
    source = "the weights γ = θ use" if scene.naive else "this guess uses"
    return f"Black: the target chance. Blue: how often {source} it."


def hopeless(scene: EllipsoidScene, fit: Fit) -> bool:
    """Whether the longest run allowed would stop short too. Runs take over a third of the bound."""
    longest = fit.iterations * (1 if scene.patient else PATIENCE)
    return fit.status is Status.OUT_OF_STEPS and 3 * longest < (fit.iteration_bound or 0)


def notes(scene: EllipsoidScene, search: Search) -> list[str]:
    run, compared = search.run, search.compared
    found = search.asked.notes(run.newton)
    if compared and not compared.recovered:
        on_face = " Only its face was searched." if run.newton.problem.face else ""
        found = [compared.words + on_face]
    found += _caveats(scene, run)
    if scene.naive:
        found.append(f"As weights, the targets give the marginals {vector(search.naive)}.")
    if scene.shift:
        effect = f"moves the marginals by up to {number(search.shift_moves, 2)}"
        if same_size(search.asked.drawn.family):
            effect = "changes no marginal: every member has the same size"
        found.append(f"Adding {number(scene.shift)} to every λ {effect}.")
    return found


def _caveats(scene: EllipsoidScene, run: Run) -> list[str]:
    fit, newton = run.fit, run.newton
    found = []
    if not fit.ball_holds_optimum:
        misses = "is not proved to hold λ*"
        if fit.ball_holds_optimum is False:
            misses = f"misses λ*, which is {number(newton.norm)} from its centre"
        found.append(f"The first {_first_shape(run)} {misses}, so a lower bound is not certified.")
    elif run.provisional:
        pass  # How the run ends is not known yet.
    elif hopeless(scene, fit):
        found.append(
            f"The run is unfinished: in {run.dimension} dimensions it may need "
            f"{fit.iteration_bound:,} cuts."
        )
        if _solved(newton):
            found.append(f"Newton's method finds the entropy {number(newton.entropy)} at once.")
    elif fit.status not in (Status.CONVERGED, Status.FOUND, Status.NO_LION):
        found.append(f"The run {fit.status.value}.")
    if not _solved(newton):
        found.append(f"Newton's method {newton.status.value}, so the λ* drawn is approximate.")
    if scene.oracle == "chain":
        found.append("The chain's errors are statistical, so the bounds are likely, not certain.")
    return [" ".join(found)] if found else []


def optimum_sentence(newton: Fit) -> str:
    if not newton.converged:
        return f"Newton's method {newton.status.value}, so the λ* drawn is approximate."
    if newton.problem.face:
        return "The targets are on the boundary, where some sets get no weight: λ* is at infinity."
    return f"These targets need the log-weights λ* = {vector(newton.log_weights)}."


def walk_sentences(drawn: Drawn, walk: Walk, chains: int) -> list[str]:
    """One for each state of the chain."""
    names, found = drawn.drawing.names, []
    for state, holes in zip(walk.states, walk.unmatched, strict=True):
        edges = ", ".join(drawn.labels[e] for e in np.flatnonzero(state).tolist()) or "no edge"
        left_out = " and ".join(names[node] for node in holes)
        found.append(
            f"{edges}, which leaves {left_out} unmatched and is not counted"
            if holes
            else f"the perfect matching {edges}"
        )
    moves = [
        f"The oracle counts by wandering among matchings. Nodes {names[first]} and {names[second]} "
        f"swap partners, and the chain is at {state}."
        for (first, second), state in zip(walk.swaps, found[1:], strict=True)
    ]
    opening = (
        "To count without listing, the oracle wanders among matchings and favours the heavy ones. "
        f"It averages {chains:,} such chains. This one starts at {found[0]}."
    )
    return [opening, *moves]
