"""The scene of the schedules page, and the schedules typed into it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

import maxent_core as mx
from maxent_core.errors import check_limit
from maxent_core.graphical.schedules.schedule import MAX_TEMPERATURE

from ..common.display.text import number
from ..common.models.backdrop import Axes
from ..common.models.space import surviving_axes
from ..common.models.start import Start
from ..common.models.typed import SYMBOL, typed_schedule
from ..common.scene.scene import Scene, setting

MAX_SCHEDULES = 6
MAX_STEPS = 200
_LONGEST_LABEL = 60

# The named kinds of schedule, as α and as β.
KINDS = {
    "Constant": ("α = 1", "β = 1"),
    "Harmonic": ("α = 1/k", "β = 1/k"),
    "Power": ("α = 1/k^2", "β = 1/k^2"),
    "Geometric": ("α = 0.7^k", "β = 0.7^k"),
    "List": ("α = 2, 1, 0.3, 0.05", "β = 4, 2, 1, 0.1"),
}
Rival = Literal["mplp", "subgradient", "central"]
RIVALS: dict[Rival, str] = {"mplp": "MPLP", "subgradient": "subgradient", "central": "central path"}
_HOW = "Begin each schedule with “alpha =” or “beta =”, as in beta = 1; alpha = 1/k^2."


class SchedulesScene(Scene, frozen=True, tag="schedules"):
    mode = "weights"
    drawing_scopes = dict.fromkeys(["moved", "start", "axes"], "schedules")

    view: Annotated[
        Literal["race", "work", "twins", "projections", "fan", "rivals", "ends"],
        setting(
            "View",
            labels={
                "race": "Race along the path",
                "work": "Work to a small gap",
                "twins": "Both methods",
                "projections": "Iterative scaling",
                "fan": "Fan of paths",
                "rivals": "Rivals",
                "ends": "Rivals at a tie",
            },
        ),
    ] = "race"
    schedules: Annotated[
        str,
        setting(
            "Schedules",
            "Up to six, each a formula in k = 1, 2, … or a list: `beta = 2^k; alpha = 1, 0.5, "
            "0.1`. Regularization runs an α, and the proximal method a β.",
            placeholder="beta = 1; alpha = 1/k^2",
            max_length=3000,
        ),
    ] = "β = 1"
    steps: Annotated[int, setting("Steps", ge=1, le=MAX_STEPS)] = 20
    details: Annotated[
        bool, setting("Show α and β", "Chart every schedule both ways, with the first's numbers.")
    ] = True
    temperature: Annotated[
        float,
        setting("Temperature α", "Which point of the path to find.", ge=1e-3, le=1e9, step=0.25),
    ] = 1.0
    entropy: Annotated[
        Literal["exact", "edgewise"],
        setting("Entropy", labels={"exact": "Exact", "edgewise": "Edge-wise"}),
    ] = "edgewise"
    gap: Annotated[
        float,
        setting(
            "Gap to reach",
            "How near to the LP value θ·η must stay, or among rivals each upper bound.",
            ge=1e-9,
            le=1e9,
            labels={gap: number(gap) for gap in (100, 10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-8)},
        ),
    ] = 0.01
    solver: Annotated[
        Literal["newton", "scaling"],
        setting("Inner solver", labels={"newton": "Newton", "scaling": "Iterative scaling"}),
    ] = "newton"
    guess: Annotated[
        Literal["cold", "warm", "extrapolated"],
        setting(
            "First guess",
            "Each inner solve starts afresh, from the last solution, or from the last two.",
            labels={"cold": "Cold", "warm": "Warm", "extrapolated": "Extrapolated"},
        ),
    ] = "extrapolated"
    cap: Annotated[
        int,
        setting(
            "Inner cap", "Newton steps or sweeps allowed in a step. 0 sets no cap.", ge=0, le=50
        ),
    ] = 0
    moved: Annotated[
        Literal["neither", "proximal", "both"],
        setting(
            "Another start for",
            "Drag the start in the picture. The theorem needs both methods to share it.",
            labels={"neither": "Neither", "proximal": "Proximal", "both": "Both"},
        ),
    ] = "neither"
    rivals: Annotated[
        tuple[Rival, ...], setting("Rivals", labels=RIVALS, placeholder="none", max_length=3)
    ] = tuple(RIVALS)
    start: Start | None = None  # None leaves the choice of another start to the page
    axes: Axes = ()

    def surviving(self) -> dict[str, Any]:
        start = self.start and self.start.surviving(self.drawing)
        return {"start": start, "axes": surviving_axes(self.drawing, self.axes)}


@dataclass(frozen=True)
class Entry:
    """A typed schedule, and the arguments of `mx.schedule` that make it."""

    name: str  # All that was typed.
    label: str  # The same, unless that would fill lines of the screen.
    arguments: dict[str, Any]
    schedule: mx.Schedule

    @property
    def proximal(self) -> bool:
        return bool(self.arguments["given"] == "beta")

    @property
    def stall(self) -> float | None:
        """The α at which it stalls, if it does and that α is known."""
        limit = self.schedule.limit
        return limit if limit and 1 / MAX_TEMPERATURE <= limit <= MAX_TEMPERATURE else None

    def follow(self, model: mx.Model, entropy: mx.Entropy, inner: dict[str, Any]) -> mx.EntropyPath:
        """The proximal method runs a β, and regularization an α."""
        if self.proximal:
            return mx.proximal_path(model, entropy, np.asarray(self.schedule.betas), **inner)
        return mx.regularized_path(model, entropy, self.schedule.alphas, **inner)


def entries_of(scene: SchedulesScene) -> list[Entry]:
    before, *parts = SYMBOL.split(scene.schedules)
    if before.strip() or not parts:
        raise mx.InputError(_HOW)
    check_limit("Schedules", len(parts) // 2, MAX_SCHEDULES, "Remove some.")
    entries: list[Entry] = []
    for word, typed in zip(parts[::2], parts[1::2], strict=True):
        symbol = "α" if word[0].lower() in "aα" else "β"
        text = " ".join(typed.strip(" \t\r\n,;").split())
        label = name = f"{symbol} = {text.replace('**', '^').replace('*', '·')}"
        if len(name) > _LONGEST_LABEL:
            head, tail = name[:32].rsplit(", ", 1)[0], name[-16:].split(", ", 1)[-1]
            label = f"{head} … {tail} (no. {len(entries) + 1})"
        try:
            arguments = typed_schedule(text, "alpha" if symbol == "α" else "beta", scene.steps)
            entries.append(Entry(name, label, arguments, mx.schedule(**arguments)))
        except mx.InputError as error:
            raise mx.InputError(f"In “{label}”: {error}") from error
        check_limit("Values in a list", len(entries[-1].schedule.alphas), MAX_STEPS, "Use fewer.")
    return entries
