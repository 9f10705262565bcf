"""One beat from its entries, refused with the line at fault if it cannot be taught."""

import re
from functools import cache
from pathlib import Path

import msgspec

from maxent_core.errors import InputError, check_limit
from maxent_core.numerals import is_number, parse_number

from ..common.display.exercise import MARKED_STEPS
from ..common.display.view import PAGES
from ..common.runtime.formats import decode_scene, decode_shared, presets
from ..common.scene.scene import Scene
from .entries import Entry
from .lesson import (
    COMPARISONS,
    FACT,
    PRESS,
    QUOTE,
    TRUTHS,
    Beat,
    Check,
    Question,
    Text,
    at_line,
    settings_in,
    unknown,
    with_setting,
)
from .markup import check_formulas

MAX_CHOICES = 6
MAX_POINTS = 100
_SOLUTION = re.compile(
    r"(?im)^\W*+((worked|model|right|correct) )?(solution|explanation|feedback|answer|correct)s?"
    r"[ *_]*+:.*| // .*"
)
_CHECK = re.compile(rf"({FACT})\s*({'|'.join(COMPARISONS)})\s*(\S+)")
_TOLERANCE = re.compile(r"±|\+/?-|\bwithin\b", re.IGNORECASE)
_PERCENT = re.compile(r"\bper ?cent(age)?\b|(?<![\d:\\])(?<!\d )\\?%", re.IGNORECASE)
_ITERATES = re.compile(r"iterates\s+1\s*(?:to|-|–|\.\.)\s*([0-9]{1,6})", re.IGNORECASE)


def parse_beat(section: list[Entry], before: Scene | None, version: int) -> Beat:
    (_, heading), *entries = section
    scene = before
    if (part := next((text for key, text in entries if key == "scene"), None)) is not None:
        with at_line(part.line):
            scene = _scene(part.text.strip(), version)
    if scene is None:
        advice = " For words alone, write “scene: none”." if version > 1 else ""
        raise InputError(f"Line {heading.line}: The first beat needs a “scene:”.{advice}")
    beat = Beat(heading.line, heading.text, scene, version, {})
    for key, part in entries:
        with at_line(part.line):
            _add(beat, key, part)
    for part in beat.texts:
        _check_text(part, version)
    with at_line(beat["points"].line):
        beat.points = _points(beat)
    with at_line(beat["answer"].line):
        beat.question = _question(beat)
    beat.has_figure = not beat.question and scene is not _no_scene()
    with at_line(beat.line):
        if scene is _no_scene():
            _validate_words(beat)
        _validate(beat)
    return beat


def _check_text(part: Text, version: int) -> None:
    text = QUOTE.sub("1", part.text)
    if version > 1:
        for paragraph in text.split("\n\n"):
            with at_line(part.line + text.count("\n", 0, text.find(paragraph))):
                check_formulas(paragraph)
    for offset, line in enumerate(text.split("\n")):
        if "{{" in line:
            raise InputError(f"Line {part.line + offset}: Quote a fact like {{{{name[0]:3}}}}.")


def _add(beat: Beat, key: str, part: Text) -> None:
    if key == "set":
        beat.scene = with_setting(beat.scene, part.text)
    elif key == "vary":
        pass  # Its values are in place already.
    elif key == "then":
        beat.then.append(part)
    elif key in ("choice", "right choice"):
        if key == "right choice":
            beat.right.append(len(beat.choices))
        beat.choices.append(part)
        check_limit("Choices", len(beat.choices), MAX_CHOICES, "Remove some.")
    elif key in ("check", "needs"):
        beat.checks.append(_check(part, is_premise=key == "needs"))
    elif key == "hint":
        if not beat.checks or beat.checks[-1].hint:
            raise InputError(
                "Each hint comes after a “check:” of its own. In prose, write “**Hint:**”."
            )
        beat.checks[-1].hint = part
    elif key == "formula" and "$" in part.text:
        raise InputError("Write the formula's LaTeX without dollar signs.")
    elif key not in beat.parts:
        beat.parts[key] = part
    elif key == "prose":
        beat.parts[key].text += f"\n\n{part.text}"
    else:
        raise InputError(f"This beat already has “{key}:” on line {beat[key].line}.")


def _check(part: Text, is_premise: bool) -> Check:
    found = _CHECK.fullmatch(part.text)
    word = found[3].lower() if found else ""
    decimal = "," if "," in word else "."  # A check has no marks for thousands.
    wanted = parse_number(word, decimal=decimal) if is_number(word) else TRUTHS.get(word)
    if not found or wanted is None:
        raise InputError("Write a check like “permanent < 0.23” or “proved = yes”.")
    return Check(part.line, found[1], found[2], wanted, Text(part.line), is_premise)


def _points(beat: Beat) -> float:
    if "points" not in beat.parts:
        return 1 if beat.checks or "answer" in beat.parts else 0
    points = parse_number(beat["points"].text, decimal="," if "," in beat["points"].text else ".")
    if not 0 < points <= MAX_POINTS:
        raise InputError(f"Give more than 0 points, and at most {MAX_POINTS}.")
    return points


