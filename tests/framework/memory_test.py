"""Holds the memory estimate of `ebmlab fit` against its peak.

memory_test.py PROGRAM [--all]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

QUICK_SHAPES = [(100_000, 10), (60, 400)]
# Of real values only. The second has ten times the columns of the first.
WIDE_SHAPES = [(30, 1001), (30, 10_010)]
ALL_SHAPES = [(200_000, 10), (20_000, 100), (1500, 300), (100, 500), (50, 1100)]
TOLERANCE = 1.5


def write_chain(file: Path, rows: int, columns: int, is_binary: bool) -> None:
    """Each variable is correlated with the one before it."""
    generator = random.Random(1)
    with file.open("w") as out:
        print(*(f"x{i}" for i in range(columns)), sep=",", file=out)
        for _ in range(rows):
            noise = [generator.gauss(0, 1) for _ in range(columns + 1)]
            values = [noise[i + 1] + 0.4 * noise[i] for i in range(columns)]
            print(",".join(f"{v > 0:d}" if is_binary else f"{v:.4f}" for v in values), file=out)


def estimate_and_peak(program: str, file: Path) -> tuple[float, float]:
    """In MB."""
    out = file.with_suffix("")
    command = [program, "fit", str(file), "-o", str(out), "--threads", "2"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    estimate = json.loads((out / "run.json").read_text())["environment"]["memory_estimate_mb"]
    return float(estimate), usage.ru_maxrss * 1024 / 1e6


def main() -> int:
    misses = 0
    peaks = {}
    print("| values | rows | variables | estimate, MB | peak, MB | ratio |")
    shapes = ALL_SHAPES if "--all" in sys.argv else QUICK_SHAPES
    for kind, own_shapes in (("real", shapes + WIDE_SHAPES), ("binary", shapes)):
        for rows, columns in own_shapes:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder) / "rows.csv"
                write_chain(file, rows, columns, kind == "binary")
                estimate, peak = estimate_and_peak(sys.argv[1], file)
            peaks[rows, columns] = peak
            ratio = estimate / peak
            print(f"| {kind} | {rows:,} | {columns} | {estimate:.0f} | {peak:.0f} | {ratio:.2f} |")
            misses += not 1 / TOLERANCE <= ratio <= TOLERANCE
    return misses + (peaks[WIDE_SHAPES[1]] > 12 * peaks[WIDE_SHAPES[0]])


if __name__ == "__main__":
    sys.exit(main())
