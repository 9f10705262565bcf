"""A lesson file's lines as headings, keys and choices, each with its text."""

import re
from difflib import get_close_matches

from maxent_core.errors import InputError, check_limit

from .lesson import (
    Text,
    at_line,
)

VERSION = 2
MAX_LINES = 5_000
MAX_BEATS = 40
MAX_KEYS = 40
MAX_TITLE_CHARACTERS = 100
MAX_TEXT_CHARACTERS = 2_000

# These may go on for lines.
_RUNNING = ("prose", "scene", "ask", "choice", "right choice", "try", "reveal", "hint")
_ONCE = ("scene", "show", "hide", "omit", "controls", "formula", "ask", "try", "reveal")
_KEYS = (*_ONCE, "set", "then", "check", "hint", "format")
_KEYS_IN = {1: _KEYS, 2: (*_KEYS, "needs", "answer", "points", "vary")}
_KEY = re.compile(r"([a-zA-Z]{3,10})\s*:(.*)")
_FORMAT = re.compile(r"(?i)(?:^|[\r\n])[ \t]*format[ \t]*:([^\r\n]*)")
_ONLY_IN_2 = re.compile(r"(?i)points\s*+:\s*+[\d.,]++|vary\s*+:.*=.*|answer\s*+:.*(±|\+/?-).*")
_COMMENT = re.compile(r"(?s)(?<!\S)<!--.*?(?:-->|\Z)")
_HEADING = re.compile(r"(#+)(.*)")
_CHOICE = re.compile(r"(?:[-*•–]\s*)?\[( ?|[xX])\](.*)")

Entry = tuple[str, Text]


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


def _blanked(comment: re.Match[str]) -> str:
    """Its line breaks stay, so that later lines keep their numbers."""
    if not comment[0].endswith("-->"):
        line = len(comment.string[: comment.start() + 1].splitlines())
        raise InputError(f"Line {line}: End this comment with “-->”.")
    return re.sub(r"[^\r\n]", "", comment[0])


def version_of(text: str) -> int:
    found = _FORMAT.search(text)
    typed = found[1].strip() if found else "1"
    if typed not in map(str, range(1, VERSION + 1)):
        raise InputError(
            f"This lesson has format “{typed[:20]}”, and this MaxEnt Lab reads formats 1 to "
            f"{VERSION}. Upgrade MaxEnt Lab to open it."
        )
    return int(typed)


def sections_of(text: str, version: int) -> list[list[Entry]]:
    """The entries under the title, and then those of each beat."""
    text = _COMMENT.sub(_blanked, text) if version > 1 else text
    return _sections(_entries(text, version))


def _sections(entries: list[Entry]) -> list[list[Entry]]:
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


def _as_prose(word: str) -> str:
    return f"In prose, write “**{word}:**”."


def _entries(text: str, version: int) -> list[Entry]:
    entries: list[Entry] = []
    keys, has_format = _KEYS_IN[version], False
    running: Text | None = None
    lines = text.splitlines()
    check_limit("Lines in a lesson", len(lines), MAX_LINES, "Split it in two.")
    for number, line in enumerate(map(str.strip, lines), 1):
        named = _KEY.match(line)
        is_format = named and named[1].lower() == "format"
        if is_format and has_format and version > 1:
            raise InputError(f"Line {number}: There are two “format:” lines. {_as_prose('Format')}")
        has_format = has_format or bool(is_format)
        if line.startswith("//") or is_format:
            continue
        if heading := _HEADING.match(line):
            key, value = heading[1][:2], heading[2]
        elif choice := _CHOICE.match(line):
            key, value = "right choice" if choice[1].strip() else "choice", choice[2]
        elif named and named[1].lower() in keys:
            key, value = named[1].lower(), named[2]
        elif named and (near := get_close_matches(named[1].lower(), keys, 1, 0.8)):
            doubt = f"Is “{named[1]}:” meant to be “{near[0]}:”?"
            raise InputError(f"Line {number}: {doubt} {_as_prose(named[1])}")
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
