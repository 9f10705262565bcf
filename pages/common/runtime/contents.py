"""A few words on what a workspace holds, by which a visitor knows their kept work."""

from .workspace import LESSON, Workspace

_COUNTED = {"graph": ("node", "nodes"), "cities": ("city", "cities")}


def contents_of(workspace: Workspace) -> str:
    parts = ["lessons"] if LESSON in workspace.memory else []
    for draft_name, draft in workspace.drafts.items():
        if draft_name == LESSON:
            continue
        if draft.drawing.file:
            parts.append(draft.drawing.file.name)
        elif draft_name in _COUNTED:
            count, (one, many) = len(draft.drawing.nodes), _COUNTED[draft_name]
            parts.append(f"a drawing of {count:,} {one if count == 1 else many}")
        else:
            parts.append(f"a {draft_name}")
    return ", ".join(parts) or "settings"
