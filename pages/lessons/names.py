"""What the names in a beat's `show`, `hide`, `omit` and `press` stand for on its page."""

import html
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from ..common.display.former import FormerNames
from ..common.display.palette import SHADES
from ..common.display.specs import Trace
from ..common.display.view import view_of

Played = dict[str, Any]  # a Show as the player reads it

COLOURS = ("blue", "orange", "green", "purple", "red", "grey", "black")  # only in format 1
_HEX = dict(
    zip(COLOURS, ("path", "proximal", "target", "relaxed", "alert", "grey", "ink"), strict=True)
)


def role_of(trace: Trace) -> str:
    return trace.get("meta", {}).get("role", "")


def entry_of(trace: Trace) -> str:
    """Its name in the key."""
    return html.unescape(str(trace.get("name") or "")).lower()


def roles_in(panel: dict[str, Any]) -> list[str]:
    layout = panel["layout"]
    decorations = [*layout.get("shapes", ()), *layout.get("annotations", ())]
    roles = [*map(role_of, panel["data"]), *(item.get("name") for item in decorations)]
    return [role for role in roles if role]


@dataclass
class Parts:
    """Some of the things in a Show, all named in lower case."""

    panels: set[str] = field(default_factory=set)
    roles: set[str] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)  # of a key, and "labels"
    texts: set[str] = field(default_factory=set)  # a readout, "readouts", "sentence" or "titles"

    def has(self, trace: Trace) -> bool:
        if any(SHADES[_HEX[c]][0] in json.dumps(trace) for c in self.entries & _HEX.keys()):
            return True
        is_label = "labels" in self.entries and trace.get("mode") == "text"
        return is_label or role_of(trace) in self.roles or entry_of(trace) in self.entries


class Names:
    """Format 2's names: panels, roles, entries of a key, readouts and buttons, as they are now."""

    def __init__(self, show: Played) -> None:
        self.show = show
        self.roles = [role for panel in show["panels"].values() for role in roles_in(panel)]

    def listed(self) -> list[str]:
        """All that `hide` and `omit` can name."""
        return [*self._with(self.roles), "titles"]

    def _with(self, marks: Iterable[str]) -> list[str]:
        panels = self.show["panels"]
        keyed = [entry_of(t) for p in panels.values() for t in p["data"] if t.get("showlegend")]
        names = [*panels, *marks, *keyed, *self.show["readouts"], "labels", "sentence", "readouts"]
        return list(dict.fromkeys(name.lower() for name in names))

    def knows(self, name: str) -> bool:
        return name in self.listed()

    def knows_panel(self, name: str) -> bool:
        return name in self.show["panels"]

    def panels(self, name: str) -> list[str]:
        return [name] if name in self.show["panels"] else []

    def button(self, name: str) -> str | None:
        """The action of the button with this name or label."""
        offers = self.show["offers"].items()
        return next((action for action, label in offers if name in (action, label.lower())), None)

    def parts(self, names: Iterable[str]) -> Parts:
        """A name that is both a panel's and a mark's means the panel."""
        names = set(names)
        panels = names & self.show["panels"].keys()
        return Parts(panels, names - panels, names - panels, names)

    def unforeseen(self) -> Parts:
        """What the lesson's author cannot have seen, and so cannot have hidden."""
        return Parts()


class FormatOneNames(Names):
    """Format 1's names: those of its time, and colours in place of roles."""

    def __init__(self, show: Played, former: FormerNames) -> None:
        super().__init__(show)
        self.former = former

    def listed(self) -> list[str]:
        return self._with(COLOURS)

    def successors(self, name: str) -> list[str] | None:
        """What stands for a name today, or None if it has not changed."""
        found = [now for was, now in self.former.renamed.items() if fnmatchcase(name, was)]
        return [successor.lower() for now in found for successor in now] if found else None

    def knows(self, name: str) -> bool:
        return super().knows(name) or self.successors(name) is not None

    def knows_panel(self, name: str) -> bool:
        return super().knows_panel(name) or self.successors(name) is not None

    def panels(self, name: str) -> list[str]:
        successors = [now for now in self.successors(name) or () if now in self.show["panels"]]
        return successors or super().panels(name)

    def button(self, name: str) -> str | None:
        actions = map(super().button, [name, *(self.successors(name) or ())])
        return next(filter(None, actions), None)

    def parts(self, names: Iterable[str]) -> Parts:
        found = Parts()
        for name in names:
            successors = set(self.successors(name) or ())
            found.texts |= {name, *successors}
            found.panels |= set(self.panels(name))
            if name in COLOURS and self.former.panels:
                found.roles |= set(self.former.colours.get(name, ()))
            elif not self.panels(name):
                found.roles |= successors
                found.entries.add(name)
        return found

    def unforeseen(self) -> Parts:
        if not self.former.panels:
            return Parts()
        old_roles = {role for roles in self.former.colours.values() for role in roles}
        new_panels = self.show["panels"].keys() - set(self.former.panels)
        return Parts(new_panels, set(self.roles) - old_roles)


def names_for(page: str, show: Played, version: int) -> Names:
    if version > 1:
        return Names(show)
    return FormatOneNames(show, view_of(page).former_names or FormerNames(panels=(), colours={}))
