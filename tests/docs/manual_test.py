"""Runs what the manual shows, and the bundled pipelines. Usage: manual_test.py PROGRAM FILE

FILE is a page, whose commands run in order in a folder of small example files, or a pipeline.
"""

import gzip
import random
import re
import shlex
import struct
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from ruamel.yaml import YAML

SOURCE = Path(__file__).parents[2]
HERE = Path(__file__).parent
# These install or build, as the run of these tests has just done.
SET_UP = ("./dev ", "micromamba ")
FENCED = r"^```(\w+)\n(.*?)^```$"
INDENTED = r"(?<=\n\n)((?:    [^\n]*\n)+)"
# The rest of the pipeline, for a block that shows only some keys.
AROUND = """
data: {use: gaussian_power_law, n: 12}
sweep: {data.rho: [2, 4]}
estimators:
  stopped: {model: gebm, trainer: spectral_flow}
  e: {model: gebm, trainer: closed_form}
metrics: [coupling_error]
"""


def table(count, names, binary=False):
    """Rows that share one factor."""
    generator = random.Random(count)
    rows = [names]
    for _ in range(count):
        shared = generator.gauss(0, 1)
        values = [shared + generator.gauss(0, 1.2) for _ in names]
        rows.append([str(int(value > 0) if binary else round(value, 4)) for value in values])
    return rows


def mat_file(name, rows):
    """One matrix of doubles, in MATLAB's level 5 format."""

    def element(kind, data):
        return struct.pack("<2i", kind, len(data)) + data + bytes(-len(data) % 8)

    values = [float(value) for column in zip(*rows, strict=True) for value in column]
    matrix = (
        element(6, struct.pack("<2i", 6, 0))
        + element(5, struct.pack("<2i", len(rows), len(rows[0])))
        + element(1, name)
        + element(9, struct.pack(f"<{len(values)}d", *values))
    )
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\x00\x01IM" + element(14, matrix)


def write_examples(folder):
    def write(name, rows, separator=","):
        text = "".join(separator.join(row) + "\n" for row in rows).encode()
        (folder / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)

    names = list("abcdef")
    for name in ("data.csv", "new_rows.csv"):
        write(name, table(90, names))
    for name in ("spikes.csv", "other.csv", "rows.csv", "other_rows.csv", "genome.hapt.gz"):
        write(name, table(150, names, binary=True))
    survey = table(100, [*names, "age", "comment"])
    survey[3][1] = "NA"
    write("survey.csv", survey)
    write("next_year.csv", survey)
    write("expression.tsv.gz", zip(*table(80, names), strict=True), "\t")
    write("returns.csv.gz", table(2050, [*names, "USDOLLAR"]))
    write("correlations.csv", [[str(0.5 ** abs(i - j)) for i in range(5)] for j in range(5)])
    (folder / "recording.mat").write_bytes(mat_file(b"spikes", table(150, names, binary=True)[1:]))
    pixels = random.Random(1).randbytes(300 * 36)
    (folder / "pictures.idx").write_bytes(struct.pack(">4i", 0x803, 300, 6, 6) + pixels)


def write_program(folder, program):
    """As `ebmlab`: the program, which runs bundled pipelines at the sizes of smaller.yaml."""
    cases = "".join(
        f'*/{name}.yaml) set -- "$1" "$2" {words} "${{@:3}}" ;;\n'
        for name, words in YAML(typ="safe").load(HERE / "smaller.yaml").items()
    )
    script = folder / "build/bin/ebmlab"
    script.parent.mkdir(parents=True)
    script.write_text(f'#!/bin/bash\ncase $2 in\n{cases}esac\nexec {shlex.quote(program)} "$@"\n')
    script.chmod(0o755)
    (folder / "pipelines").symlink_to(SOURCE / "pipelines")


def pipeline_command(text, folder, number):
    shown = YAML(typ="safe").load(text)
    whole = {} if "data" in shown else YAML(typ="safe").load(AROUND)
    if shown.get("model") == "boltzmann_machine":
        whole = {"data": {"use": "ising_lattice", "side": 3, "samples": 100}}
    whole.update({"estimators": {"shown": shown}} if "model" in shown else shown)
    YAML(typ="safe").dump(whole, folder / f"shown{number}.yaml")
    return f"ebmlab run shown{number}.yaml"


def commands_of(page, folder):
    text = page.read_text()
    commands: list[str] = []
    for block in re.finditer(f"{FENCED}|{INDENTED}", text, re.MULTILINE | re.DOTALL):
        language, code = block[1], textwrap.dedent(block[2] or block[3])
        if language == "yaml" or (language is None and re.match(r"[a-z_]+:", code)):
            commands.append(pipeline_command(code, folder, len(commands)))
        elif language == "sh" or (language is None and "ebmlab " in code):
            commands += [line for line in code.splitlines() if not line.startswith(SET_UP)]
    return commands


def main(program, file):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_examples(folder)
        write_program(folder, program)
        if file.endswith(".md"):
            commands = commands_of(SOURCE / file, folder)
        else:
            commands = [f"ebmlab run {file}"]
        script = [f'PATH={shlex.quote(name)}/build/bin:"$PATH"', "set -euxo pipefail", *commands]
        return subprocess.run(["bash", "-c", "\n".join(script)], cwd=folder).returncode


sys.exit(main(*sys.argv[1:]))
