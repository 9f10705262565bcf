"""Random edits, renames, undos and view changes never change a setting that they did not touch.

The editor's own modules run in Chromium against a real workspace. The test knows each node by its
height, which nothing here changes, and reads the settings as the solvers are given them.
"""

import json
import random
from contextlib import suppress
from itertools import product
from typing import get_args

import numpy as np
from msgspec.structs import replace

import maxent_core as mx
from maxent_core.numerals import parse_number
from pages.common.display.view import view_of
from pages.common.families.drawn import family_of
from pages.common.families.targets import typed_targets
from pages.common.models.drawn import model_of
from pages.common.models.space import axis_choices, choose_space
from pages.common.runtime.assets import scripts_folder
from pages.common.runtime.formats import presets
from pages.common.runtime.jobs import to_json
from pages.common.runtime.workspace import Workspace
from pages.common.scene.drawing import FRESH_WEIGHTS, Drawing, Edge, EdgeKind, Node
from pages.common.scene.edge_list import format_edge_list, parse_edge_list
from pages.common.scene.graphs import generate
from pages.common.scene.scene import LASTING, Action
from pages.common.scene.tables import edge_table, factors_of, node_table
from pages.relaxations.settings import blocks_of, trees_of
from tests.pages.common.models.drawings import KINDS

DRAWN = ("paths", "relaxations", "schedules")
LOAD = """async (data) => {
  const names = ["edits", "states", "draft"];
  const modules = await Promise.all(names.map((name) => import(`./${name}.js`)));
  const { Draft, ...edits } = Object.assign({}, ...modules);
  const draft = new Draft(`test-${Math.random()}`);
  window.receive = (text) => draft.receive(JSON.parse(text));
  window.perform = ([name, ...values]) => {
    if (name === "undo") draft.travel(draft.past, draft.future);
    else if (name === "redo") draft.travel(draft.future, draft.past);
    else if (name === "remove") draft.edit(edits.remove(draft.drawing, new Set(values)));
    else draft.edit(edits[name](draft.drawing, ...values, data));
    return JSON.stringify(draft.message());
  };
}"""
READ = """async (texts) => {
  const { readNumber } = await import("./edits.js");
  return texts.map((text) => { try { return readNumber(text); } catch { return null; } });
}"""
TABLES = """async (drawing) => {
  const { scoresOf, tableOf } = await import("./states.js");
  const { nodes, edges: [edge], meaning } = drawing;
  return [...nodes.map((node) => scoresOf(node, meaning)), tableOf(drawing, edge)];
}"""
EDITOR = {
    "mode": "weights",
    "lasting": LASTING,
    "fresh": FRESH_WEIGHTS,
    "limits": {
        "nodes": 99,
        "edges": 99,
        "ends": 9,
        "name": 99,
        "states": 8,
        "table": 999,
        "entries": 9999,
    },
}


def settings_of(workspace):
    """{(kind, what it was set on): value}, with each node given as its height."""
    drawing = workspace.scene("paths").drawing
    model, found = model_of(drawing), {}

    def seen(variables):
        return frozenset(drawing.nodes[v].y for v in variables)

    relaxations = workspace.scene("relaxations")
    blocks = blocks_of(relaxations, model)
    assert len(relaxations.blocks) == len(blocks)
    found |= {("block", seen(block)): weight for block, weight in blocks.items()}
    trees = trees_of(relaxations, model)[0]
    assert len(relaxations.trees) == len(trees)
    found |= {("tree", seen(edge)): 1 for tree in trees for edge in tree}
    for page in DRAWN:
        scene = workspace.scene(page)
        for axis in scene.axes:
            row = choose_space(drawing, model, None, [axis, axis]).axes[0]
            widest = max((model.features[k] for k in np.flatnonzero(row)), key=len)
            found[f"{page} axis {axis.kind}", seen(widest)] = 1
        if start := getattr(scene, "start", None):
            centre = np.array([0.5 ** len(feature) for feature in model.features])
            point = start.point(drawing, model, centre)
            mx.regularized_path(model, mx.exact_entropy(model), [1.0], point)  # It is inside.
            found |= {
                (f"{page} start", seen(feature)): round(value, 9)
                for feature, value in zip(model.features, point.tolist(), strict=True)
            }
    fitted = workspace.scene("distributions")
    typed = typed_targets(fitted, family_of(fitted))[: len(drawing.nodes)].tolist()
    found |= {("target", seen([v])): x for v, x in enumerate(typed) if not np.isnan(x)}
    others = {"moved": workspace.scene("schedules").moved, "family": fitted.family}
    return found | {(name, frozenset()): value for name, value in others.items()}


