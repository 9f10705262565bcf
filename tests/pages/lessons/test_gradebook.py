"""`maxent-lab mark`, on folders as learning platforms export them."""

import csv
import io
import re
import zipfile

import pytest

from maxent_core import InputError
from pages.command.mark import main
from pages.lessons import marks
from pages.lessons.handed_in import Inbox
from tests.pages.lessons.homework import FILE, answers_file

LATER = "2027-01-01T10:30:00+00:00"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def sheet(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.fixture
def mark(tmp_path):
    def mark(files, *flags, lesson=("--lesson", str(FILE))):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        main([str(tmp_path), *lesson, "--out", str(tmp_path / "grades.csv"), *flags])
        return sheet(tmp_path / "grades.csv")

    return mark


def test_every_file_is_marked_or_reported(mark, tmp_path, capsys):
    inner = zipped({"a.json": answers_file("<b>x</b>", "s2", Pick={"choice": "A"})})
    rows = mark(
        {
            "Ann_1_assignsubmission_file/a.json": answers_file("Ann\0\n", "007"),
            "all.zip": zipped({"x/own.zip": inner, "__MACOSX/._a": "x", "essay.pdf": "%PDF-1"}),
            "b.json.txt": answers_file("=1+1", "s3", Warm={"text": "lots"}).encode("utf-16"),
            "cut.json": answers_file("Cy", "s4")[:-9],
            "cut.zip": inner[:-9],
            "empty.json": "",
        }
    )
    assert [list(row.values())[:-1] for row in rows] == [
        ["<b>x</b>", "s2", "2", "3", "0", "0", "5"],
        ["'=1+1", "s3", "", "3", "0.5", "0", "3.5"],
        ["Ann", "007", "2", "3", "0.5", "0", "5.5"],
    ]
    assert list(rows[0])[:3] == ["Student", "ID", "Warm [2]"]
    assert "“Warm” is not marked" in rows[1]["Notes"]
    said, unreadable = (
        capsys.readouterr(),
        ["all.zip/essay.pdf", "cut.json", "cut.zip", "empty.json"],
    )
    assert "7 files: 3 students, 4 unreadable" in said.out
    assert all(f"{name} is not readable" in said.err for name in unreadable)
    assert len({row["file"] for row in sheet(tmp_path / "grades-details.csv")}) == 7


def test_the_latest_answer_counts_and_a_borrowed_id_costs_its_owner_nothing(mark):
    rows = mark(
        {
            "1.json": answers_file("Lee, Änn", " S1", LATER, Warm={"text": "0"}, Table=None),
            "2.json": answers_file("Ann Lee", "s1"),
            "3.json": answers_file("Bo Lee", "s1", LATER, Warm=None, Table=None),
            "4.json": answers_file("Bo Lee", "s2"),
            "5.json": answers_file("", ""),
            "6.json": answers_file("", ""),
        }
    )
    assert [(row["Student"], row["ID"], row["Total"]) for row in rows] == [
        ("5.json", "no ID", "5.5"),
        ("6.json", "no ID", "5.5"),
        ("Bo Lee", "s1", "0.5"),
        ("Bo Lee", "s2", "5.5"),
        ("Lee, Änn", "S1", "3.5"),
    ]
    assert "Duplicate ID, also given by Bo Lee" in rows[4]["Notes"]
    assert "2 files, oldest first, with points (2.json: 5.5, 1.json: 0.5)" in rows[4]["Notes"]
    assert "Duplicate name, also with s1" in rows[3]["Notes"]


def test_questions_that_are_not_marked_for_one_cause_share_a_note(mark):
    other_numbers = re.sub(r"(Warm|Table)\\n", r"\g<0>1", answers_file("Ann", "1"))
    (row,) = mark({"a.json": other_numbers})
    assert row["Notes"].startswith("“Warm”, “Table” are not marked. Answered for other numbers")


def test_canvas_gets_its_columns_and_no_id_that_it_would_take_for_its_own(mark):
    possible, row = mark({"a.json": answers_file("Ann", "123")}, "--for", "canvas")
    assert list(row)[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert list(row.values()) == ["Ann", "", "123", "123", "", "2", "3", "0.5", "0", "5.5"]
    assert (possible["Student"], possible["Week 1: Total"]) == ("Points Possible", "9.5")
    # Or it would overwrite another week's assignment of the same name.
    assert all(heading.startswith("Week 1: ") for heading in list(row)[5:])


def test_a_version_1_file_earns_points_for_its_challenges(mark, answers_text):
    (row,) = mark({"old.json": answers_text}, lesson=())
    assert (row["Student"], row["Total"], row["A small permanent [1]"]) == ("Student 1", "2", "1")


def test_only_its_own_untouched_files_are_overwritten(mark, tmp_path):
    out = tmp_path / "grades.csv"
    out.write_text("mine")
    with pytest.raises(InputError, match=r"grades\.csv is not from this command"):
        mark({"a.json": answers_file("Ann", "1")})
    assert out.read_text() == "mine"
    out.unlink()
    mark({})
    assert len(mark({"b.json": answers_file("Bo", "2")})) == 2
    assert len({row["file"] for row in sheet(tmp_path / "grades-details.csv")}) == 2
    out.write_bytes(edited := out.read_bytes().replace(b"5.5", b"6", 1))
    with pytest.raises(InputError, match=r"grades\.csv was edited"):
        mark({})
    assert out.read_bytes() == edited


def test_its_list_of_files_is_never_written_through_a_link(mark, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    (tmp_path / ".grades.csv.sha256").symlink_to(notes)
    with pytest.raises(InputError, match="Nothing was written"):
        mark({"a.json": answers_file("Ann", "1")})
    assert notes.read_text() == "mine"


def test_a_class_solves_each_variant_once(mark, monkeypatch):
    solved, right_answer = [], marks.right_answer
    monkeypatch.setattr(marks, "right_answer", lambda b: solved.append(b.key) or right_answer(b))
    rows = mark({"all.zip": zipped({f"{k}": answers_file(f"N{k}", f"{k}") for k in range(200)})})
    assert [row["Total"] for row in rows] == ["5.5"] * 200
    assert len(solved) == len(set(solved)) == 7


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(InputError, match="Bytes of answers"):
        Inbox(100, 10_000).add_upload("a.zip", zipped({"a": " " * 20_000}))


def test_other_weeks_answers_are_mentioned_once_and_a_renamed_beat_for_each_student(mark, capsys):
    earlier = '"lessons": {"Week 0": {"Q": {"choice": "A"}}, '
    files = {f"{k}.json": answers_file(k, k).replace('"lessons": {', earlier) for k in "abc"}
    files["c.json"] = files["c.json"].replace('"Pick"', '"Choose"')
    notes = [row["Notes"] for row in mark(files)]
    assert notes[:2] == ["", ""]
    assert "“Week 1: Choose”" in notes[2]
    assert capsys.readouterr().err.count("“Week 0”") == 1


def test_a_title_changed_since_gives_nobody_a_zero(mark, tmp_path):
    answers = answers_file("Ann", "s1", Pick=None)
    with pytest.raises(InputError, match="No file answers “Week 1”"):
        mark({"a.json": answers.replace("Week 1", "week 1")})
    assert not (tmp_path / "grades.csv").exists()
    (row,) = mark({"a.json": answers.replace("Warm", "Hot")})
    assert (row["Warm [2]"], row["Table [3]"]) == ("", "3") and "Week 1: Hot" in row["Notes"]


def test_a_gradebook_is_not_named_as_a_workbook(tmp_path):
    with pytest.raises(InputError, match=r"Call it .*g\.csv"):
        main([str(tmp_path), "--out", str(tmp_path / "g.xlsx")])
