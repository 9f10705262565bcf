"""What the Race and Work views say."""

import math
from collections.abc import Sequence

from ...common.display.motion import each
from ...common.display.specs import Text
from ...common.display.text import counted, number
from ...common.models.runs import unconverged
from ..compute.race import Course, Race, Run, rank_of, ranked
from ..settings import Entry


def readouts(race: Race, unit: str) -> dict[str, Text]:
    first = race.runs[0]
    at, betas = race.at(first), first.entry.schedule.betas
    return {
        "first schedule": first.entry.label,
        "α": each(list(map(number, first.path.alphas_from_start)), at),
        "β": "no twin" if betas is None else each(["–", *map(number, betas)], at),
        "gap": each([number(gap, 3) for gap in first.gaps], at),
        f"{unit}s": each([f"{work:,}" for work in first.work], at),
        "LP value": number(race.lp_value, 6),
    }


def notes(runs: list[Run]) -> list[str]:
    inexact = unconverged({f"“{run.entry.label}”": run.path for run in runs})
    return _schedule_notes([run.entry for run in runs]) + inexact


def _schedule_notes(entries: list[Entry]) -> list[str]:
    twinless = [f"“{e.label}”: {e.schedule.no_twin}" for e in entries if e.schedule.no_twin]
    formulas = [entry for entry in entries if entry.arguments["kind"] == "formula"]
    if unknown := [entry for entry in formulas if entry.schedule.stalls is None]:
        return [*twinless[:1], f"Whether {_names(unknown, 'or')} ever stalls could not be decided."]
    return twinless[:1]


def standing(runs: list[Run], course: Course, step: int) -> str:
    if not course.moves:
        return (
            "The path is a single point: its start is already its optimum, so the "
            "schedules only lower α. Change a weight to see a race."
        )
    if not step:
        return (
            f"Every schedule sets out from the centre, along one path to {_goal(course)}. Only "
            "the strides differ."
        )
    alphas = [run.path.alphas_from_start[: step + 1][-1] for run in runs]
    least = min(alphas)
    level = [run.entry for run, a in zip(runs, alphas, strict=True) if math.isclose(a, least)]
    verb = "are level" if len(level) > 1 else "leads" if len(runs) > 1 else "is"
    sentence = (
        f"A schedule sets the stride of each step k along one path to {_goal(course)}: the "
        f"larger β, the shorter. After {counted(step, 'step')}, "
        f"{_names(level)} {verb} {_place(course, least)}."
    )
    stalled = next((run.entry for run in runs if run.entry.schedule.stalls), None)
    if stalled is None:
        return sentence
    where = f" {_place(course, stalled.stall)}" if stalled.stall else ""
    why = "Σ 1/β is finite" if stalled.proximal else "α does not go to 0"
    return f"{sentence} “{stalled.label}” stalls{where}, because {why}."


def arrivals(runs: list[Run], step: int, goal: str, unit: str) -> str:
    arrived = [run for run in ranked(runs) if run.arrival is not None and run.arrival <= step]
    opening = f"The gap is how far the score is from the optimum. After {counted(step, 'step')}, "
    if not arrived:
        least = number(min(run.gaps[: step + 1][-1] for run in runs), 3)
        return f"{opening}no schedule has settled within {goal}. The least gap is now {least}."
    extremes = [arrived[0], arrived[-1]] if len(arrived) > 1 else arrived
    costs = ", and ".join(f"“{run.entry.label}” took {_outcome(run, unit)}" for run in extremes)
    share = f"{len(arrived)} of {counted(len(runs), 'schedule')}"
    return f"{opening}{share} reached {goal}. {costs}."


def ranking_rows(runs: list[Run], goal: str, unit: str) -> list[list[str]]:
    heading = ["Rank", "Schedule", "Method", f"Work to a gap of {goal}", "Steps", "Last gap"]
    return [heading] + [
        [
            str(rank_of(run, runs) or "–"),
            run.entry.label,
            "proximal" if run.entry.proximal else "regularization",
            _outcome(run, unit),
            "–" if run.arrival is None else str(run.arrival),
            number(run.gaps[-1], 3),
        ]
        for run in ranked(runs)
    ]


def _outcome(run: Run, unit: str) -> str:
    if run.hopeless and run.entry.stall:
        return f"stalls at α = {number(run.entry.stall, 3)}"
    if run.arrival is None:
        outcome = f"not reached in {counted(len(run.gaps) - 1, 'step')}"
    else:
        outcome = counted(int(run.cost), unit)
    return f"{outcome} (inexact)" if run.inexact else outcome


def _goal(course: Course) -> str:
    if course.ends_at_best:
        return "the best score"
    return "an impossible, relaxed optimum" if course.ends_outside else "the relaxed optimum"


def _place(course: Course, alpha: float) -> str:
    share = course.progress(alpha)
    return f"at α = {number(alpha, 3)}, {'over 99%' if share > 0.99 else f'{share:.0%}'} of the way"


def _names(entries: Sequence[Entry], conjunction: str = "and") -> str:
    *others, last = (f"“{entry.label}”" for entry in entries)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
