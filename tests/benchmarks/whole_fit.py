"""The default fit from start to report, beside scikit-learn and the size of its data.

whole_fit.py PROGRAM [CASE...], where a case is one of CASES. It fails if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.covariance import GraphicalLassoCV, LedoitWolf

Matrix = NDArray[np.float64]


@dataclass
class Cost:
    processor: float
    wall: float
    megabytes: float


def chains(count: int, width: int, factors: int = 0) -> Matrix:
    """Chains of ten variables, in which neighbours correlate by 0.65, plus common signals."""
    random = np.random.default_rng(1)
    rows = random.standard_normal((count, width))
    for j in range(1, width):
        if j % 10 != 0:
            rows[:, j] = 0.65 * rows[:, j - 1] + 0.76 * rows[:, j]
    signals = random.standard_normal((count, factors)) @ random.standard_normal((factors, width))
    return np.asarray(rows + 0.4 * signals)


def network(count: int, width: int) -> Matrix:
    """Rows of a law in which each variable has about four edges."""
    random = np.random.default_rng(1)
    shape = (width, width)
    sizes = random.uniform(0.3, 0.6, shape) * random.choice([-1, 1], shape)
    upper = np.triu(sizes * (random.random(shape) < 4 / width), 1)
    precision = upper + upper.T
    precision += (0.3 - np.linalg.eigvalsh(precision)[0]) * np.eye(width)
    root = np.linalg.inv(np.linalg.cholesky(precision))
    return np.asarray(random.standard_normal((count, width)) @ root)


class Bench:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.out = folder / "out"
        self.misses = 0

    def fit(self, rows: Matrix, threads: int = 1, runs: int = 1) -> Cost:
        """The quickest of some runs, from a CSV file of six digits."""
        table, usage = self.folder / "rows.csv", self.folder / "usage"
        names = ",".join(f"x{j}" for j in range(rows.shape[1]))
        np.savetxt(table, rows, fmt="%.6g", delimiter=",", header=names, comments="")
        # A child of this process would count this one's memory as its own.
        timed = ["/usr/bin/time", "-o", str(usage), "-f", "%U %S %e %M", self.program, "fit"]
        command = [*timed, str(table), "-o", str(self.out), "--force", f"--threads={threads}"]
        costs = []
        for _ in range(runs):
            subprocess.run(command, check=True, capture_output=True)
            user, system, wall, kibibytes = map(float, usage.read_text().split())
            costs.append(Cost(user + system, wall, kibibytes * 1024 / 1e6))
        return min(costs, key=lambda cost: cost.processor)

    def chosen(self) -> str:
        choices = pd.read_csv(self.out / "selection.csv").query("stage == 'best' and chosen")
        return str(choices["estimator"].iloc[0])

    def found_in_chains(self) -> str:
        found = pd.read_csv(self.out / "edges.csv").query("q_value <= 0.1")
        first, second = (found[f"variable_{k}"].str[1:].astype(int) for k in (1, 2))
        false = ((second != first + 1) | (second % 10 == 0)).sum()
        return f"{self.chosen()} chosen, {len(found)} edges found, {false} of them outside chains"

    def hold(self, what: str, value: float, low: float = 0, high: float = np.inf) -> None:
        is_met = low <= value <= high
        self.misses += not is_met
        target = f"at least {low:g}" if low else f"at most {high:g}"
        print(f"  {what}: {value:.4g} ({target}{'' if is_met else '; MISSED'})", flush=True)


def peer_seconds(estimator: LedoitWolf | GraphicalLassoCV, rows: Matrix) -> float:
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        estimator.fit(rows)
    return time.process_time() - start


def small(bench: Bench) -> None:
    rows = network(500, 200)
    ours, peer = bench.fit(rows, runs=5), peer_seconds(GraphicalLassoCV(), rows)
    print(f"500 x 200: {ours.processor:.2f} s, GraphicalLassoCV {peer:.1f} s")
    bench.hold("times faster", peer / ours.processor, low=20)


def tall(bench: Bench) -> None:
    rows = chains(200_000, 100)
    ours = bench.fit(rows)
    print(f"200,000 x 100: {ours.processor:.1f} s, {ours.megabytes:.0f} MB")
    bench.hold("memory over the data's", ours.megabytes * 1e6 / rows.nbytes, high=3)


def wide(bench: Bench) -> None:
    peer = peer_seconds(LedoitWolf(), chains(80, 4000, 5))
    for factors in (0, 5):
        ours = bench.fit(chains(80, 4000, factors))
        print(f"80 x 4000, {factors} factors: {ours.processor:.1f} s, LedoitWolf {peer:.1f} s")
        print(f"  {bench.found_in_chains()}")
        bench.hold("times faster", peer / ours.processor, low=1)
        bench.hold("MB", ours.megabytes, high=500)


def genes(bench: Bench) -> None:
    for factors in (0, 5):
        tenth = bench.fit(chains(100, 2000, factors), threads=2)
        ours = bench.fit(chains(100, 20_000, factors), threads=2)
        print(f"100 x 20,000, {factors} factors, two threads: {ours.processor:.0f} processor s")
        print(f"  {bench.found_in_chains()}")
        bench.hold("seconds", ours.wall, high=300)
        bench.hold("MB", ours.megabytes, high=2000)
        bench.hold("memory over that of 100 x 2000", ours.megabytes / tenth.megabytes, high=12)


def sparse(bench: Bench) -> None:
    ours = bench.fit(chains(500, 5000))
    print(f"500 x 5000: {ours.processor:.0f} s, {ours.megabytes:.0f} MB")
    print(f"  {bench.found_in_chains()}")
    bench.hold("the graphical lasso is chosen", bench.chosen() == "graphical_lasso", low=1)


CASES: dict[str, Callable[[Bench], None]] = {
    case.__name__: case for case in (small, tall, wide, genes, sparse)
}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(sys.argv[1], Path(folder))
        for name in sys.argv[2:] or CASES:
            CASES[name](bench)
    return bench.misses


if __name__ == "__main__":
    sys.exit(main())