class Session:
    """One visitor's random work. Each move returns the kinds of setting that it touches."""

    def __init__(self, page, seed):
        self.page, self.random, self.workspace = page, random.Random(seed), Workspace()
        page.evaluate(LOAD, EDITOR)
        drawing = generate("cycle", 4, seed)
        nodes = tuple(replace(node, y=self.random.random()) for node in drawing.nodes)
        example = next(iter(presets("distributions").values()))
        scene = example.replace(drawing=replace(drawing, nodes=nodes), family="model")
        self.workspace.open("distributions", scene)
        self.change("schedules", view="twins")
        self.receive()

    @property
    def drawing(self):
        return self.workspace.scene("paths").drawing

    def receive(self):
        """Whether the editor was given something new, which is then a step to undo."""
        return self.page.evaluate("(text) => receive(text)", to_json(self.workspace.draft("paths")))

    def perform(self, *edit):
        message = self.page.evaluate("(edit) => perform(edit)", edit)
        self.workspace.edit(self.random.choice([*DRAWN, "distributions"]), json.loads(message))

    def change(self, page, **settings):
        self.workspace.change(page, self.workspace.scene(page).replace(**settings))

    def act(self, page, name, **details):
        with suppress(mx.InputError):  # such as a tree with a cycle
            scene = view_of(page).act(self.workspace.scene(page), Action(name, **details))
            self.workspace.change(page, scene)

    def some(self, items, count):
        return tuple(self.random.sample(range(len(items)), min(count, len(items))))

    def edit(self):
        drawing, rng = self.drawing, self.random
        (v,), ends = self.some(drawing.nodes, 1), self.some(drawing.nodes, rng.choice([2, 2, 3]))
        name = rng.choice([name for name in "abcdefgh" if name not in drawing.names])
        edits = [
            ("rename", f"n{v}", name),
            ("move", f"n{v}", [rng.random(), drawing.nodes[v].y]),
            ("setNumber", f"n{v}", 3, str(rng.uniform(-3, 3))),
            *(("remove", f"e{e}") for e in self.some(drawing.edges, 1)),
        ]
        if set(ends) not in [set(edge.nodes) for edge in drawing.edges]:
            edits += [("connect", ends)] * 3
        if len(drawing.nodes) > 3:
            edits.append(("remove", f"n{v}"))
        if len(drawing.nodes) < 6:
            edits.append(("addNode", [rng.random(), rng.random()]))
        self.perform(*rng.choice(edits))
        return ()

    def retype(self):
        lines = format_edge_list(self.drawing, "weights").splitlines()
        self.random.shuffle(lines)
        self.change("paths", drawing=parse_edge_list("\n".join(lines), self.drawing, "weights"))
        return ()

    def look(self):
        pick = self.random.choice
        picture, entropy = pick(["flat", "solid", "score"]), pick(["exact", "edgewise"])
        self.change("relaxations", picture=picture, entropy=entropy)
        self.change("schedules", view=pick(["twins", "race", "fan"]), entropy=entropy)
        self.workspace = Workspace.unpacked(self.workspace.packed())
        return ()

    def set(self):
        drawing, rng = self.drawing, self.random
        match rng.choice(["block", "tree", "target", "axes", "start"]):
            case "block":
                self.act("relaxations", "block", nodes=self.some(drawing.nodes, 3))
                return ("block",)
            case "tree" if drawing.edges:
                self.act("relaxations", "tree", edges=self.some(drawing.edges, 2))
                return ("tree",)
            case "target":
                nodes, value = self.some(drawing.nodes, 1), rng.randrange(1, 10) / 10
                self.act("distributions", "target", nodes=nodes, point=(value,))
                return ("target",)
            case "axes":
                page, axes = rng.choice(DRAWN), list(axis_choices(drawing, model_of(drawing)))
                self.change(page, axes=rng.sample(axes, rng.choice([2, 3])))
                return (f"{page} axis η", f"{page} axis y")
        page = rng.choice(DRAWN[1:])
        self.act(page, "start", point=(rng.random(), rng.random()))
        return (f"{page} start", *(["moved"] if page == "schedules" else []))


