"""Where one beat of a lesson gives away the answer to another."""

from collections.abc import Iterable, Iterator

import msgspec
import networkx as nx

from maxent_core.errors import InputError

from ..common.scene.scene import Scene
from .facts import Facts
from .lesson import QUOTE, Beat, Lesson, at_line


def problem_of(scene: Scene) -> bytes:
    """What is drawn, whatever its nodes' names and order, and their places unless they are cities.

    A few drawings that differ, such as by the order of a table's entries, count as one.
    """
    if scene.drawn != "drawing" or scene.drawing.file:
        return msgspec.json.encode(scene.drawing.file or getattr(scene, scene.drawn))
    graph = nx.Graph()
    for index, node in enumerate(scene.drawing.nodes):
        place = (node.x, node.y) if scene.mode == "cities" else ()
        graph.add_node(index, label=_label("node", [node.weight, node.fixed, *place, *node.scores]))
    for edge in scene.drawing.edges:
        entries = sorted(x for x in edge.table if x is not None)
        graph.add_node(edge, label=_label(edge.kind, [edge.weight, edge.target, *entries]))
        graph.add_edges_from((edge, end) for end in edge.nodes)
    shape = nx.weisfeiler_lehman_graph_hash(graph, node_attr="label")
    return f"{scene.drawing.meaning} {shape}".encode()


def _label(kind: str, numbers: Iterable[float | None]) -> str:
    """1 and 1.0 read alike, and so do 0 and −0."""
    return f"{kind} {[x if x is None else x + 0.0 for x in numbers]}"


def check_questions(lesson: Lesson) -> None:
    """Refuse a question that prints its own answer, or that of another on its scene."""
    questions = [x for beat in lesson.beats if beat.question for x in beat.every_variant()]
    asked: dict[Scene, dict[str, Beat]] = {}
    for beat in questions:
        assert beat.question
        asked.setdefault(beat.scene.unwatched(), {})[beat.question.source] = beat
    for beat in questions:
        for source, other in asked[beat.scene.unwatched()].items():
            if beat.question and beat.question.kind == "iterates" and source in other.hidden:
                raise InputError(
                    f"Line {beat.line}: A table of iterates gives its scene's numbers, and one is "
                    f"the answer to “{other.title}”. Give this beat a scene of its own."
                )
            # The right one of a question's own choices has to read as its answer does.
            for part in beat["prose"], beat["ask"], *(() if other is beat else beat.choices):
                with at_line(part.line):
                    quotes = QUOTE.findall(part.text)
                    is_told = any(_holds(x, source, Facts(beat.scene)) for x, _ in quotes)
                if is_told:
                    raise InputError(
                        f"Line {part.line}: This quotes the answer to “{other.title}”, “{source}”."
                    )


def _holds(quoted: str, source: str, facts: Facts) -> bool:
    """Whether one fact is, or is a list that has, the other, from whichever end they count."""
    if quoted.partition("[")[0] != source.partition("[")[0]:
        return False
    return f"{facts.counted_forward(source)}[".startswith(f"{facts.counted_forward(quoted)}[")


def shown_solved(lesson: Lesson) -> Iterator[str]:
    """A remark for each figure that has the drawing of a question."""

    def problems(beat: Beat) -> set[tuple[str, bytes]]:
        return {(each.scene.page, problem_of(each.scene)) for each in beat.every_variant()}

    questions = [beat for beat in lesson.beats if beat.question and beat.question.needs_solving]
    solved = [(beat, problems(beat)) for beat in lesson.beats if questions and beat.has_figure]
    for beat in questions:
        asked = problems(beat)
        for other in (other for other, shown in solved if shown & asked):
            yield (
                f"Line {beat.line}: “{other.title}” shows this question's drawing solved, so "
                "students may read the answer there."
            )
