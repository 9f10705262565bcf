"""What holds on every page: for its examples, for awkward names, and for random edits."""

import csv
import io
import random

import pytest
from msgspec import inspect
from msgspec.structs import replace

from maxent_core import InputError
from pages.common.display.view import PAGES, view_of
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import exported, show_of
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.graphs import generate
from pages.common.scene.scene import Action, settings_of
from tests.pages.checks import check_show, played, run_code

AWKWARD_NAMES = ["<b>x</b>", "=1+1", "$a$", "'); print(1)", '"""\\', "%{x} 東京"]
TEXTS = [
    "",
    "1",
    "1/k",
    "2^k",
    "0",
    "-1",
    "k!",
    "1e308*k",
    "a b; b c",
    "a: 0.5",
    "1, 0.5, 0.7",
    "(((",
]
NUMBERS = [0.0, 1.0, -1.0, 0.5, 2.0, 0.3, 1e-9, 40.0, -700.0, 1e8, 1e300]


def renamed(scene):
    names = dict(enumerate(AWKWARD_NAMES))
    nodes = [
        replace(node, name=names.get(i, node.name)) for i, node in enumerate(scene.drawing.nodes)
    ]
    return scene.replace(drawing=replace(scene.drawing, nodes=tuple(nodes)))


def strings(value):
    """The text that Plotly would read tags in."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "meta"]
    if isinstance(value, list):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("page", PAGES)
def test_the_first_example_is_solved_with_a_formula_and_exports(page):
    scene = next(iter(presets(page).values()))
    show = show_of(scene)
    assert check_show(scene)["sentence"]
    assert show.panels and show.formula and show.table and show.code


@pytest.mark.parametrize("page", [page for page in PAGES if page != "images"])  # It has no names.
def test_names_stay_text_in_figures_csv_and_python(page):
    for example in list(presets(page).values())[:3]:
        scene = renamed(example)
        for panel in played(scene)["panels"].values():
            assert not [
                text for text in strings([panel["data"], panel["layout"]]) if "<b>x" in text
            ]
        show = show_of(scene)
        assert not any(name in show.formula for name in AWKWARD_NAMES[:4])
        cells = [cell for row in csv.reader(io.StringIO(exported(show).csv)) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")]
        if show.code:
            assert "mx" in run_code(scene)


def random_edit(drawing, rng):
    nodes, edges = list(drawing.nodes), list(drawing.edges)
    kind = rng.choice(["node", "edge", "edge", "number", "number", "cut", "remove", "fresh"])
    if kind == "fresh" or drawing.file or len(nodes) > 9:
        shape = rng.choice(["path", "cycle", "complete", "random", "bipartite", "grid"])
        size = rng.randint(1, 3 if shape in ("grid", "bipartite") else 5)
        meaning = rng.choice(["weights", "weights", "ising", "maxcut"])
        return generate(shape, size, rng.randrange(99), rng.random() < 0.7, meaning)
    if kind == "node" or len(nodes) < 2:
        nodes.append(
            Node(f"v{rng.randrange(10**6)}", rng.random(), rng.random(), rng.choice(NUMBERS[:6]))
        )
    elif kind == "edge" or not edges:
        ends = tuple(
            rng.sample(range(len(nodes)), 3 if len(nodes) > 2 and rng.random() < 0.1 else 2)
        )
        edges = [edge for edge in edges if set(edge.nodes) != set(ends)] + [Edge(ends, 1.0)]
    elif kind == "number":
        i = rng.randrange(len(edges))
        edges[i] = replace(edges[i], **{rng.choice(["weight", "target"]): rng.choice(NUMBERS)})
    elif kind == "cut":
        edges.pop(rng.randrange(len(edges)))
    else:
        nodes.pop()
        edges = [edge for edge in edges if len(nodes) not in edge.nodes]
    return Drawing(tuple(nodes), tuple(edges), drawing.meaning)


def random_pixels(rng):
    width, height = rng.randint(2, 12), rng.randint(2, 12)
    return tuple("".join(rng.choices("048c", k=width)) for _ in range(height))


def random_setting(scene, rng):
    name, setting = rng.choice(list(settings_of(type(scene)).items()))
    kind, now = setting.type, getattr(scene, name)
    if isinstance(kind, inspect.LiteralType):
        return {name: rng.choice(kind.values)}
    if isinstance(kind, inspect.BoolType):
        return {name: not now}
    if isinstance(kind, inspect.IntType):
        return {
            name: rng.choice([kind.ge or 0, rng.randint(kind.ge or 0, min(kind.le, 2 * now + 2))])
        }
    if isinstance(kind, inspect.FloatType):
        return {name: rng.choice([kind.ge or 0.0, kind.le or 1.0, rng.choice(NUMBERS)])}
    return {name: rng.choice(TEXTS)} if isinstance(kind, inspect.StrType) else {}


def random_action(scene, rng):
    show, view = show_of(scene), view_of(scene.page)
    handles = [handle for panel in show.panels.values() for handle in panel.handles]
    actions = [Action(name, rng.randrange(show.steps)) for name in show.offers]
    for handle in handles:
        point = handle.point["$each"][-1] if isinstance(handle.point, dict) else handle.point
        actions.append(Action(handle.name, show.steps - 1, tuple(rng.gauss(x, 0.4) for x in point)))
    chosen = [
        tuple(i for i in range(len(items)) if rng.random() < 0.6)
        for items in (scene.drawing.nodes, scene.drawing.edges)
    ]
    actions += [Action(pick.name, 0, (), *chosen) for pick in view.picks]
    return view.act(scene, rng.choice(actions)) if actions else scene


def wander(page, seed, moves):
    """Scenes along a random walk through a page's edits, settings and actions."""
    rng = random.Random(f"{page} {seed}")
    scene = rng.choice([s for s in presets(page).values() if len(s.drawing.nodes) <= 30])
    if page == "images":
        scene = scene.replace(pixels=random_pixels(rng))
    for _ in range(moves):
        try:
            roll = rng.random()
            if roll < 0.45 and page == "images":
                scene = scene.replace(pixels=random_pixels(rng))
            elif roll < 0.45:
                scene = scene.replace(drawing=random_edit(scene.drawing, rng))
            else:
                scene = (
                    scene.replace(**random_setting(scene, rng))
                    if roll < 0.85
                    else random_action(scene, rng)
                )
        except InputError:
            continue
        yield scene


@pytest.mark.parametrize("page", PAGES)
def test_random_edits_and_settings_give_a_picture_or_a_hint(page):
    pictures = 0
    for seed in range(6):
        for scene in wander(page, seed, 8):
            pictures += bool(check_show(scene, validate=False)["panels"])
    assert pictures >= 10
