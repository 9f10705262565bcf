from pages.common.runtime.formats import presets
from pages.common.runtime.workspace import Workspace
from pages.common.widgets.session import Session


def test_kept_work_that_is_sent_twice_does_not_undo_what_was_done_in_between():
    visitor, kept, later = Session(), Workspace().packed(), presets("paths")["One edge"]
    visitor.restore(kept)
    visitor.workspace.open("paths", later)
    visitor.restore(kept)
    assert visitor.workspace.scene("paths") == later != Workspace().scene("paths")
