"""Subsets and targets as people type them. An element's name may stand in quotes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from maxent_core.errors import InputError, quoted
from maxent_core.numerals import is_number, parse_number

COMMENT = "# "

_CLOSING = {"{": "}", "[": "]", "(": ")"}
_QUOTED = r"""(?:"(?:[^"\n]|"")+"|'[^'\n]+'|“[^”\n]+”|‘[^’\n]+’)"""
_BARE = r"[^\s,;∅{}\[\]()]+"
_ELEMENT = re.compile(rf"{_QUOTED}(?!{_BARE})|{_BARE}")
_SET_TOKEN = re.compile(rf"set\(\)|{_ELEMENT.pattern}|[;\n∅{{}}\[\]()]")
_CALL = re.compile(r"\w[\[(]")
_TARGET = re.compile(
    rf"\s*+({_QUOTED}|[^:=]*[^:=\s])\s*+[:=]\s*+([^\s:=;]+?(?: %)?)(?:\s*;|,?\s+|,(?!\d)|$)"
)

Group = list["str | Group"]


def parse_sets(text: str) -> list[list[str]]:
    """One set a line, or each in brackets of any kind, with or without brackets around them all."""
    for line in text.splitlines():
        if _CALL.search(re.sub(rf"{_QUOTED}|set\(\)", " ", line)):
            raise InputError(
                f"In {quoted(line.strip())} a bracket follows a name. Leave a space between them, "
                "or put a name that has brackets in quotes."
            )
    sets: list[list[str]] = []
    line_items: Group = []
    for item in [*_nested(text), "\n"]:
        if item not in ("\n", ";"):
            line_items.append(item)
        elif line_items:
            sets += _sets_in(line_items)
            line_items = []
    return sets


def _nested(text: str) -> Group:
    """The tokens, with a list for each pair of brackets. Only the outermost has line ends."""
    groups: list[Group] = [[]]
    opened: list[str] = []
    for token in _SET_TOKEN.findall(text):
        if token in _CLOSING:
            if len(opened) == 2:
                raise InputError("The brackets are three deep. A set holds elements, not sets.")
            opened.append(token)
            groups.append([])
        elif token in _CLOSING.values():
            if not opened or _CLOSING[opened.pop()] != token:
                raise InputError(f"A “{token}” in the subsets closes no bracket of its kind.")
            closed = groups.pop()
            groups[-1].append(closed)
        elif token in ("∅", "set()"):
            groups[-1].append([])
        elif token == ";" and opened and not any(isinstance(x, list) for x in groups[-1]):
            raise InputError("A “;” stands inside a set. Part its elements with commas or spaces.")
        elif not opened or token not in ("\n", ";"):
            groups[-1].append(token)
    if opened:
        raise InputError(f"A “{opened[-1]}” in the subsets is never closed.")
    return groups[0]


def _sets_in(group: Group) -> list[list[str]]:
    names = [_unquoted(item) for item in group if isinstance(item, str)]
    if len(names) == len(group):
        return [names]
    if names:
        raise InputError(
            f"{quoted(' '.join(names))} stands outside the sets beside it. Put every set of a line "
            "in one pair of braces."
        )
    return [member for item in group if isinstance(item, list) for member in _sets_in(item)]


def sets_text(sets: Sequence[Sequence[str]]) -> str:
    return "\n".join(" ".join(map(as_element, member)) or "{}" for member in sets)


def elements_in(text: str) -> list[str]:
    """The names in typed subsets, even if their brackets are wrong."""
    return list(dict.fromkeys(map(_unquoted, _ELEMENT.findall(text))))


def renamed_sets(text: str, names: Mapping[str, str]) -> str:
    def renamed(token: re.Match[str]) -> str:
        name = names.get(_unquoted(token[0]))
        return token[0] if name is None else as_element(name)

    return _ELEMENT.sub(renamed, text)


def parse_targets(text: str) -> dict[str, float]:
    """By element, in the order typed."""
    found: dict[str, float] = {}
    for line in text.splitlines():
        for label, written in _targets_in(line):
            value = parse_number(written, f"The target {quoted(line.strip())}")
            if found.setdefault(label, value) != value:
                raise InputError(f"{quoted(label)} has two different targets. Remove one.")
    return found


def _targets_in(line: str) -> list[tuple[str, str]]:
    """Each element's name, and its number as it was typed."""
    line = line.strip()
    if line.startswith(COMMENT) or line in ("", "{", "}", "{}"):
        return []
    line = line[1:-1] if line[0] + line[-1] == "{}" else line
    pairs, at = [], 0
    while match := _TARGET.match(line, at):
        pairs.append((match[1], match[2]))
        at = match.end()
    if line[at:].strip() or not all(is_number(value) for _, value in pairs):
        parted = re.fullmatch(r"(.+)[:=](.*)", line) or re.fullmatch(r"(.*\S)\s+(\S+)", line)
        if not parted:
            raise InputError(f"Cannot read the target {quoted(line)}. Write it like “a: 0.4”.")
        pairs = [(parted[1].strip(), parted[2])]
    return [(_unquoted(label), value) for label, value in pairs]


def _lines(text: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each line with its targets, of which an unreadable line has none."""
    for line in text.splitlines():
        pairs = []
        with suppress(InputError):
            pairs = _targets_in(line)
        yield line, pairs


def targeted_in(text: str) -> list[str]:
    """The elements that have a target, even if another line cannot be read."""
    return list(dict.fromkeys(label for _, pairs in _lines(text) for label, _ in pairs))


def renamed_targets(text: str, names: Mapping[str, str | None]) -> str:
    """An element whose new name is None loses its target. Other lines stay as they were typed."""
    lines = []
    for line, pairs in _lines(text):
        if any(label in names for label, _ in pairs):
            renamed = [(names.get(label, label), value) for label, value in pairs]
            lines += [target_line(label, value) for label, value in renamed if label is not None]
        else:
            lines.append(line)
    return "\n".join(lines) if names else text


def target_line(label: str, value: float | str) -> str:
    plain = re.fullmatch(r"""[^\s#{"'“‘:=]([^:=]*[^\s:=])?""", label)
    return f"{label if plain else _in_quotes(label)}: {str(value).strip()}"


def as_element(name: str) -> str:
    return name if re.fullmatch(_BARE, name) and name[0] not in "\"'“‘" else _in_quotes(name)


def _in_quotes(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, token) else token
