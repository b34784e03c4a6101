"""Times the graphical lasso beside scikit-learn's and, if Rscript has it, glassoFast.

The peers run at their defaults. ebmlab's objective must be at least as good as theirs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.covariance import graphical_lasso
from threadpoolctl import threadpool_limits

Matrix = NDArray[np.float64]
# How many times faster than each peer ebmlab must be, at its default tolerance.
TARGETS = {"scikit-learn": 4.0, "glassoFast": 2.0}
R_PROGRAM = """
a <- commandArgs(TRUE); n <- as.integer(a[5])
s <- matrix(readBin(a[1], "double", n * n), n)
rho <- matrix(as.numeric(a[3]), n, n); diag(rho) <- 0
seconds <- Inf
for (run in 1:as.integer(a[4])) {
    used <- system.time(fit <- glassoFast::glassoFast(s, rho))
    seconds <- min(seconds, used[[1]] + used[[2]])
}
writeBin(as.vector(fit$wi), a[2]); cat(seconds)
"""


def network_correlations(count: int, width: int) -> Matrix:
    """Of rows from a law in which 1% of the pairs are edges."""
    shape = (width, width)
    random = np.random.default_rng(1)
    sizes = random.uniform(0.3, 0.6, shape) * random.choice([-1, 1], shape)
    upper = np.triu(sizes * (random.random(shape) < 0.01), 1)
    precision = upper + upper.T
    precision += (0.3 - np.linalg.eigvalsh(precision)[0]) * np.eye(width)
    rows = random.standard_normal((count, width)) @ np.linalg.inv(np.linalg.cholesky(precision))
    return np.asarray(np.corrcoef(rows.T))


def ancestry_correlations(count: int, width: int) -> Matrix:
    """Each variable is noise plus shares of two earlier ones, which gives it about six edges."""
    random = np.random.default_rng(1)
    columns = random.standard_normal((width, count))
    for i in range(2, width):
        shares = random.uniform(0.2, 0.4, 2) * random.choice([-1, 1], 2)
        columns[i] += shares @ columns[random.choice(i, 2, replace=False)]
    return np.asarray(np.corrcoef(columns))


def objective(precision: Matrix, covariance: Matrix, penalty: float) -> float:
    off_diagonal = np.abs(precision).sum() - np.trace(precision)
    fit = np.sum(precision * covariance) - np.linalg.slogdet(precision)[1]
    return float(fit + penalty * off_diagonal)


def run(
    command: list[str], covariance: Matrix, penalty: float, runs: int, last: str
) -> tuple[float, float]:
    """The least seconds and the objective of a program that reads and writes raw matrices."""
    with tempfile.TemporaryDirectory() as folder:
        given, fitted = Path(folder) / "covariance", Path(folder) / "precision"
        covariance.tofile(given)
        seconds = subprocess.check_output(
            [*command, str(given), str(fitted), str(penalty), str(runs), last],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        precision = np.fromfile(fitted).reshape(covariance.shape)
        return float(seconds), objective(precision, covariance, penalty)


def has_glasso_fast() -> bool:
    probe = ["Rscript", "-e", "library(glassoFast)"]
    return (
        shutil.which("Rscript") is not None
        and subprocess.run(probe, capture_output=True, check=False).returncode == 0
    )


def compare(program: str, covariance: Matrix, penalty: float) -> bool:
    width = len(covariance)
    is_small = width <= 1000
    runs = 9 if is_small else 1
    results = {}
    if is_small:
        start = time.process_time()
        precision = graphical_lasso(covariance, penalty)[1]
        seconds = time.process_time() - start
        results["scikit-learn"] = seconds, objective(precision, covariance, penalty)
    if has_glasso_fast():
        peer = ["Rscript", "-e", R_PROGRAM]
        results["glassoFast"] = run(peer, covariance, penalty, runs, str(width))
    else:
        print("glassoFast is left out: no Rscript on the path has that package")
    results["ebmlab"] = ours = run([program], covariance, penalty, runs, "1e-7")
    results["ebmlab, tolerance 1e-4"] = run([program], covariance, penalty, runs, "1e-4")
    print(f"{width} variables, lambda {penalty}: objective {ours[1]:.6f}")
    passed = True
    for name, (seconds, value) in results.items():
        print(
            f"  {name:24} {seconds:7.3f} s, {seconds / ours[0]:6.2f} times the default's, "
            f"objective {value - ours[1]:+.1e}"
            + (f" (target: {TARGETS[name]} times)" if name in TARGETS else "")
        )
        if name in TARGETS:
            passed &= seconds >= TARGETS[name] * ours[0] and ours[1] <= value + 1e-9
    return passed


def main() -> int:
    with threadpool_limits(1):
        covariance = network_correlations(1000, 500)
        passed = [compare(sys.argv[1], covariance, penalty) for penalty in (0.1, 0.05)]
        passed.append(compare(sys.argv[1], ancestry_correlations(1000, 5000), 0.1))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
