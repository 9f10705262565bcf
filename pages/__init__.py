"""MaxEnt Lab's pictures, for a notebook: `show`, `link` and `Player`.

>>> import maxent_core as mx
>>> import maxent_lab as lab
>>> model = mx.Model({("a",): 1.0, ("b",): 0.5, ("a", "b"): -2.0})
>>> lab.show(mx.proximal_path(model, mx.exact_entropy(model), [1, 1, 1])).steps
4

The rest is the app: one folder for each page, and `common` for what they share.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .notebook import Player, link, show

__all__ = ["Player", "link", "show"]


def __getattr__(name: str) -> Any:
    # The app and its workers import this package too, and need none of these.
    if name in __all__:
        return getattr(import_module(".notebook", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
