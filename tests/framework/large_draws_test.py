"""`ebmlab sample` with more rows than one block holds.

large_draws_test.py PROGRAM
"""

import filecmp
import math
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(sys.argv.pop(1))
WIDTH = 40
# Three blocks and a remainder.
ROWS = 80_000
MODELS = """
data: {use: file, path: camps.csv}
estimators:
  machine:
    model: {use: rbm, hidden: 2, init: 0.1}
    trainer: {use: gradient_ascent, learning_rate: 0.05, steps: 600, checkpoints: 1}
  normal: {model: gebm, trainer: closed_form}
metrics: [train_log_likelihood]
save_model: true
"""


class LargeDraws(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.work = Path(folder.name)
        generator = random.Random(1)
        lines = [",".join(f"x{i}" for i in range(WIDTH))]
        for row in range(400):
            chance = 0.9 if row % 4 == 0 else 0.1
            lines.append(",".join(f"{generator.random() < chance:d}" for _ in range(WIDTH)))
        (cls.work / "camps.csv").write_text("\n".join(lines))
        (cls.work / "models.yaml").write_text(MODELS)
        command = [PROGRAM, "run", "models.yaml", "-o", "out"]
        subprocess.run(command, cwd=cls.work, check=True, stdout=subprocess.DEVNULL)

    def start(self, arguments: str, largest_file: int = -1) -> "subprocess.Popen[bytes]":
        child = subprocess.Popen([PROGRAM, "sample", *arguments.split()], cwd=self.work)
        if largest_file >= 0:
            resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (largest_file, largest_file))
        return child

    def peak_mb(self, arguments: str) -> float:
        child = self.start(arguments + " --force")
        _, child.returncode, usage = os.wait4(child.pid, 0)
        self.assertEqual(child.returncode, 0)
        return float(usage.ru_maxrss) * 1024 / 1e6

    def share_of_active_camp(self, name: str, rows: int) -> float:
        header, *lines = (self.work / name).read_text().splitlines()
        self.assertTrue(header.startswith("x0,x1,"))
        self.assertEqual(len(lines), rows)
        self.assertEqual({len(line) for line in lines}, {2 * WIDTH - 1})
        return sum(line.count("1") > WIDTH / 2 for line in lines) / rows

    def test_memory_does_not_grow_with_the_rows(self) -> None:
        more = 4 * ROWS
        for model in ("out/normal", "out/machine"):
            with self.subTest(model):
                few, many = (self.peak_mb(f"{model} -n {n} -o rows.csv") for n in (ROWS, more))
                self.assertLess(many - few, 0.25 * 8 * WIDTH * (more - ROWS) / 1e6)

    def test_threads_change_nothing_and_clusters_keep_their_shares(self) -> None:
        for options in ("sampler=exact", "", "--temperature 0.9999"):
            with self.subTest(options):
                for n in (1, 2):
                    self.peak_mb(f"out/machine {options} -n {ROWS} --threads {n} -o {n}.csv")
                self.assertTrue(filecmp.cmp(self.work / "1.csv", self.work / "2.csv", False))
                share = self.share_of_active_camp("1.csv", ROWS)
                if options == "sampler=exact":
                    exact = share
                    self.assertGreater(exact, 0.1)
                # No chain changes its camp, and the rows descend from at least 10,000 families.
                self.assertLess(abs(share - exact), 4 * math.sqrt(exact * (1 - exact) / 10_000))

    def test_sequences_are_numbered_throughout(self) -> None:
        family = Path(__file__).parents[1] / "plugins/readers/alignments/family.fasta"
        command = [PROGRAM, "fit", str(family.resolve()), "-o", "family"]
        subprocess.run(command, cwd=self.work, check=True, capture_output=True)
        self.peak_mb("family -n 30000 --anyway -o drawn.fasta")
        names = (self.work / "drawn.fasta").read_text().splitlines()[::2]
        self.assertTrue(names == [f">sequence_{k + 1}" for k in range(30_000)])

    def test_a_failure_leaves_the_earlier_file(self) -> None:
        folder = self.work / "kept"
        folder.mkdir()
        (folder / "rows.csv").write_text("earlier")
        command = "out/machine sampler=exact -o kept/rows.csv --force -n "
        self.assertEqual(self.start(command + str(10 * ROWS), largest_file=3_000_000).wait(), 1)
        self.assertEqual(self.start(command + str(10**16)).wait(), 2)

        child = self.start(command + str(50 * ROWS))
        while child.poll() is None and not any(p.stat().st_size for p in folder.glob(".*")):
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        self.assertEqual([path.read_text() for path in folder.iterdir()], ["earlier"])


if __name__ == "__main__":
    unittest.main()
