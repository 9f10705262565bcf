"""`maxent-lab publish`, from a cold start: how long it takes, and what it writes."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEAD = ["Site", "Time", "Files", "Size", "Shared scripts and styles", "A figure: median, largest"]


def _row(name: str, sources: list[str], out: Path) -> str:
    started = time.perf_counter()
    command = [sys.executable, "-m", "pages.command", "publish", *sources, "--out", str(out)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    every, shared, figures = (
        [path.stat().st_size for path in out.glob(pattern)]
        for pattern in ("**/*.*", "lab/*", "data/figure-*")
    )
    cells = [name, f"{seconds:.1f} s", str(len(every))]
    cells += [f"{sum(sizes) / 1e6:.1f} MB" for sizes in (every, shared)]
    sizes = (statistics.median(figures), max(figures)) if figures else ()
    return f"| {' | '.join([*cells, ', '.join(f'{x / 1e3:.0f} kB' for x in sizes) or '–'])} |"


def rows() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        own = Path(shutil.copy(ROOT / "assets/lessons/curve-problems.md", folder))
        own.write_text(own.read_text("utf-8").replace("# ", "# My ", 1), "utf-8")
        sites = {"One lecture": ["curve"], "A file of six problems in 12 variants": [str(own)]}
        for count, (name, sources) in enumerate((sites | {"Everything built in": []}).items()):
            yield _row(name, sources, Path(folder) / str(count))
