"""`make bench`: run the benchmarks, or those named, and rewrite their tables in the docs."""

import importlib
import re
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

DOCS = Path(__file__).parents[1] / "docs" / "benchmarks.md"
AGAINST_PEERS = ["Job", "Peer", "Ours", "Peer's", "Ratio", "Target", "Answers"]


def main() -> None:
    names = sys.argv[1:] or re.findall(r"<!-- (\w+) -->", DOCS.read_text(encoding="utf-8"))
    for name in names:
        benchmark = importlib.import_module(f"benchmarks.{name}")
        head = getattr(benchmark, "HEAD", AGAINST_PEERS)
        lines = [f"| {' | '.join(head)} |", "|---" * len(head) + "|"]
        with threadpool_limits(1):
            for row in benchmark.rows():
                print(row, flush=True)
                lines.append(str(row))
        if not lines[2:]:  # It was skipped, so its table stays.
            continue
        before, mark, after = DOCS.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
        table = "".join(f"{line}\n" for line in lines)
        DOCS.write_text(before + mark + table + re.sub(r"\A(\|.*\n)*", "", after), encoding="utf-8")


if __name__ == "__main__":
    main()
