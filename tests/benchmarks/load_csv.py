"""Loads 100 MB of CSV beside numpy.loadtxt, and checks how the cost grows with the rows."""

import io
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

RUNS = 3
COLUMNS = 100
TARGET = 1.3
# Ten times the rows may cost this much more, which leaves room for caches and noise.
GROWTH_LIMIT = 13.0


def write_table(path: Path, number_format: str, megabytes: int) -> None:
    block = io.BytesIO()
    rows = np.random.default_rng(1).standard_normal((1000, COLUMNS))
    np.savetxt(block, rows, fmt=number_format, delimiter=",")
    copies = megabytes // 10 * math.ceil(1e7 / block.tell())
    path.write_bytes(block.getvalue() * copies)


def ours(program: str, path: Path) -> list[float]:
    """Seconds, megabytes and the sum of all cells, from the fastest run."""
    lines = [subprocess.check_output([program, str(path)], text=True) for _ in range(RUNS)]
    return min([float(word) for word in line.split()] for line in lines)


def numpy_run(path: Path) -> tuple[float, float]:
    start = time.process_time()
    rows = np.loadtxt(path, delimiter=",")
    return time.process_time() - start, float(rows.sum())


def compare(program: str, path: Path, number_format: str) -> bool:
    write_table(path, number_format, 10)
    small_seconds, small_memory, _ = ours(program, path)
    write_table(path, number_format, 100)
    seconds, memory, total = ours(program, path)
    peer_seconds, peer_total = min(numpy_run(path) for _ in range(RUNS))
    print(
        f"{number_format}, {path.stat().st_size / 1e6:.0f} MB: ebmlab {seconds:.2f} s and "
        f"{memory:.0f} MB, numpy.loadtxt {peer_seconds:.2f} s: {peer_seconds / seconds:.2f} times "
        f"faster (target {TARGET}); ten times the rows take {seconds / small_seconds:.1f} times "
        f"the time and {memory / small_memory:.1f} times the memory"
    )
    return (
        math.isclose(total, peer_total, rel_tol=1e-9)
        and peer_seconds >= TARGET * seconds
        and max(seconds / small_seconds, memory / small_memory) <= GROWTH_LIMIT
    )


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        passed = [compare(sys.argv[1], path, each) for each in ("%.6f", "%.18e")]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
