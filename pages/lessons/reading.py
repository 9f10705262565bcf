"""Reads a lesson file (docs/teaching.md has the format). None of its text is evaluated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from zlib import crc32

from maxent_core.errors import InputError, check_limit
from maxent_core.numerals import is_number, parse_number

from .beats import parse_beat
from .brackets import in_scene, in_words
from .entries import Entry, check_format_line, sections_of, version_of
from .facts import written
from .lesson import (
    QUOTE,
    Beat,
    Lesson,
    Text,
    Variants,
    at_line,
    in_variant,
)
from .markup import grouped
from .variants import Values, combined, parse_options, plain

MAX_LESSON_CHARACTERS = 500_000
MAX_VARIANTS_IN_ALL = 400
_WORDS = ("prose", "ask", "choice", "right choice", "try", "reveal", "hint", "formula")
_DRAWS = re.compile(r"(?i)\s*(edges|matrix)\s*=")


@dataclass(frozen=True)
class _Draw:
    """The variants in force, which last as long as their scene."""

    seed: str = ""
    values: Sequence[Values] = ({},)
    posed: frozenset[str] = frozenset()  # the names that the words or the scene have used so far
    worded: frozenset[str] = frozenset()  # those of them that a student has read
    drawn: frozenset[str] = frozenset()  # those of them that are on the drawing

    def named(self, index: int) -> str:
        return ", ".join(f"{n} = {x}" for n, x in self.values[index].items() if n in self.posed)

    def listed(self, index: int, names: frozenset[str]) -> str:
        """Without the names, which students never see, and which may be “right” and “wrong”."""
        return ", ".join(plain(self.values[index][name]) for name in sorted(names))

    def seen_in(self, beat: Beat) -> frozenset[str]:
        """Wherever a student gets them, so that rewording a beat leaves its key as it is."""
        if beat.question and beat.question.kind == "iterates":
            return self.posed
        return self.worded | self.drawn if beat.drawing else self.worded

    def form(self, index: int, seen: frozenset[str]) -> str:
        """A value that is not `seen` may be the answer, so a variant's number stands for it.

        The checksum tells when the list has changed, and is too short to give its values back.
        """
        if self.posed == seen:
            return self.listed(index, seen)
        forms = [self.listed(each, self.posed) for each in range(len(self.values))]
        checksum = crc32("\n".join(forms).encode()) & 0xFFFF
        variant = f"variant {forms.index(forms[index]) + 1} of list {checksum:04x}"
        return ", ".join(filter(None, [self.listed(index, seen), variant]))


@lru_cache(maxsize=64)
def parse_lesson(text: str) -> Lesson:
    check_limit("Characters in a lesson", len(text), MAX_LESSON_CHARACTERS, "Split it in two.")
    try:
        return _lesson(text, version_of(text))
    except InputError:
        check_format_line(text)  # The likelier cause.
        raise


def _lesson(text: str, version: int) -> Lesson:
    sections = sections_of(text, version)
    beats: list[Beat] = []
    draw, count = _Draw(), 0
    for section in sections[1:]:
        draw = _draw(section, draw)
        count += len(draw.values)
        check_limit("Variants in a lesson", count, MAX_VARIANTS_IN_ALL, "List fewer.")
        beats.append(_first_variant(section, beats[-1] if beats else None, draw, version))
        if beats[1:] and beats[-2].question and beats[-1].has_figure and not beats[-1]["scene"]:
            raise InputError(
                f"Line {beats[-1].line}: This beat would show the last question's scene solved, "
                "and give its answer away. Give it a “scene:” of its own, or “scene: none” for "
                "words alone."
            )
    title, *summary = (part.text.strip() for _, part in sections[0])
    return Lesson(title, " ".join(summary), beats)


def _draw(section: list[Entry], before: _Draw) -> _Draw:
    (_, heading), *entries = section
    draw = _Draw() if any(key == "scene" for key, _ in entries) else before
    inherited, lines = bool(draw.seed), []
    for part in (part for key, part in entries if key == "vary"):
        with at_line(part.line):
            if inherited:
                raise InputError(
                    "The last beat's numbers go on here. For new ones, add a “scene:”."
                )
            lines.append(parse_options(part.text))
            draw = _Draw(heading.text, combined(lines))
    used = [
        ("drawing" if key == "set" and _DRAWS.match(part.text) else key, name)
        for key, part in entries
        for name, _ in QUOTE.findall(part.text)
        if key not in ("answer", "reveal") and name in draw.values[0]
    ]
    if lines and not used:
        raise InputError(f"Line {heading.line}: Use what is varied, by its name in double braces.")
    return replace(
        draw,
        posed=draw.posed | {name for _, name in used},
        worded=draw.worded | {name for key, name in used if key in _WORDS},
        drawn=draw.drawn | {name for key, name in used if key == "drawing"},
    )


def _first_variant(section: list[Entry], before: Beat | None, draw: _Draw, version: int) -> Beat:
    """The others are read when they are asked for, as the rehearsal does."""
    typed = (
        [
            (key, Text(x.line, grouped(x.text, key == "formula")) if key in _WORDS else x)
            for key, x in section[1:]
        ]
        if version > 1
        else section[1:]
    )
    quotes = any(QUOTE.search(part.text) for key, part in typed if key != "reveal")

    @cache
    def make(index: int) -> Beat:
        values, numbers = draw.values[index], draw.named(index)
        entries = [(key, _with_values(key, part, values)) for key, part in typed]
        follows = before and before.variants and before.variants.seed == draw.seed
        last = before.variants.make(index) if before and before.variants and follows else before
        with in_variant(numbers):
            beat = parse_beat([section[0], *entries], last.scene if last else None, version)
        # A question in words alone is the same for all, whatever numbers pass through it.
        is_general = beat.question and not (quotes or beat.drawing or beat.question.needs_solving)
        if not is_general:
            beat.numbers, beat.form = numbers, draw.form(index, draw.seen_in(beat))
            beat.hidden = [plain(values[name]) for name in draw.posed - draw.worded]
        beat.variants = Variants(draw.seed, len(draw.values), make) if draw.seed else None
        return beat

    return make(0)


def _with_values(key: str, part: Text, values: Values) -> Text:
    def value(quote: re.Match[str]) -> str:
        if (typed := values.get(quote[1])) is None:
            return quote[0]
        if not is_number(typed):
            return typed
        before, after = part.text[: quote.start()], part.text[quote.end() :]
        if key not in _WORDS:
            return in_scene(plain(typed), before)
        shown = written(parse_number(typed), quote[2]) if quote[2] else typed.replace("-", "−")
        return in_words(shown, before, after, key == "formula")

    return Text(part.line, QUOTE.sub(value, part.text))
