"""Cheapest perfect matchings of a complete graph, by Edmonds' primal-dual method.

A rounding needs one exact matching for each sampled tree. On a dense matrix each step of the
method is one array operation, which is what makes a thousand matchings affordable.
"""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats

Edge = tuple[int, int]

OUTER, INNER = 1.0, -1.0


@dataclass(eq=False, slots=True)
class _Blossom:
    """One node, or an odd cycle of blossoms in which `edges[i]` joins child i to the next.

    `matched` and `up` (toward the root of the search tree) are edges that start inside it.
    """

    nodes: list[int]
    children: list["_Blossom"] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    matched: Edge | None = None
    up: Edge | None = None
    dual: float = 0.0


def cheapest_matching(costs: Floats) -> list[Edge]:
    """The perfect matching of least cost, for a symmetric matrix of even size."""
    search = _Search(costs)
    for node in range(len(costs)):
        if not search.top[node].matched:
            search.augment_from(search.top[node])
    while search.cycles:
        search.expand(search.cycles[-1])
    return [edge for node in search.top if (edge := node.matched) and edge[0] < edge[1]]


class _Search:
    """A matching of tight edges, with the duals that prove it cheapest.

    A node's potential is the sum of the duals of the blossoms around it.
    """

    def __init__(self, costs: Floats) -> None:
        size = len(costs)
        self.costs = costs + np.diag(np.full(size, np.inf))
        self.top = [_Blossom([node]) for node in range(size)]
        self.sides = np.zeros(size)
        self.cycles: list[_Blossom] = []  # The outermost blossoms that are not single nodes.
        self.apart = self.costs.copy()  # The costs, but infinite within a blossom.
        self.potentials = self.costs.min(axis=1, initial=np.inf) / 2
        for u, blossom in enumerate(self.top):  # A greedy start matches most nodes.
            if not blossom.matched:
                slack = self.costs[u] - self.potentials
                v = int(slack.argmin())
                self.potentials[u] = slack[v]
                if not self.top[v].matched:
                    blossom.matched, self.top[v].matched = (u, v), (v, u)

    def augment_from(self, root: _Blossom) -> None:
        """Grow an alternating tree from an unmatched `root` until it meets another."""
        self.sides[:] = 0
        self._place(root, OUTER, None)
        while True:
            step, u, v = self._next_tight_edge()
            spent = None
            for blossom in self.cycles:
                if blossom.dual < step and self.sides[blossom.nodes[0]] == INNER:
                    step, spent = blossom.dual, blossom
            self.potentials += step * self.sides
            for blossom in self.cycles:
                blossom.dual += step * self.sides[blossom.nodes[0]]
            if spent:
                self._expand_inner(spent)
            elif self.sides[v] == OUTER:
                self._shrink(u, v)
            elif matched := self.top[v].matched:
                self._place(self.top[v], INNER, (v, u))
                self._place(self.top[matched[1]], OUTER, _reverse(matched))
            else:
                edges = [(u, v), *(edge for _, edge in self._path_to_root(u)[1::2])]
                for edge in edges:
                    self.top[edge[0]].matched, self.top[edge[1]].matched = edge, _reverse(edge)
                return

    def _next_tight_edge(self) -> tuple[float, int, int]:
        """How far the duals can move before an edge from an outer node u to some v is tight."""
        outer = (self.sides == OUTER).nonzero()[0]
        steps = self.apart[outer] - self.potentials - self.potentials[outer, None]
        steps /= 1 + (self.sides == OUTER)
        steps[:, self.sides == INNER] = np.inf
        row, v = divmod(int(steps.argmin()), len(self.top))
        return steps[row, v], int(outer[row]), v

    def _place(self, blossom: _Blossom, side: float, up: Edge | None) -> None:
        blossom.up = up
        for node in blossom.nodes:
            self.sides[node] = side

    def _path_to_root(self, node: int) -> list[tuple[_Blossom, Edge]]:
        """The blossoms from `node` to just below the root, each with its edge upward."""
        path = []
        while up := self.top[node].up:
            path.append((self.top[node], up))
            node = up[1]
        return path

    def _shrink(self, u: int, v: int) -> None:
        """Make one outer blossom of the odd cycle that the edge uv closes."""
        down, back = self._path_to_root(u), self._path_to_root(v)
        while down and back and down[-1] == back[-1]:
            down.pop(), back.pop()
        base = self.top[(down or back)[-1][1][1]]
        down.reverse()
        children = [base, *(child for child, _ in down + back)]
        edges = [*(_reverse(up) for _, up in down), (u, v), *(up for _, up in back)]
        nodes = [node for child in children for node in child.nodes]
        blossom = _Blossom(nodes, children, edges, base.matched)
        self.cycles = [other for other in self.cycles if other not in children]
        self._surface(blossom)
        self._place(blossom, OUTER, base.up)

    def _surface(self, blossom: _Blossom) -> None:
        """Record that no other blossom holds this one."""
        for node in blossom.nodes:
            self.top[node] = blossom
        if blossom.children:
            self.cycles.append(blossom)
            self.apart[np.array(blossom.nodes)[:, None], blossom.nodes] = np.inf

    def expand(self, blossom: _Blossom) -> tuple[list[_Blossom], list[Edge]]:
        """Match a blossom's children. Return its cycle, from the child that is matched outward."""
        self.cycles.remove(blossom)
        self.apart[blossom.nodes] = self.costs[blossom.nodes]
        for child in blossom.children:
            self._surface(child)
        assert blossom.matched
        base = blossom.children.index(self.top[blossom.matched[0]])
        children = blossom.children[base:] + blossom.children[:base]
        edges = blossom.edges[base:] + blossom.edges[:base]
        children[0].matched = blossom.matched
        for i in range(1, len(children), 2):
            children[i].matched, children[i + 1].matched = edges[i], _reverse(edges[i])
        return children, edges

    def _expand_inner(self, blossom: _Blossom) -> None:
        """Replace an inner blossom in the tree by the even way round its cycle."""
        children, edges = self.expand(blossom)
        self.sides[blossom.nodes] = 0
        assert blossom.up
        entry = children.index(self.top[blossom.up[0]])
        if entry % 2:
            children = children[:1] + children[:0:-1]
            edges = [_reverse(edge) for edge in reversed(edges)]
            entry = len(children) - entry
        for i, up in enumerate([*edges[:entry], blossom.up]):
            self._place(children[i], OUTER if i % 2 else INNER, up)


def _reverse(edge: Edge) -> Edge:
    return edge[1], edge[0]