def _question(beat: Beat) -> Question | None:
    line, text = beat["answer"].line, beat["answer"].text
    if beat.checks and "answer" in beat.parts:
        raise InputError("A beat with “check:” is a challenge, and has no “answer:”.")
    if beat.checks or not beat.points:
        return None
    if beat.choices:
        if bool(beat.right) == bool(text) or (text and not re.fullmatch(FACT, text)):
            raise InputError("Mark the right choice “- [x]”, or name a fact after “answer:”.")
        return Question(line, "choice", text)
    source, *rest = (part.strip() for part in _TOLERANCE.split(text))
    iterates = _ITERATES.fullmatch(source)
    if len(rest) != 1 or not (iterates or is_number(source) or re.fullmatch(FACT, source)):
        raise InputError(
            "Write the answer and its tolerance like “answer: entropy ± 0.001”, "
            "“answer: 2.5 ± 1%” or “answer: iterates 1 to 5 ± 0.001”, always from step 1."
        )
    if source.endswith("%"):
        raise InputError(
            "Write the answer as students should type it, without a percent sign: 25 for a "
            "percentage, or 0.25 for a chance."
        )
    tolerance, is_relative = parse_number(rest[0]), rest[0].endswith("%")
    if tolerance < 0:
        raise InputError("A tolerance cannot be negative.")
    if not iterates:
        in_percent = bool(_PERCENT.search(beat["ask"].text))
        return Question(line, "number", source, tolerance, is_relative, is_percentage=in_percent)
    if is_relative or not tolerance or not 1 <= int(iterates[1]) <= MARKED_STEPS:
        raise InputError(f"Ask for 1 to {MARKED_STEPS} steps, with a tolerance such as 0.001.")
    return Question(line, "iterates", tolerance=tolerance, steps=int(iterates[1]))


def _validate_words(beat: Beat) -> None:
    shown = beat.parts.setdefault("show", Text(beat.line, "nothing"))
    uses_scene = beat.scene is not _no_scene() or shown.text.lower() != "nothing"
    quotes_facts = any(QUOTE.search(part.text) for part in beat.texts)
    if beat.question:
        needs_scene = beat.question.needs_solving
    else:
        extras = beat.parts.keys() - {"scene", "show", "prose", "formula"}
        needs_scene = bool(extras or beat.choices or beat.checks or beat.then)
    if needs_scene or uses_scene or quotes_facts:
        raise InputError(
            "With “scene: none”, a beat is prose alone, or a marked question whose answer you "
            "type. Give this one a scene."
        )


def _validate_question(beat: Beat) -> None:
    if not beat["ask"] or len(beat.choices) == 1:
        raise InputError("A marked question needs “ask:”, and an “answer:” or two choices or more.")
    for part in beat["prose"], beat["ask"], *beat.choices:
        if found := _SOLUTION.search(part.text):
            raise InputError(
                f"Line {part.line}: Students would read “{found[0].strip()[:30]}”. A worked "
                "solution goes after “reveal:”, and a remark of your own on a line that begins "
                "with “//”."
            )
    parts = [beat[key] for key in ("hide", "omit", "controls", "try")] + beat.then
    if {name for row in beat.rows for name in row} - {"drawing", "nothing"}:
        parts.append(beat["show"])
    if extra := next(filter(None, parts), None):
        raise InputError(
            f"Line {extra.line}: A marked question has no solved figure, which could give the "
            "answer away. It shows its “drawing” or “nothing”. Give the figure a beat of its own."
        )


def _validate(beat: Beat) -> None:
    if beat.question:
        _validate_question(beat)
    elif (beat["ask"] or beat.choices) and not (beat["ask"] and beat.right and beat.choices[1:]):
        raise InputError("A question needs “ask:” and two or more choices, one marked “- [x]”.")
    if beat.checks and (beat.choices or beat.then):
        raise InputError("A beat with “check:” is a challenge, and has no “ask:” or “then:”.")
    for check in beat.checks:
        if not check.hint:
            raise InputError(f"Line {check.line}: Follow this check with a “hint:”.")
    known = settings_in(beat.scene) + (["matrix"] if beat.scene.mode == "matrix" else [])
    for name in beat.controls:
        if name not in known:
            raise InputError(f"Line {beat['controls'].line}: {unknown('setting', name, known)}")
    scene = beat.scene
    for change in beat.then:
        if PRESS.match(change.text):  # What follows depends on where the button leads.
            break
        with at_line(change.line):
            scene = with_setting(scene, change.text)


def _scene(text: str, version: int) -> Scene:
    """A scene file's text, a share link (decoded, never fetched), or "page, example"."""
    if shared := decode_shared(text.strip("<>")):
        return shared
    if version > 1 and text.lower() == "none":
        return _no_scene()
    page, _, title = (part.strip().lower() for part in text.partition(","))
    if page not in PAGES:
        raise InputError(
            f"A scene is a share link, a scene file's text, or a page: {', '.join(PAGES)}."
        )
    examples = _version_1_examples(page) if version == 1 else presets(page)
    for name, scene in examples.items():
        if title in ("", name.lower()):
            return scene
    raise unknown("example", title, (f"“{name}”" for name in examples))


@cache
def _no_scene() -> Scene:
    """Never shown or solved. It is known by its identity."""
    return _scene("paths", 1).replace()


@cache
def _version_1_examples(page: str) -> dict[str, Scene]:
    """The examples that format 1 lessons were written for. The pages' own are free to change."""
    text = Path(__file__).with_name("examples_version_1.json").read_bytes()
    listed = msgspec.json.decode(text, type=dict[str, dict[str, msgspec.Raw]])
    return {title: decode_scene(scene) for title, scene in listed[page].items()}
