"""Tables of allowed states as constraints: what they rule out, and an assignment that fits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from ...arrays import Booleans, Floats, Integers
from ...errors import InputError
from ..model import Model
from ..states import Domain, Scope, Shape, at, digits

MAX_CHECKS = 300_000

# From the domains of a table's variables to those that shrink, or None if no state is left.
_Narrow = Callable[[tuple[Domain, ...]], list[tuple[int, Domain]] | None]


class Impossible(InputError):
    """It is proved that the model allows no assignment, so no other method will find one."""

    reason = "The zero entries and the evidence forbid every assignment"

    def __init__(self, message: str = f"{reason}.") -> None:
        super().__init__(message)


def possible_states(model: Model) -> list[Domain]:
    """Each variable's states, without those that arc consistency rules out."""
    network = _Network(model.sizes, model.allowed)
    if not network.propagate(range(len(model.sizes))):
        raise Impossible
    return network.domains


def satisfy(
    sizes: Sequence[int], allowed: Mapping[Scope, Booleans], beliefs: Floats
) -> Integers | None:
    """An assignment that every table allows, by backtracking from the firmest beliefs.

    If the tables are on pairs of binary variables and can be satisfied, no choice that survives
    propagation is ever undone (this is 2-SAT). Otherwise it gives up at the first dead end
    after MAX_CHECKS checks of a table.
    """
    network = _Network(sizes, allowed)
    if not network.propagate(range(len(sizes))):
        return None
    order = np.argsort(-beliefs.max(axis=1), kind="stable").tolist()
    rankings = np.argsort(-beliefs, axis=1, kind="stable").tolist()
    choices, place = [], 0
    while place < len(order):
        if sum(domain := network.domains[variable := order[place]]) == 1:
            place += 1
            continue
        state = next(s for s in rankings[variable] if s < len(domain) and domain[s])
        others = tuple([possible and s != state for s, possible in enumerate(domain)])
        choices.append((place, len(network.history), others))
        consistent = network.narrow(variable, tuple([s == state for s in range(len(domain))]))
        while not consistent:
            place, known, others = choices.pop()
            network.undo(known)
            consistent = network.narrow(order[place], others)
            if not consistent and (not choices or network.checks > MAX_CHECKS):
                return None
    return np.array([domain.index(True) for domain in network.domains])


class _Network:
    """The variables' domains under some tables, with a history from which to undo changes."""

    def __init__(self, sizes: Sequence[int], allowed: Mapping[Scope, Booleans]) -> None:
        self.domains: list[Domain] = [(True,) * size for size in sizes]
        self.checks = 0
        self.history: list[tuple[int, Domain]] = []
        self.touching: list[list[tuple[Scope, _Narrow]]] = [[] for _ in sizes]
        narrower = cache(_narrower)  # Most models repeat a few tables.
        for scope, table in allowed.items():
            if 0 in (entries := table.tobytes()):
                constraint = scope, narrower(at(sizes, scope), entries)
                for variable in scope:
                    self.touching[variable].append(constraint)

    def narrow(self, variable: int, domain: Domain) -> bool:
        self.history.append((variable, self.domains[variable]))
        self.domains[variable] = domain
        return self.propagate([variable])

    def propagate(self, changed: Iterable[int]) -> bool:
        """Drop the states that some table no longer supports. False if a variable has none left."""
        domains, pending = self.domains, dict.fromkeys(changed)
        while pending:
            constraints = self.touching[pending.popitem()[0]]
            self.checks += len(constraints)
            for scope, narrow in constraints:
                if (changes := narrow(at(domains, scope))) is None:
                    return False
                for axis, domain in changes:
                    self.history.append((variable := scope[axis], domains[variable]))
                    domains[variable], pending[variable] = domain, None
        return True

    def undo(self, length: int) -> None:
        while len(self.history) > length:
            variable, domain = self.history.pop()
            self.domains[variable] = domain


def _narrower(shape: Shape, table: bytes) -> _Narrow:
    states = digits(shape)[:, np.frombuffer(table, bool)]

    @cache
    def narrow(domains: tuple[Domain, ...]) -> list[tuple[int, Domain]] | None:
        fits = np.all([np.array(d)[row] for d, row in zip(domains, states, strict=True)], axis=0)
        if not fits.any():
            return None
        left = [np.bincount(row, fits, size) > 0 for row, size in zip(states, shape, strict=True)]
        return [(j, tuple(d.tolist())) for j, d in enumerate(left) if d.sum() < sum(domains[j])]

    return narrow
