"""Publishing overwrites and removes nothing that it did not write."""

import json

import pytest

from maxent_core.errors import InputError
from pages.command.folder import Folder
from pages.command.publish import MANIFEST
from pages.site.files import checksum

FIRST = {"data/a.js": b"a", "data/b.js": b"b", "index.html": b"first"}
SECOND = {"data/c.js": b"c", "index.html": b"second"}


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_a_second_site_replaces_the_first_and_leaves_all_else(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    Folder(tmp_path, MANIFEST).write(FIRST)
    (tmp_path / "data/b.js").write_bytes(b"edited")
    assert Folder(tmp_path, MANIFEST).write(SECOND) == [tmp_path / "data/b.js"]
    found = contents(tmp_path)
    assert list(json.loads(found.pop(MANIFEST))["files"]) == list(SECOND)
    assert found == SECOND | {"notes.txt": b"mine", "data/b.js": b"edited"}


@pytest.mark.parametrize(
    ("published", "name", "cause"),
    [
        (False, "index.html", "index.html is not from this command"),
        (True, "index.html", "index.html was edited"),
        (True, "data/c.js", "c.js is not from this command"),
        (False, "data", "data is in the way"),
        (False, "index.html/inner", "index.html is in the way"),
        (False, MANIFEST, "is not a list that this command wrote"),
    ],
)
def test_one_file_in_the_way_stops_all_writing(tmp_path, published, name, cause):
    if published:
        Folder(tmp_path, MANIFEST).write(FIRST)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        Folder(tmp_path, MANIFEST).write(SECOND)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("name", "target"), [("data", "."), ("index.html", "x"), (MANIFEST, "x")])
def test_nothing_is_written_through_a_link(tmp_path, name, target):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    site.mkdir(), elsewhere.mkdir()
    (site / name).symlink_to(elsewhere / target)
    with pytest.raises(InputError, match="Nothing was written"):
        Folder(site, MANIFEST).write(FIRST)
    assert contents(tmp_path) == {}


def test_a_manifest_cannot_name_files_outside_the_folder(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "thesis.tex"
    site.mkdir(), outside.write_bytes(b"years")
    (site / "up").symlink_to(tmp_path)
    names = ["../thesis.tex", str(outside), "up/thesis.tex", ""]
    listed = {"kind": "MaxEnt Lab files", "files": {name: [checksum(b"years")] for name in names}}
    (site / MANIFEST).write_text(json.dumps(listed))
    Folder(site, MANIFEST).write(FIRST)
    assert outside.read_bytes() == b"years"


def test_a_run_that_was_stopped_half_way_can_be_followed_by_any_other(tmp_path, monkeypatch):
    Folder(tmp_path, MANIFEST).write(FIRST)
    put = Folder._put

    def stopping(self, name, data):
        put(self, name, data)
        if name == "index.html":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "_put", stopping)
        Folder(tmp_path, MANIFEST).write(SECOND)
    Folder(tmp_path, MANIFEST).write({"index.html": b"third"})
    assert contents(tmp_path).keys() == {"index.html", MANIFEST}
