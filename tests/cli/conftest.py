import os

import numpy as np
import pytest
from program import run, run_with_figures


@pytest.fixture
def embed(tmp_path):
    """Takes a file or an array, and returns the coordinates, the figures and the messages."""

    def call(method, data, *options, **environment):
        if isinstance(data, np.ndarray):
            np.save(tmp_path / "points.npy", data)
            data = tmp_path / "points.npy"
        files = ["-o", tmp_path / "out.npy"]
        result, figures = run_with_figures(
            tmp_path, "embed", method, data, *files, *options, env=os.environ | environment
        )
        return np.load(tmp_path / "out.npy"), figures, result.stderr

    return call


@pytest.fixture
def simulate(tmp_path):
    def call(shape, samples, *options):
        files = ["-o", tmp_path / "shape.npy", "--truth", tmp_path / "truth.npy"]
        run("simulate", shape, "--samples", samples, *files, *options)
        return np.load(tmp_path / "shape.npy"), np.load(tmp_path / "truth.npy")

    return call


@pytest.fixture
def model(tmp_path):
    """Simulates a DAG, and returns the files of its samples and of its edges."""

    def call(*options):
        run(
            "simulate",
            "dag",
            *options,
            "-o",
            tmp_path / "data.csv",
            "--truth",
            tmp_path / "dag.tsv",
        )
        return tmp_path / "data.csv", tmp_path / "dag.tsv"

    return call


@pytest.fixture
def learned(tmp_path):
    """Returns the table of edges and the figures."""

    def call(*arguments):
        result, figures = run_with_figures(tmp_path, "learn", *arguments)
        return result.stdout, figures

    return call
