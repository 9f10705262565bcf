"""Reads a lesson file (docs/teaching.md has the format). None of its text is evaluated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from maxent_core.errors import InputError, check_limit
from maxent_core.numerals import is_number, parse_number

from ..common.display.exercise import MARKED_STEPS
from ..common.display.view import PAGES
from ..common.runtime.formats import decode_scene, decode_shared, presets
from ..common.scene.scene import Scene
from .facts import written
from .lesson import (
    COMPARISONS,
    FACT,
    PRESS,
    QUOTE,
    TRUTHS,
    Beat,
    Check,
    Lesson,
    Question,
    Text,
    Variants,
    at_line,
    in_variant,
    settings_in,
    unknown,
    with_setting,
)
from .markup import check_formulas
from .variants import Values, combined, parse_options, plain

VERSION = 2
MAX_LESSON_CHARACTERS = 500_000
MAX_LINES = 5_000
MAX_BEATS = 40
MAX_KEYS = 40
MAX_CHOICES = 6
MAX_POINTS = 100
MAX_VARIANTS_IN_ALL = 400
MAX_TITLE_CHARACTERS = 100
MAX_TEXT_CHARACTERS = 2_000

# These may go on for lines.
_RUNNING = ("prose", "scene", "ask", "choice", "right choice", "try", "reveal", "hint")
_ONCE = ("scene", "show", "hide", "omit", "controls", "formula", "ask", "try", "reveal")
_KEYS = (*_ONCE, "set", "then", "check", "hint", "format")
_KEYS_IN = {1: _KEYS, 2: (*_KEYS, "needs", "answer", "points", "vary")}
_WORDS = ("prose", "ask", "choice", "right choice", "try", "reveal", "hint", "formula")
_KEY = re.compile(r"([a-zA-Z]{3,10})\s*:(.*)")
_FORMAT = re.compile(r"(?i)(?:^|[\r\n])[ \t]*format[ \t]*:([^\r\n]*)")
_ONLY_IN_2 = re.compile(r"(?i)points\s*+:\s*+[\d.,]++|vary\s*+:.*=.*|answer\s*+:.*(±|\+/?-).*")
_COMMENT = re.compile(r"(?s)(?<!\S)<!--.*?(?:-->|\Z)")
_SOLUTION = re.compile(
    r"(?i)\W*+((?:worked|model|right|correct) )?(solution|explanation|feedback|answer|correct)s?"
    r"[ *_]*+:"
)
_HEADING = re.compile(r"(#+)(.*)")
_CHOICE = re.compile(r"(?:[-*•–]\s*)?\[( ?|[xX])\](.*)")
_CHECK = re.compile(rf"({FACT})\s*({'|'.join(COMPARISONS)})\s*(\S+)")
_TOLERANCE = re.compile(r"±|\+/?-|\bwithin\b", re.IGNORECASE)
_ITERATES = re.compile(r"iterates\s+1\s*(?:to|-|–|\.\.)\s*([0-9]{1,6})", re.IGNORECASE)

Entry = tuple[str, Text]


@dataclass(frozen=True)
class _Draw:
    """The variants in force, which last as long as their scene."""

    seed: str = ""
    values: Sequence[Values] = ({},)
    shown: frozenset[str] = frozenset()  # the names whose values a student has seen


@lru_cache(maxsize=64)
def parse_lesson(text: str) -> Lesson:
    check_limit("Characters in a lesson", len(text), MAX_LESSON_CHARACTERS, "Split it in two.")
    try:
        return _lesson(text, _version(text))
    except InputError:
        check_format_line(text)  # The likelier cause.
        raise


def check_format_line(text: str) -> None:
    """With no format line, the lines of a marked question are prose, and show its answer."""
    if _FORMAT.search(text):
        return
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if _ONLY_IN_2.fullmatch(line):
            raise InputError(
                f"Line {number}: Put “format: 2” under the title, or students will read this line. "
                "If they are meant to, put “format: 1”."
            )


def _lesson(text: str, version: int) -> Lesson:
    text = _COMMENT.sub(_blanked, text) if version > 1 else text
    sections = _sections(_entries(text, _KEYS_IN[version]))
    beats: list[Beat] = []
    draw, count = _Draw(), 0
    for section in sections[1:]:
        draw = _draw(section, draw)
        count += len(draw.values)
        check_limit("Variants in a lesson", count, MAX_VARIANTS_IN_ALL, "List fewer.")
        beats.append(_first_variant(section, beats[-1] if beats else None, draw, version))
        if beats[1:] and beats[-2].question and not (beats[-1].question or beats[-1]["scene"]):
            raise InputError(
                f"Line {beats[-1].line}: This beat would show the last question's scene solved, "
                "and give its answer away. Give it a “scene:” of its own."
            )
    title, *summary = (part.text.strip() for _, part in sections[0])
    return Lesson(title, " ".join(summary), beats)


def _blanked(comment: re.Match[str]) -> str:
    """Its line breaks stay, so that later lines keep their numbers."""
    if not comment[0].endswith("-->"):
        line = len(comment.string[: comment.start() + 1].splitlines())
        raise InputError(f"Line {line}: End this comment with “-->”.")
    return re.sub(r"[^\r\n]", "", comment[0])


def _version(text: str) -> int:
    found = _FORMAT.search(text)
    typed = found[1].strip() if found else "1"
    if typed not in map(str, range(1, VERSION + 1)):
        raise InputError(
            f"This lesson has format “{typed[:20]}”, and this MaxEnt Lab reads formats 1 to "
            f"{VERSION}. Upgrade MaxEnt Lab to open it."
        )
    return int(typed)


def _sections(entries: list[Entry]) -> list[list[Entry]]:
    """The entries under the title, and then those of each beat."""
    sections: list[list[Entry]] = []
    for key, part in entries:
        with at_line(part.line):
            if (key == "#") == bool(sections):
                raise InputError("A lesson begins with one “# Title”. Each beat has a “## Title”.")
            if key.startswith("#"):
                check_limit("Characters in a title", len(part.text), MAX_TITLE_CHARACTERS, "Cut.")
                check_limit("Beats", len(sections), MAX_BEATS, "Split the lesson in two.")
                if not part or part.text in (section[0][1].text for section in sections[1:]):
                    raise InputError("Give this heading a title of its own.")
                sections.append([])
            elif len(sections) == 1 and key != "prose":
                raise InputError("This belongs to a beat. Put “## Title” above it.")
            elif key != "scene":
                check_limit("Characters", len(part.text), MAX_TEXT_CHARACTERS, "Split the beat.")
            check_limit("Entries in a beat", len(sections[-1]), MAX_KEYS, "Split the beat.")
            sections[-1].append((key, part))
    if len(sections) < 2:
        raise InputError("A lesson needs a “# Title” and at least one beat, headed “## Title”.")
    return sections


def _entries(text: str, keys: tuple[str, ...]) -> list[Entry]:
    entries: list[Entry] = []
    running: Text | None = None
    lines = text.splitlines()
    check_limit("Lines in a lesson", len(lines), MAX_LINES, "Split it in two.")
    for number, line in enumerate(map(str.strip, lines), 1):
        named = _KEY.match(line)
        if line.startswith("//") or (named and named[1].lower() == "format"):
            continue
        if heading := _HEADING.match(line):
            key, value = heading[1][:2], heading[2]
        elif choice := _CHOICE.match(line):
            key, value = "right choice" if choice[1].strip() else "choice", choice[2]
        elif named and named[1].lower() in keys:
            key, value = named[1].lower(), named[2]
        elif named and (near := get_close_matches(named[1].lower(), keys, 1, 0.8)):
            raise InputError(f"Line {number}: Is “{named[1]}:” meant to be “{near[0]}:”?")
        elif running is not None and not _is_whole(*entries[-1]):
            running.text += f"\n{line}"
            continue
        elif line:
            key, value = "prose", line
        else:
            continue
        entries.append((key, Text(number, value.strip())))
        running = entries[-1][1] if key in _RUNNING else None
    return entries


def _is_whole(key: str, part: Text) -> bool:
    """A scene goes on until its braces close."""
    if key != "scene" or not part:
        return False
    text = part.text.strip()
    return text[0] != "{" or (text[-1] == "}" and text.count("{") <= text.count("}"))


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
    seen = " ".join(part.text for key, part in entries if key not in ("answer", "reveal"))
    names = {name for name, _ in QUOTE.findall(seen)} & draw.values[0].keys()
    if lines and not names:
        raise InputError(f"Line {heading.line}: Use what is varied, by its name in double braces.")
    return replace(draw, shown=draw.shown | names)


def _first_variant(section: list[Entry], before: Beat | None, draw: _Draw, version: int) -> Beat:
    """The others are read when they are asked for, as the rehearsal does."""

    @cache
    def make(index: int) -> Beat:
        values = draw.values[index]
        numbers = ", ".join(f"{n} = {plain(values[n])}" for n in values if n in draw.shown)
        entries = [(key, _with_values(key, part, values)) for key, part in section[1:]]
        follows = before and before.variants and before.variants.seed == draw.seed
        last = before.variants.make(index) if before and before.variants and follows else before
        with in_variant(numbers):
            beat = _beat([section[0], *entries], last.scene if last else None, version)
        beat.numbers = numbers
        beat.variants = Variants(draw.seed, len(draw.values), make) if draw.seed else None
        return beat

    return make(0)


def _with_values(key: str, part: Text, values: Values) -> Text:
    def value(quote: re.Match[str]) -> str:
        if (typed := values.get(quote[1])) is None:
            return quote[0]
        if key not in _WORDS or not is_number(typed):
            return plain(typed)
        return written(parse_number(typed), quote[2]) if quote[2] else typed.replace("-", "−")

    return Text(part.line, QUOTE.sub(value, part.text))


def _beat(section: list[Entry], before: Scene | None, version: int) -> Beat:
    (_, heading), *entries = section
    scene = before
    for _, part in [entry for entry in entries if entry[0] == "scene"][:1]:
        with at_line(part.line):
            scene = _scene(part.text.strip(), version)
    if scene is None:
        raise InputError(f"Line {heading.line}: The first beat needs a “scene:”.")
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
    with at_line(beat.line):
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
            raise InputError("Each hint comes after a “check:” of its own.")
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
            "“answer: 2.5 ± 1%” or “answer: iterates 1 to 5 ± 0.001”."
        )
    tolerance, is_relative = parse_number(rest[0]), rest[0].endswith("%")
    if tolerance < 0:
        raise InputError("A tolerance cannot be negative.")
    if not iterates:
        return Question(line, "number", source, tolerance, is_relative)
    if is_relative or not tolerance or not 1 <= int(iterates[1]) <= MARKED_STEPS:
        raise InputError(f"Ask for 1 to {MARKED_STEPS} steps, with a tolerance such as 0.001.")
    return Question(line, "iterates", tolerance=tolerance, steps=int(iterates[1]))


def _validate_question(beat: Beat) -> None:
    if not beat["ask"] or len(beat.choices) == 1:
        raise InputError("A marked question needs “ask:”, and an “answer:” or two choices or more.")
    for part in beat["prose"], beat["ask"], *beat.choices:
        for line in filter(_SOLUTION.match, part.text.split("\n")):
            raise InputError(
                f"Line {part.line}: Students would read “{line[:30]}”. A worked solution goes "
                "after “reveal:”, and a remark of your own after “//”."
            )
    parts = [beat[key] for key in ("hide", "omit", "controls", "try")] + beat.then
    if {name for row in beat.rows for name in row} - {"drawing", "nothing"}:
        parts.append(beat["show"])
    for part in filter(None, parts):
        raise InputError(
            f"Line {part.line}: A marked question has no solved figure, which could give the "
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
def _version_1_examples(page: str) -> dict[str, Scene]:
    """The examples that format 1 lessons were written for. The pages' own are free to change."""
    text = Path(__file__).with_name("examples_version_1.json").read_bytes()
    listed = msgspec.json.decode(text, type=dict[str, dict[str, msgspec.Raw]])
    return {title: decode_scene(scene) for title, scene in listed[page].items()}
