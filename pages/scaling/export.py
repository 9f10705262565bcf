"""A matrix's results as facts for lessons, as tables, and as Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from maxent_core.arrays import Floats
from maxent_core.scaling.gurvits import PermanentBounds

from ..common.models.graphs import assignment
from .compute import Proof, Runs
from .text import Names

_PREAMBLE = """from decimal import Decimal

import numpy as np

import maxent_core as mx


def from_log(log):  # A float could overflow.
    return f"{Decimal(log).exp():.6g}"


"""
_IN_PYTHON = {
    "capacity": "bounds.log_capacity",
    "permanent": "log_permanent",
    "lower bound": "bounds.log_van_der_waerden",
    "sparse bound": "bounds.log_sparse",
    "Schrijver": "bounds.log_schrijver",
}
UNMATCHED_CODE = """try:
    mx.scale_matrix(matrix)
except mx.NoMatchingError as error:
    print(error)
"""
MARGINALS_CODE = """scaling = mx.scale_matrix(matrix)
rows, columns = np.nonzero(matrix)
family = mx.PerfectMatchings([(f"r{i}", f"c{j}") for i, j in zip(rows, columns)])
marginals = np.zeros_like(scaling.scaled)
marginals[rows, columns] = family.marginals(np.log(np.array(matrix)[rows, columns]))
print("scaled matrix B:", scaling.scaled, "marginals P:", marginals, sep="\\n")
"""


class Later(Mapping[str, Any]):
    """Facts that are worked out only if a lesson asks for one."""

    def __init__(self, make: Callable[[], dict[str, Any]]) -> None:
        self._made = cache(make)

    def __getitem__(self, name: str) -> Any:
        return self._made()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made())

    def __len__(self) -> int:
        return len(self._made())


def matrix_code(entries: Floats) -> str:
    return f"{_PREAMBLE}{assignment('matrix', entries.tolist())}\n\n"


def descent_code(most_steps: int) -> str:
    return f"""scaling = mx.scale_matrix(matrix)
sinkhorn = mx.scale_matrix(matrix, "sinkhorn", max_steps={most_steps})
newton = mx.scale_matrix(matrix, "newton", max_steps={most_steps})

print("scaled matrix:", scaling.scaled, sep="\\n")
print("capacity:", from_log(scaling.log_capacity))
print("Sinkhorn's error:", sinkhorn.error, "Newton's error:", newton.error)
"""


def bounds_code(names: Iterable[str]) -> str:
    lines = ["bounds = mx.permanent_bounds(matrix)"]
    for name in names:
        if name == "permanent":
            lines.append("log_permanent = mx.log_permanent(matrix)")
        lines.append(f"print({name!r}, from_log({_IN_PYTHON[name]}))")
    return "\n".join(lines) + "\n"


def proof_code(sparse: bool) -> str:
    return f"""chain = mx.gurvits_chain(matrix)
for link in chain:
    factor = link.{"sparse_factor" if sparse else "factor"}
    print("q", link.variables, "capacity:", from_log(link.log_capacity), "next factor:", factor)
"""


def cells_table(names: Names, **matrices: Floats) -> dict[str, Any]:
    rows, columns = names
    return {
        "row": [name for name in rows for _ in columns],
        "column": columns * len(rows),
        **{name: values.ravel() for name, values in matrices.items()},
    }


def descent_table(runs: Runs, steps: int) -> dict[str, Any]:
    return {"step": range(steps)} | {
        f"{method.lower()}_{name}": [getattr(step, name) for step in run.steps]
        for method, run in runs.items()
        for name in ("value", "error")
    }


def proof_table(proof: Proof) -> dict[str, Any]:
    return {
        "variables": [link.variables for link in proof.chain],
        "log_capacity": proof.log_capacities,
        "ratio": [None, *proof.ratios],
        "factor": [None, *proof.factors],
    }


def descent_facts(runs: Runs) -> dict[str, Any]:
    return {
        f"{method.lower()}_{name}": value
        for method, run in runs.items()
        for name, value in (("steps", len(run.steps) - 1), ("error", run.error))
    }


def proof_facts(proof: Proof) -> dict[str, Any]:
    shares = np.exp(proof.log_capacities - proof.log_capacities[0])
    return {"chain_shares": shares, "ratios": proof.ratios, "factors": proof.factors}


def matrix_facts(
    entries: Floats, bounds: PermanentBounds, exact: float | None
) -> dict[str, object]:
    logs = {
        "capacity": bounds.log_capacity,
        "permanent": exact,
        "lower_bound": bounds.log_van_der_waerden,
        "sparse_bound": bounds.log_sparse,
        "schrijver_bound": bounds.log_schrijver,
    }
    with np.errstate(over="ignore"):
        plain = {name: None if log is None else float(np.exp(log)) for name, log in logs.items()}
        sums = np.append(entries.sum(axis=0), entries.sum(axis=1))
    return {
        **plain,
        **{f"log_{name}": log for name, log in logs.items()},
        "size": len(entries),
        "uniform_permanent": float(np.prod(np.arange(1, len(entries) + 1) / len(entries))),
        "line_sum_error": float(abs(sums - 1).max()),
    }
