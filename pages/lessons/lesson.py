"""A lesson as data, with the line that each part came from."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from maxent_core.errors import InputError

from ..common.models.matrix import drawing_of, parse_entries
from ..common.runtime.migration import with_written
from ..common.scene.edge_list import parse_edge_list
from ..common.scene.scene import Scene
from .variants import pick

LAST_STEP = 1_000_000  # The player stops at its own last step.
DRAWINGS = ("drawing", "editor")  # what `show` names besides panels
LETTERS = "ABCDEF"  # of the choices
TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "≤": operator.le,
    "≥": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": lambda value, wanted: abs(value - wanted) <= 1e-9,
}
FACT = r"[a-zA-Z_]\w*(?:\[[-\w]{1,20}\])*"
QUOTE = re.compile(rf"\{{\{{ *({FACT}) *(?:: *([0-9e%]) *)?\}}\}}")
PRESS = re.compile(r"press\s+(.+)", re.IGNORECASE)


@dataclass
class Text:
    line: int
    text: str = ""

    def __bool__(self) -> bool:
        return bool(self.text.strip())

    @property
    def items(self) -> list[str]:
        return [item.strip() for item in self.text.split(",") if item.strip()]


@dataclass
class Check:
    line: int
    fact: str
    comparison: str
    wanted: float
    hint: Text
    is_premise: bool = False  # if it fails, the answer cannot be judged either way


@dataclass(frozen=True)
class Question:
    """What a marked question takes, and how its right answer is found."""

    line: int
    kind: Literal["number", "iterates", "choice"]
    source: str = ""  # a fact or a number; nothing for iterates, or for a choice with an [x]
    tolerance: float = 0.0
    is_relative: bool = False
    steps: int = 0  # the iterates wanted are those of steps 1 to this
    is_percentage: bool = False  # whether its words speak of one

    @property
    def needs_solving(self) -> bool:
        return self.kind == "iterates" or bool(re.fullmatch(FACT, self.source))


@dataclass(frozen=True)
class Variants:
    """The forms of a beat. Later beats that go on with its scene have the same `seed`."""

    seed: str
    count: int
    make: Callable[[int], "Beat"]


@dataclass
class Beat:
    """One screen: a marked `question`, a challenge with `checks`, or else a lecture's beat."""

    line: int
    title: str
    scene: Scene
    version: int  # its lesson's format, which says what its names mean
    parts: dict[str, Text]  # the keys that stand once, and the opening "prose"
    choices: list[Text] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    then: list[Text] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    question: Question | None = None
    points: float = 0
    variants: Variants | None = field(default=None, compare=False)
    has_figure: bool = True  # if not, nothing that was solved may reach the browser
    numbers: str = ""  # those that set this variant's problem, as "a = 1, b = 2"
    form: str = ""  # the same for a student's eyes: no names, and only what they are given
    hidden: list[str] = field(default_factory=list)  # those that its scene has and its words lack

    @property
    def key(self) -> str:
        """Where its answer is kept. Each variant has its own, so a new ID replaces nothing."""
        return f"{self.title}\n{self.form}" if self.form else self.title

    @property
    def predicts(self) -> bool:
        return bool(self.choices) and not self.question

    def for_student(self, student_id: str) -> "Beat":
        forms = self.variants
        return forms.make(pick(student_id, forms.seed, forms.count)) if forms else self

    def every_variant(self) -> list["Beat"]:
        forms = self.variants
        return [forms.make(index) for index in range(forms.count)] if forms else [self]

    def __getitem__(self, key: str) -> Text:
        return self.parts.get(key, Text(self.line))

    @property
    def texts(self) -> list[Text]:
        """All that may quote a fact."""
        prose = [self[key] for key in ("prose", "ask", "try", "reveal")]
        return [*prose, *self.choices, *(check.hint for check in self.checks)]

    @property
    def controls(self) -> list[str]:
        return list(dict.fromkeys(self["controls"].text.replace(",", " ").lower().split()))

    @property
    def rows(self) -> list[list[str]]:
        """What `show` names, row by row."""
        return [row.replace(",", " ").split() for row in self["show"].text.lower().split("/")]

    @property
    def drawing(self) -> str | None:
        """Whether the drawing is there as an "editor", only as a "drawing", or not at all."""
        if not self["show"]:
            return "editor" if self.checks else "drawing"
        return next((n for row in self.rows for n in row if n in DRAWINGS), None)


@dataclass
class Lesson:
    title: str
    summary: str
    beats: list[Beat]  # one that varies is here in its first variant

    @property
    def version(self) -> int:
        return self.beats[0].version

    @property
    def points(self) -> float:
        return sum(beat.points for beat in self.beats)


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not str(error).startswith("Line "):
            error.args = (f"Line {line}: {error}",)  # It keeps its class.
        raise


@contextmanager
def in_variant(numbers: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if numbers and "(With " not in str(error):
            error.args = (f"{error} (With {numbers}.)",)
        raise


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    listed = ", ".join(known) or "none"
    return InputError(f"There is no {kind} “{name[:40]}” here. Choose from: {listed}.")


def settings_in(scene: Scene) -> list[str]:
    return [name for name in scene.__struct_fields__ if name not in ("version", "drawing")]


def with_setting(scene: Scene, assignment: str) -> Scene:
    """The scene after "name = value"."""
    name, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError("Write one setting as “name = value”.")
    if (name := name.lower()) == "matrix" and scene.mode == "matrix":
        return scene.replace(drawing=drawing_of(parse_entries(text)))
    if name == "edges" and scene.mode in ("weights", "targets", "plain"):
        rows = re.sub(r"(\[[^]]*\])|;", lambda found: found[1] or "\n", text)
        try:
            return scene.replace(drawing=parse_edge_list(rows, scene.drawing, scene.mode))
        except InputError as error:
            raise InputError(re.sub(r"^Line \d+, ", "", str(error))) from error
    if name not in settings_in(scene):
        raise unknown("setting", name, settings_in(scene))
    value: object = text.strip('"')
    if not isinstance(getattr(scene, name), str):
        value = (TRUTHS | {"last": LAST_STEP}).get(text.lower(), text)
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            value = msgspec.json.decode(text.replace("−", "-"))
    return with_written(scene, name, value)
