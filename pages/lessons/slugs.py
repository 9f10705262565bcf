"""Titles as they stand in an address."""

import re
from collections.abc import Iterable


def slug(title: str) -> str:
    """Its Latin words and digits, or, with no Latin letter, its words in any script."""
    word = "[a-z0-9]+" if re.search("[a-z]", title.lower()) else r"[^\W_]+"
    return "-".join(re.findall(word, title.lower()))


def slugs(titles: Iterable[str]) -> list[str]:
    """One for each title. A repeat is numbered."""
    found: list[str] = []
    for title in titles:
        name, count = slug(title) or "untitled", 1
        while (numbered := f"{name}-{count}" if count > 1 else name) in found:
            count += 1
        found.append(numbered)
    return found
