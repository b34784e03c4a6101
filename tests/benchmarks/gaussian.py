"""Ledoit-Wolf against scikit-learn's, and a training curve against bare LAPACK, on one thread."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from sklearn.covariance import LedoitWolf

VARIABLES = 2000
ROWS = 4000
ROUNDS = 3


def run(program: str, folder: Path) -> dict[str, float]:
    output = subprocess.check_output([program, folder, str(VARIABLES)], text=True)
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def main(program: str) -> None:
    random = np.random.default_rng(1)
    variances = np.geomspace(0.1, 10, VARIABLES)
    basis, _ = np.linalg.qr(random.normal(size=(VARIABLES, VARIABLES)))
    train, test = random.normal(size=(2, ROWS, VARIABLES)) @ (basis * np.sqrt(variances)).T
    rounds = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.T.tofile(folder / "train")
        test.T.tofile(folder / "test")
        ((basis / variances) @ basis.T).tofile(folder / "truth")
        for _ in range(ROUNDS):
            start = time.process_time()
            expected = LedoitWolf().fit(train).precision_
            rounds.append({"peer": time.process_time() - start, **run(program, folder)})
        difference = np.abs(np.fromfile(folder / "precision") - expected.ravel()).max()
    if not difference < 1e-8:
        sys.exit(f"the two precisions differ by {difference}")

    best = {key: min(figures[key] for figures in rounds) for key in rounds[0]}
    print(f"N = {VARIABLES}, M = {ROWS}, the fastest of {ROUNDS} rounds")
    print(
        f"Ledoit-Wolf with its precision: {best['ledoit_wolf']:.2f} s, scikit-learn "
        f"{best['peer']:.2f} s: {best['peer'] / best['ledoit_wolf']:.1f} times faster "
        f"(largest difference {difference:.0e})"
    )
    print(
        f"200-point curve: {best['curve']:.2f} s, dsyrk and dsyevd {best['bare']:.2f} s: "
        f"{best['curve'] / best['bare']:.2f} times as long (target: 1.25); the bare products "
        f"of its two metrics alone make that {1 + best['products'] / best['bare']:.2f}"
    )
    print(
        f"stein_risk on that curve: {best['stein']:.3f} s, {best['stein'] / best['curve']:.1%} "
        f"more; it stops at t = {best['stein_time']:.3g}, the best being {best['best_time']:.3g}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
