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
N = 500
M = 1000
TARGET = 4.0
R_PROGRAM = """
a <- commandArgs(TRUE); n <- as.integer(a[4])
s <- matrix(readBin(a[1], "double", n * n), n)
rho <- matrix(as.numeric(a[3]), n, n); diag(rho) <- 0
seconds <- Inf
for (run in 1:3) {
    used <- system.time(fit <- glassoFast::glassoFast(s, rho))
    seconds <- min(seconds, used[[1]] + used[[2]])
}
writeBin(as.vector(fit$wi), a[2]); cat(seconds)
"""


def sample_correlations() -> Matrix:
    """Of M rows from a law in which 1% of the pairs are edges."""
    random = np.random.default_rng(1)
    sizes = random.uniform(0.3, 0.6, (N, N)) * random.choice([-1, 1], (N, N))
    upper = np.triu(sizes * (random.random((N, N)) < 0.01), 1)
    precision = upper + upper.T
    precision += (0.3 - np.linalg.eigvalsh(precision)[0]) * np.eye(N)
    rows = random.standard_normal((M, N)) @ np.linalg.inv(np.linalg.cholesky(precision))
    return np.asarray(np.corrcoef(rows.T))


def objective(precision: Matrix, covariance: Matrix, penalty: float) -> float:
    off_diagonal = np.abs(precision).sum() - np.trace(precision)
    fit = np.sum(precision * covariance) - np.linalg.slogdet(precision)[1]
    return float(fit + penalty * off_diagonal)


def run(command: list[str], covariance: Matrix, penalty: float, last: str) -> tuple[float, float]:
    """The seconds and the objective of a program that reads and writes raw matrices."""
    with tempfile.TemporaryDirectory() as folder:
        given, fitted = Path(folder) / "covariance", Path(folder) / "precision"
        covariance.tofile(given)
        seconds = subprocess.check_output(
            [*command, str(given), str(fitted), str(penalty), last],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        return float(seconds), objective(np.fromfile(fitted).reshape(N, N), covariance, penalty)


def has_glasso_fast() -> bool:
    probe = ["Rscript", "-e", "library(glassoFast)"]
    return (
        shutil.which("Rscript") is not None
        and subprocess.run(probe, capture_output=True, check=False).returncode == 0
    )


def compare(program: str, covariance: Matrix, penalty: float) -> bool:
    start = time.process_time()
    precision = graphical_lasso(covariance, penalty)[1]
    peer = time.process_time() - start, objective(precision, covariance, penalty)
    results = {"scikit-learn": peer}
    if has_glasso_fast():
        results["glassoFast"] = run(["Rscript", "-e", R_PROGRAM], covariance, penalty, str(N))
    else:
        print("glassoFast is left out: no Rscript on the path has that package")
    results["ebmlab, tolerance 1e-4"] = run([program], covariance, penalty, "1e-4")
    results["ebmlab, default 1e-7"] = ours = run([program], covariance, penalty, "1e-7")
    print(f"lambda {penalty}: objective {ours[1]:.6f} (target: {TARGET} times scikit-learn)")
    for name, (seconds, value) in results.items():
        print(
            f"  {name:24} {seconds:7.3f} s, {seconds / ours[0]:6.2f} times the default's, "
            f"objective {value - ours[1]:+.1e}"
        )
    return peer[0] >= TARGET * ours[0] and ours[1] <= peer[1] + 1e-9


def main() -> int:
    with threadpool_limits(1):
        covariance = sample_correlations()
        passed = [compare(sys.argv[1], covariance, penalty) for penalty in (0.1, 0.05)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
