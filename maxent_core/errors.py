"""How bad input is refused."""


class InputError(ValueError):
    """The input cannot be used. The message names the cause."""


def check_limit(what: str, amount: float, limit: float, instead: str) -> None:
    """Refuse an `amount` of `what` above `limit`, saying what to do `instead`."""
    if amount > limit:
        raise InputError(f"{what}: {amount:,} is above the limit of {limit:,}. {instead}")


def quoted(text: str) -> str:
    """Part of the input, short enough for a message."""
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"