def features_of(drawing):
    return {frozenset(drawing.nodes[v].y for v in f) for f in model_of(drawing).features}


def expected_after(before, drawing):
    """Those of the settings `before` whose nodes, and edges where they need one, are left."""
    nodes, features = {node.y for node in drawing.nodes}, features_of(drawing)
    return {
        (kind, on): value
        for (kind, on), value in before.items()
        if on in features or not on or (kind == "block" and on <= nodes)
    }


def play(session, moves):
    """Returns the kinds of setting that went with something deleted."""
    past, future, lost = [], [], set()
    now = settings_of(session.workspace)
    for _ in range(moves):
        move = session.random.choice(
            ["edit"] * 6 + ["set"] * 4 + ["retype", "look", "undo", "redo"]
        )
        before, drawn = now, session.drawing
        if move in ("undo", "redo"):
            source, sink = (past, future) if move == "undo" else (future, past)
            if source:
                session.perform(move)
                session.receive()
                sink.append((drawn, before))
                now = settings_of(session.workspace)
                assert (session.drawing, now) == source.pop()
            continue
        touched = getattr(session, move)()
        if session.receive() or move == "edit":
            past, future = [*past, (drawn, before)], []
        now, expected = settings_of(session.workspace), expected_after(before, session.drawing)
        fresh = features_of(session.drawing) - features_of(drawn)
        for kind, on in now.keys() | expected.keys():
            if kind not in touched and not (kind.endswith("start") and on in fresh):
                assert now.get((kind, on)) == expected.get((kind, on)), (move, kind)
        lost |= {kind.split()[-1] for kind, _ in before.keys() - expected.keys()}
    return lost


def test_no_move_changes_a_setting_that_it_did_not_touch(visitor):
    visitor.page.goto(f"{visitor.url}/{scripts_folder()}editor/edits.js")
    lost = set().union(*(play(Session(visitor.page, seed), 60) for seed in range(8)))
    assert lost == {"block", "tree", "target", "η", "y", "start"}


def choose_state_edit(drawing, rng):
    v, e = rng.randrange(len(drawing.nodes)), rng.randrange(len(drawing.edges))
    node, edge, number = drawing.nodes[v], drawing.edges[e], rng.choice(["x", "1.5", "-2"])
    edits = [
        *[("setStates", f"n{v}", rng.randint(2, 4))] * 2,
        ("setFixed", f"n{v}", rng.choice([None, None, rng.randrange(node.states)])),
        ("setEntry", f"n{v}", rng.randrange(1, node.states), number),
        ("setKind", f"e{e}", "table"),
        ("setKind", f"e{e}", rng.choice(KINDS)),
    ]
    if edge.table:
        edits += [("setEntry", f"e{e}", rng.randrange(1, len(edge.table)), number)] * 2
    return rng.choice(edits)


