"""The peak memory and the processor time of `ebmlab sample`, by the number of rows.

sample_memory.py PROGRAM
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

COUNTS = (10**4, 10**5, 10**6)
MODELS = """
data: {use: ising_lattice, side: 10, beta: 0.25, samples: 2000}
estimators:
  gebm: {model: gebm, trainer: closed_form}
  boltzmann_machine: {model: boltzmann_machine, trainer: {use: pseudolikelihood, lambda: 0.01}}
  rbm:
    model: {use: rbm, hidden: 64}
    trainer: {use: gradient_ascent, steps: 300, batch: 256, checkpoints: 1, sampler: gibbs}
metrics: []
save_model: true
"""


def measure(program: str, model: Path, count: int) -> str:
    command = [program, "sample", str(model), "-n", str(count), "--threads", "2"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB, {usage.ru_utime + usage.ru_stime:.1f} s"


def main() -> None:
    program = os.path.abspath(sys.argv[1])
    print("| model of 100 variables |", " | ".join(f"{count:,} rows" for count in COUNTS), "|")
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "models.yaml").write_text(MODELS)
        command = [program, "run", "models.yaml", "-o", "out"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for name in ("gebm", "boltzmann_machine", "rbm"):
            cells = (measure(program, Path(folder) / "out" / name, count) for count in COUNTS)
            print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
