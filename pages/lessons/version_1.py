"""The built-in lessons' beats in version 1, whose links and kept work give a beat by number."""

_TITLES = {
    "curve": (
        "One edge, four corners",
        "Which corner wins?",
        "The way there",
        "Another algorithm",
        "Will any β do?",
        "Move the start",
        "A tie",
        "A cheaper entropy",
        "Close the gap",
    ),
    "counting": (
        "Targets as weights",
        "Is λ unique?",
        "Hunt the lion",
        "Does the area halve?",
        "Does g always fall?",
        "Toward a facet",
        "Equal targets",
        "From trees to matchings",
        "Count by optimizing",
    ),
    "applications": (
        "The subtour LP",
        "Fractions as marginals",
        "Odd cities",
        "The price of repair",
        "Against Christofides",
        "Scaling a matrix",
        "Capacity and permanent",
        "Gurvits' chain",
        "There and back",
    ),
    "challenges": (
        "Open an integrality gap",
        "Stall a schedule",
        "Two barriers, two ends",
        "Impossible marginals",
        "A small permanent",
    ),
}


def title_at(lesson: str, index: int) -> str | None:
    titles = _TITLES.get(lesson, ())
    return titles[index] if 0 <= index < len(titles) else None
