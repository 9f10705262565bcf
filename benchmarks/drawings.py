"""Seeded drawings for every page, none of them a preset, and edits to them."""

import numpy as np
from msgspec.structs import replace

from pages.common.display.view import PAGES
from pages.common.scene.drawing import Drawing, Edge, Node
from pages.common.scene.graphs import generate

DRAWN_PAGES = [page for page in PAGES if page != "images"]


def drawing_for(page: str, size: int, rng: np.random.Generator) -> Drawing:
    """A connected graph of `size` nodes, that many cities, or a matrix with that many lines."""
    if page == "tours":
        places = rng.random((size, 2)).round(3).tolist()
        return Drawing(tuple(Node(str(i + 1), x, y) for i, (x, y) in enumerate(places)))
    if page == "scaling":
        drawing = generate("bipartite", (size + 1) // 2)
        edges = (Edge(edge.nodes, round(rng.uniform(0.1, 5), 1)) for edge in drawing.edges)
        return replace(drawing, edges=tuple(edges))
    return generate("random", size, int(rng.integers(10**9)))


def edited(drawing: Drawing, rng: np.random.Generator) -> Drawing:
    """One node moved and one weight changed, so that no cache has the answer."""
    nodes, edges = list(drawing.nodes), list(drawing.edges)
    i = int(rng.integers(len(nodes)))
    nodes[i] = replace(nodes[i], y=round(rng.random(), 3))
    if edges:
        j = int(rng.integers(len(edges)))
        edges[j] = replace(edges[j], weight=round(edges[j].weight * rng.uniform(0.5, 1.5), 2))
    return replace(drawing, nodes=tuple(nodes), edges=tuple(edges))
