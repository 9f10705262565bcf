"""What format 2 lessons and their answers rely on, beyond their own text.

A released record is only added to. To change what it holds, keep the old meaning for format 2, as
`examples_version_1.json` and each page's `version_1.py` do for format 1.
"""

import hashlib
import json

import pytest

from pages.common.display.view import PAGES
from pages.common.runtime.formats import first_example
from pages.lessons.course import PROBLEM_SETS
from pages.lessons.lesson import settings_in
from pages.lessons.names import Names
from tests.pages.checks import played, show_of
from tests.pages.lessons.constructions import FIXTURES, built_in

RECORD = FIXTURES / "relied_on_v2.json"


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def relied_on(name):
    """A page's examples and names, or the keys and choices of a problem set's variants."""
    if name in PROBLEM_SETS:
        return [
            f"{built_in(name).title}: {beat.title} "
            + digest([(x.key, [c.text for c in x.choices]) for x in beat.every_variant()])
            for beat in built_in(name).beats
        ]
    examples = json.loads((FIXTURES.parents[3] / f"pages/{name}/examples.json").read_bytes())
    scene = first_example(name)
    return [
        *(f"scene: {title} {digest(example)}" for title, example in examples.items()),
        *(f"set: {setting}" for setting in settings_in(scene)),
        *(f"hide: {part}" for part in Names(played(scene)).listed()),
        *(f"fact: {fact}" for fact in show_of(scene).facts),
    ]


@pytest.mark.parametrize("name", [*PAGES, *PROBLEM_SETS])
def test_it_is_all_still_there(name):
    assert set(json.loads(RECORD.read_bytes())[name]) - set(relied_on(name)) == set()


if __name__ == "__main__":
    rows = (
        f'"{x}": {json.dumps(relied_on(x), ensure_ascii=False)}' for x in (*PAGES, *PROBLEM_SETS)
    )
    RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
