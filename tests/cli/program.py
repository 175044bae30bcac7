"""Runs the program as a user would, and reads what it writes."""

import csv
import gzip
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
PROGRAM = Path(os.environ.get("CAUSALFOLD_PROGRAM", ROOT / "build/release/causalfold"))
EMULATOR = PROGRAM.with_name("libcausalfold_emulated.so")


def reference_folder(area, name):
    """Larger and real data sets are not in the repository; see docs/testing.md."""
    more = Path(os.environ.get("CAUSALFOLD_REFERENCE", ROOT.parent / "shared/reference"))
    for folder in (DATA / "reference" / name, more / area / name):
        if folder.exists():
            return folder
    pytest.skip(f"{name} is absent; set CAUSALFOLD_REFERENCE")


def run(*arguments, status=0, **options):
    result = subprocess.run(
        [PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert result.returncode == status, result.stderr
    return result


def run_with_figures(folder, *arguments, **options):
    """Also returns the figures of the run's report."""
    result = run(*arguments, "--report", folder / "run.json", **options)
    return result, json.loads((folder / "run.json").read_text())["result"]


def learn(*arguments, **options):
    return run("learn", *arguments, **options)


def pc(*arguments, **options):
    return learn("pc", *arguments, **options)


def refusal(*arguments):
    """The message with which a command is turned down."""
    result = run(*arguments, status=2)
    assert result.stdout == ""
    return result.stderr


def rows_of(text, delimiter="\t"):
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def oriented(source, target, edge):
    """One spelling for an edge and its mirror image."""
    mirror = edge[::-1].translate(str.maketrans("<>", "><"))
    return min((source, target, edge), (target, source, mirror))


def edges_of(text):
    return {oriented(row["from"], row["to"], row["edge"]) for row in rows_of(text)}


def edges_in(path):
    """Reads a file of expected edges, whose names are neither quoted nor escaped."""
    data = path.read_bytes()
    lines = (gzip.decompress(data) if path.suffix == ".gz" else data).decode().splitlines()
    return {oriented(*line.split("\t")[:3]) for line in lines[1:]}


def load_table(path):
    names = path.read_text().splitlines()[0].split(",")
    return load_numbers(path), names


def save_table(path, values, names):
    np.savetxt(path, values, delimiter=",", header=",".join(names), comments="", fmt="%.17g")
    return path


def numbers_of(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2)


def load_numbers(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def distances_of(points, power=2):
    return sum(np.abs(column[:, None] - column) ** power for column in points.T) ** (1 / power)


def error_up_to_sign(found, expected):
    """The largest difference in a column, with its better sign, over its largest value."""
    errors = [np.abs(sign * found - expected).max(axis=0) for sign in (1, -1)]
    return max(np.minimum(*errors) / np.abs(expected).max(axis=0))


def explained(truth, coordinates):
    """The least share of a true coordinate's variance that an affine map recovers."""
    residuals = np.linalg.lstsq(np.c_[coordinates, np.ones(len(truth))], truth, rcond=None)[1]
    return min(1 - residuals / (len(truth) * truth.var(axis=0)))
