"""A few words on what a workspace holds, by which a visitor knows their kept work."""

from .workspace import LESSON, Workspace

_COUNTED = {"graph": ("node", "nodes"), "cities": ("city", "cities")}


def contents_of(workspace: Workspace) -> str:
    parts = ["lessons"] if LESSON in workspace.memory else []
    for shelf, sheet in workspace.sheets.items():
        if shelf == LESSON:
            continue
        if sheet.drawing.file:
            parts.append(sheet.drawing.file.name)
        elif shelf in _COUNTED:
            count, (one, many) = len(sheet.drawing.nodes), _COUNTED[shelf]
            parts.append(f"a drawing of {count:,} {one if count == 1 else many}")
        else:
            parts.append(f"a {shelf}")
    return ", ".join(parts) or "settings"