def check_state_edit(edit, before, after):
    """Only the item edited changes, and a change of form alone changes no score."""
    name, item, value, *text = edit
    items = {
        f"{kind[0]}{i}": pair
        for kind in ("nodes", "edges")
        for i, pair in enumerate(zip(getattr(before, kind), getattr(after, kind), strict=True))
    }
    old, new = items.pop(item)
    if name == "setStates":
        assert new.states == value and new.fixed == (
            old.fixed if (old.fixed or 0) < value else None
        )
        items = {key: (a, b) for key, (a, b) in items.items() if not getattr(a, "table", ())}
    assert all(a == b for a, b in items.values())
    if name == "setEntry":
        scope = new.nodes if item[0] == "e" else (int(item[1:]),)
        expected = factors_of(before)[scope].ravel().copy()
        expected[value] = -np.inf if text == ["x"] else float(*text)
        assert factors_of(after)[scope].ravel().tolist() == expected.tolist()
    elif name == "setStates" or value == "table":
        for scope, table in factors_of(before).items():
            other = factors_of(after)[scope]
            shared = tuple(map(slice, np.minimum(table.shape, other.shape)))
            assert table[shared].tolist() == other[shared].tolist()
    else:
        assert value == (new.fixed if name == "setFixed" else new.kind)


def test_edits_of_states_keep_the_other_numbers_and_settings_and_can_be_undone(visitor):
    visitor.page.goto(f"{visitor.url}/{scripts_folder()}editor/edits.js")
    dropped = 0
    for seed in range(6):
        session, history = Session(visitor.page, seed), []
        rng, meaning = session.random, ["weights", "ising", "maxcut"][seed % 3]
        session.change("paths", drawing=replace(session.drawing, meaning=meaning))
        session.act("relaxations", "block", nodes=(0, 1, 2))
        session.act("relaxations", "start", point=(0.3, 0.8))
        session.receive()
        for _ in range(25):
            drawing = session.drawing
            axes = rng.sample(list(axis_choices(drawing, model_of(drawing))), 3)
            session.change("relaxations", axes=axes)
            before = session.workspace.scene("relaxations")
            history += [None] * session.receive() + [before]
            session.perform(*(edit := choose_state_edit(drawing, rng)))
            session.receive()
            after = session.workspace.scene("relaxations")
            check_state_edit(edit, drawing, after.drawing)
            assert (after.blocks, after.start) == (before.blocks, before.start)
            assert list(after.axes) == [a for a in axes if a in choices_of(after.drawing)]
            dropped += len(axes) - len(after.axes)
            for page in "paths", "distributions":
                mode, drawn = session.workspace.scene(page).mode, after.drawing
                assert parse_edge_list(format_edge_list(drawn, mode), drawn, mode) == drawn
        for scene in reversed(history):
            session.perform("undo")
            assert scene in (None, session.workspace.scene("relaxations"))
    assert dropped


def choices_of(drawing):
    return axis_choices(drawing, model_of(drawing))


def test_the_editor_reads_a_number_as_python_does_or_refuses_it(visitor):
    rng, pieces = random.Random(0), [*"0127.,-–+/%e x", "400"]
    common = ["–2", "- 2", "0,5", "1/3", "10%", "5e-1", "1.400"]
    texts = ["1,400", *("".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(3000))]
    visitor.page.goto(f"{visitor.url}/{scripts_folder()}editor/edits.js")
    values = visitor.page.evaluate(READ, common + texts)
    assert None not in values[: len(common)]
    for text, value in zip(common + texts, values, strict=True):
        assert value is None or value == parse_number(text), text


def test_the_editor_makes_the_tables_that_python_does(visitor):
    kinds = [kind for kind in get_args(EdgeKind) if kind != "table"]
    shapes = [(2, 2), (3, 2), (2, 4), (2, 2, 2), (3, 2, 3)]
    visitor.page.goto(f"{visitor.url}/{scripts_folder()}editor/edits.js")
    for meaning, kind, shape in product(FRESH_WEIGHTS, kinds, shapes):
        nodes = [
            Node(f"{i}", 0, 0, -0.5, scores=(1.0,) * k if k > 2 else ())
            for i, k in enumerate(shape)
        ]
        edge = Edge(tuple(range(len(shape))), 1.5, kind=kind)
        drawing = json.loads(to_json(Drawing(tuple(nodes), (edge,), meaning)))
        tables = [*(node_table(n, meaning) for n in nodes), edge_table(edge, shape, meaning)]
        expected = json.loads(to_json([table.ravel() for table in tables]))
        assert visitor.page.evaluate(TABLES, drawing) == expected, (meaning, kind, shape)
