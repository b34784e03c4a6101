"""Runs the sampling benchmark, then scikit-learn's BernoulliRBM on a machine of the same size."""

import os
import re
import subprocess
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from sklearn.neural_network import BernoulliRBM

VISIBLE, HIDDEN, BATCH = 784, 500, 500


def peer_updates_per_second() -> float:
    """One sweep of persistent chains per update, in float32: its fastest setting."""
    rows = (np.random.default_rng(1).random((BATCH, VISIBLE)) > 0.87).astype(np.float32)
    data = np.tile(rows, (10, 1))
    seconds = []
    for _ in range(5):
        machine = BernoulliRBM(HIDDEN, learning_rate=0.01, batch_size=BATCH, n_iter=2)
        start = time.perf_counter()
        machine.fit(data)
        seconds.append(time.perf_counter() - start)
    return 20 / float(np.median(seconds))


def main() -> None:
    report = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True).stdout
    print(report, end="")
    if found := re.search(r"sweeps = +1, 13% on: +([\d.]+)", report):
        peer = peer_updates_per_second()
        ratio = float(found.group(1)) / peer
        print(f"  scikit-learn BernoulliRBM, one sweep: {peer:.1f}; ebmlab is {ratio:.2f} x that")


if __name__ == "__main__":
    main()
