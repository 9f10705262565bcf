"""What the names in a beat's `show`, `hide`, `omit` and `press` stand for on its page."""

import html
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from ..common.display.former import FormerNames
from ..common.display.specs import Annotation, Shape, Trace
from ..common.display.view import view_of

Played = dict[str, Any]  # a Show as the player reads it

COLOURS = ("blue", "orange", "green", "purple", "red", "grey", "black")  # only in format 1
_CAPTIONS = "<captions>"  # the words written into a figure, whatever they are about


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

    def __or__(self, other: "Parts") -> "Parts":
        return Parts(*(a | b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def has(self, trace: Trace) -> bool:
        is_label = "labels" in self.entries and trace.get("mode") == "text"
        return is_label or role_of(trace) in self.roles or entry_of(trace) in self.entries

    def has_decoration(self, item: Shape | Annotation) -> bool:
        """Only one with a role can be hidden. The others are a figure's furniture."""
        is_label = "text" in item and bool(self.entries & {"labels", _CAPTIONS})
        return "name" in item and (is_label or item["name"] in self.roles)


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

    def unforeseen(self, shown: Iterable[str] = ()) -> Parts:
        """What the author cannot have seen, and so cannot have hidden, bar the panels `shown`."""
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
        return bool(self.panels(name)) or name in self.former.renamed

    def panels(self, name: str) -> list[str]:
        successors = [now for now in self.successors(name) or () if now in self.show["panels"]]
        return successors or (super().panels(name) if name in self.former.panels else [])

    def button(self, name: str) -> str | None:
        actions = map(super().button, [name, *(self.successors(name) or ())])
        return next(filter(None, actions), None)

    def parts(self, names: Iterable[str]) -> Parts:
        found = Parts()
        for name in names:
            successors = set(self.successors(name) or ())
            found.texts |= {name, *successors}
            found.panels |= set(self.panels(name))
            if name in COLOURS:
                found.roles |= set(self.former.colours.get(name, ()))
            elif not self.panels(name):
                found.roles |= successors
                found.entries.add(name)
        return found

    def unforeseen(self, shown: Iterable[str] = ()) -> Parts:
        old_roles = {role for roles in self.former.colours.values() for role in roles}
        new_panels = self.show["panels"].keys() - {*self.former.panels, *shown}
        return Parts(new_panels, set(self.roles) - old_roles, {_CAPTIONS})


def names_for(page: str, show: Played, version: int) -> Names:
    former = view_of(page).former_names  # A page that is newer than format 1 has none.
    return FormatOneNames(show, former) if former and version == 1 else Names(show)
