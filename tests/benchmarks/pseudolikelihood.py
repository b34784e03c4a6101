"""Joint pseudolikelihood against scikit-learn's logistic regression per spin, on one thread."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

Matrix = NDArray[np.float64]
SPINS = 256
ROWS = 5000


def spin_glass() -> tuple[Matrix, Matrix]:
    """Couplings with five neighbours per spin on average, and rows drawn by heat bath."""
    random = np.random.default_rng(1)
    shape = (SPINS, SPINS)
    upper = np.triu(random.choice([-0.25, 0.25], shape) * (random.random(shape) < 5 / SPINS), 1)
    couplings = upper + upper.T
    fields = random.normal(0, 0.2, SPINS)
    spins = random.choice([-1.0, 1.0], (SPINS, ROWS))
    for _ in range(30):
        for i in range(SPINS):
            near = np.flatnonzero(couplings[i])
            mean = np.tanh(couplings[i, near] @ spins[near] + fields[i])
            spins[i] = np.where(random.uniform(-1, 1, ROWS) < mean, 1.0, -1.0)
    return couplings.astype(np.float64), np.ascontiguousarray(spins.T)


def peer(rows: Matrix, penalty: str, strength: float) -> tuple[float, Matrix]:
    """The seconds inside `fit`, and the symmetrised couplings. Its weights are 2 J."""
    inverse = (2 if penalty == "l1" else 4) / (strength * ROWS)
    solver = "liblinear" if penalty == "l1" else "lbfgs"
    couplings = np.zeros((SPINS, SPINS))
    seconds = 0.0
    for i in range(SPINS):
        others = np.delete(rows, i, axis=1)
        start = time.perf_counter()
        fit = LogisticRegression(penalty=penalty, C=inverse, solver=solver).fit(others, rows[:, i])
        seconds += time.perf_counter() - start
        couplings[i] = np.insert(fit.coef_[0] / 2, i, 0.0)
    return seconds, (couplings + couplings.T) / 2


def ours(program: str, rows: Matrix, penalty: str, strength: float) -> tuple[float, Matrix]:
    """The seconds from rows in memory to the fitted model, and the couplings."""
    if penalty == "l1":
        parts = f"trainer: {{use: pseudolikelihood, lambda: {strength}}}"
    else:
        parts = f"trainer: pseudolikelihood, correctors: [{{use: l2, lambda: {strength}}}]"
    with tempfile.TemporaryDirectory() as folder:
        given, fitted = Path(folder, "rows"), Path(folder, "couplings")
        rows.T.tofile(given)
        estimator = f"{{model: boltzmann_machine, {parts}}}"
        seconds = subprocess.check_output([program, given, str(SPINS), estimator, fitted])
        return float(seconds), np.fromfile(fitted).reshape(SPINS, SPINS)


def main() -> None:
    truth, rows = spin_glass()
    for penalty, strength in (("l2", 0.01), ("l1", 0.02)):
        our_time, our_fit = ours(sys.argv[1], rows, penalty, strength)
        peer_time, peer_fit = peer(rows, penalty, strength)
        print(
            f"{penalty}: ebmlab {our_time:.3f} s, scikit-learn {peer_time:.2f} s, "
            f"{peer_time / our_time:.1f} times faster; |J - J*| "
            f"{np.linalg.norm(our_fit - truth):.3f} against {np.linalg.norm(peer_fit - truth):.3f}"
        )


if __name__ == "__main__":
    main()
