"""The JSON Schema of pipelines agrees with `ebmlab validate`. Usage: schema_test.py PROGRAM"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft7Validator
from ruamel.yaml import YAML

PROGRAM = sys.argv.pop(1)
SOURCE = Path(__file__).parents[2]
SCHEMA = json.loads(subprocess.check_output([PROGRAM, "schema"]))
BASE = "data: gaussian_spiked\nestimators: {e: {model: gebm, trainer: %s}}\n"
PLAIN = BASE % "closed_form"


def schema_errors(text):
    return [e.message for e in Draft7Validator(SCHEMA).iter_errors(YAML(typ="safe").load(text))]


def program_errors(text):
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        file.write(text)
        file.flush()
        run = subprocess.run([PROGRAM, "validate", file.name], capture_output=True, text=True)
    return run.stderr if run.returncode else ""


class SchemaTest(unittest.TestCase):
    def test_it_is_a_schema(self):
        Draft7Validator.check_schema(SCHEMA)

    def test_every_bundled_pipeline_passes(self):
        files = list(SOURCE.glob("pipelines/*/*.yaml"))
        self.assertGreater(len(files), 20)
        for file in files:
            self.assertEqual(schema_errors(file.read_text()), [], file)

    def test_both_take_the_short_forms(self):
        for text in [
            PLAIN + "metrics: coupling_error",
            PLAIN + "metrics: {use: coupling_error, id: mine, at: kept}",
            BASE % "{use: spectral_flow, times: {log: [1e-2, 1e2, 5]}, init: [0.5, 2]}",
            BASE % "{use: spectral_flow, times: 3, init: null}",
            BASE % "{use: gradient_ascent, steps: 1e3, sampler: exact}",
        ]:
            self.assertEqual((schema_errors(text), program_errors(text)), ([], ""), text)

    def test_both_refuse_a_wrong_value(self):
        for text in [
            BASE % "closed_from",
            BASE % "rie",
            BASE % "{use: graphical_lasso, lambda: -1}",
            BASE % "{use: graphical_lasso, lamda: 1}",
            BASE % "{use: gradient_ascent, steps: 2.5}",
            BASE % "{use: gradient_ascent, update: newton}",
            BASE % "{use: gradient_ascent, sampler: {use: gibbs, chains: 0}}",
            BASE % "{use: spectral_flow, times: {log: [1, 2]}}",
            PLAIN + "test: {fraction: 1}",
            PLAIN + "metrics: [{use: coupling_error, at: last}]",
        ]:
            self.assertTrue(schema_errors(text) and program_errors(text), text)

    def test_it_has_the_keys_that_the_program_allows(self):
        plot = PLAIN + "metrics: coupling_error\nplots: [{x: repeat, y: coupling_error, %s}]"
        for name, text in {
            None: PLAIN + "zzzzzzzz: 1",
            "estimator": BASE % "closed_form, zzzzzzzz: 1",
            "select": BASE % "closed_form, select: {by: ebic, zzzzzzzz: 1}",
            "best": PLAIN + "best: {by: ebic, zzzzzzzz: 1}",
            "plot": plot % "zzzzzzzz: 1",
            "layer": plot % "layers: [{zzzzzzzz: 1}]",
        }.items():
            allowed = re.findall(r"Allowed: (.*)\.", program_errors(text))[0].split(", ")
            keys = (SCHEMA["definitions"][name] if name else SCHEMA)["properties"]
            self.assertCountEqual(keys, allowed, name)


unittest.main()
