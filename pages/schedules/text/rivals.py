"""What the race against the rivals says."""

import math
from collections.abc import Sequence

import maxent_core as mx

from ...common.display.text import counted, number
from ..compute.rivals import Racer, ranked

RANKING = "Ranked by work. A sweep is one message from every edge to each of its ends"
_SUBJECTS = {"mplp": "MPLP", "subgradient": "subgradient descent", "central": "the central path"}


def _called(racer: Racer) -> str:
    return racer.name if racer.is_rival else f"entropy, {racer.name}"


def _subject(racer: Racer) -> str:
    return _SUBJECTS.get(racer.role, f"the schedule {racer.name}")


def _sweeps(count: float) -> str:
    return counted(int(count), "sweep")


def sentence(racers: Sequence[Racer], sweeps: int) -> str:
    """Who leads after so many sweeps, or who has won."""
    verdict = (
        _verdict(racers, sweeps) if ranked(racers)[0].cost <= sweeps else _lead(racers, sweeps)
    )
    for racer in racers:
        if racer.stuck and racer.work[-1] <= sweeps:
            verdict += f" MPLP is stuck {number(racer.gaps[-1], 3)} above the LP value."
    return verdict + _best_found(racers, sweeps)


def _best_found(racers: Sequence[Racer], sweeps: int) -> str:
    """The race for an assignment has a winner of its own, if one side is ahead."""
    started = [(r.scores[row], r) for r in racers if (row := r.row_at(sweeps)) >= 0]
    score, leader = max(started, key=lambda pair: pair[0], default=(-math.inf, racers[0]))
    others = [value for value, racer in started if racer.is_rival != leader.is_rival]
    if not others or score == -math.inf or math.isclose(score, max(others), abs_tol=1e-9):
        return ""
    return f" Best score so far: {number(round(score, 9), 6)}, by {_subject(leader)}."


def _lead(racers: Sequence[Racer], sweeps: int) -> str:
    gaps = [(r.gaps[row], k) for k, r in enumerate(racers) if (row := r.row_at(sweeps)) >= 0]
    if not gaps:
        return f"After {_sweeps(sweeps)}, no method has finished its first step."
    gap, leader = min(gaps)
    return (
        f"After {_sweeps(sweeps)}, no method has reached the goal. The nearest upper bound, from "
        f"{_subject(racers[leader])}, is {number(gap, 3)} above the LP value."
    )


def _verdict(racers: Sequence[Racer], sweeps: int) -> str:
    winner = ranked(racers)[0]
    other = next((r for r in ranked(racers) if r.is_rival != winner.is_rival), None)
    feat = (
        f"its upper bound within {number(winner.goal)} of the tightest possible, the LP value, in "
        f"{_sweeps(winner.cost)}"
    )
    if not other:
        return f"No schedule is quicker than {winner.name}, which gets {feat}."
    if other.cost == winner.cost:
        return f"A tie: {_subject(winner)} gets {feat}, and so does {_subject(other)}."
    opening = f"{'A rival' if winner.is_rival else 'Entropy'} wins: {_subject(winner)} gets {feat}."
    if other.cost <= sweeps:
        kind = "rival" if other.is_rival else "entropy schedule"
        return f"{opening} The best {kind} needs {other.cost:,}."
    return f"{opening} No {'rival' if other.is_rival else 'entropy schedule'} has got there."


def ranking_rows(racers: Sequence[Racer], sweeps: int) -> list[list[str]]:
    """The standings after so many sweeps."""
    rows = [["method", "sweeps to the goal", "upper bound", "best score found"]]
    for racer in ranked(racers):
        row, stopped = racer.row_at(sweeps), racer.work[-1] <= sweeps
        if racer.cost <= sweeps:
            standing = f"{racer.cost:,}"
        elif stopped:
            standing = "never: stuck" if racer.stuck else f"not in {racer.work[-1]:,}"
        else:
            standing = "not yet"
        bound, score = (racer.bounds[row], racer.scores[row]) if row >= 0 else (math.inf, -math.inf)
        found = "none" if score == -math.inf else number(round(score, 9), 6)
        rows.append([_called(racer), standing, number(round(bound, 9), 6), found])
    return rows


def notes(racers: Sequence[Racer]) -> list[str]:
    found, least = [], ranked(racers)[0].cost
    solved = [r for r in racers if r.role not in ("mplp", "subgradient")]
    if short := [r for r in solved if r.trace.status is not mx.Status.CONVERGED]:
        names = "; ".join(map(_called, short))
        found.append(f"Some steps were not solved in full: {names}. The bounds still hold.")
    early = [r for r in racers if r.cost > least > r.work[-1] and not r.stuck]
    if early:
        names = "; ".join(map(_called, early))
        found.append(f"Out of steps before the winner arrived, so not truly beaten: {names}.")
    return found
