"""The peers that are programs: R's packages, XGES in C++, and a baseline for PC."""

from pathlib import Path

import numpy as np

from harness.peers.registry import Executable, register
from harness.task import Task, save_matrix


def r_words(task: Task) -> list[str]:
    given = {"peer": task.tool, "command": task.command, "data": task.inputs[0], **task.options}
    given |= {"threads": str(task.threads), "result": task.result, "clock": str(task.clock)}
    script = Path(__file__).with_name("peers.R")
    return [task.location, str(script), *(f"{k.lstrip('-')}={v}" for k, v in given.items())]


def xges_words(task: Task) -> list[str]:
    words = [task.location, "--input", task.inputs[0], "--alpha", str(task.number("--penalty"))]
    words += ["--output", "matrix.csv", "--stats", "statistics.csv", "-v0"]
    return [*words, "--xges0"] if task.tool == "XGES-0" else words


def finish_xges(task: Task) -> None:
    """Its own clock is not used, since that starts after the covariances."""
    save_matrix(task, np.loadtxt(task.folder / "matrix.csv", delimiter=",", skiprows=1))


def baseline_words(task: Task) -> list[str]:
    return [task.location, task.inputs[0], str(task.number("--alpha", 0.01))]


R = Executable(r_words, "csv", sets_clock=True)
register("pcalg", ["learn pc", "learn fci", "learn rfci", "learn ges", "effect ida"], R)
register("bnlearn", ["learn pc"], R)
register("XGES", ["learn xges"], Executable(xges_words, "npy", finish_xges))
register("XGES-0", ["learn ges", "learn xges"], Executable(xges_words, "npy", finish_xges))
register(
    "baseline",
    ["learn pc"],
    Executable(baseline_words, "csv", lambda task: (task.folder / "stdout").rename(task.result)),
)
