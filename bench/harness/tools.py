"""Finds and installs the tools, and says how each is started on a task."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from harness.peers import ADAPTERS, PEERS
from harness.peers.registry import Executable
from harness.program import Program, digest, output_of
from harness.task import Task

BENCH = Path(__file__).resolve().parents[1]
THREAD_LIMITS = [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "NUMBA", "RAYON")]
PRINT_VERSION = "import importlib.metadata as m, sys; print(m.version(sys.argv[1]))"


class Tools:
    def __init__(self, program: Program, environment: Path, locations: dict[str, str]) -> None:
        """`environment` is the peers' own, and `locations` has those that are not in it."""
        self.program, self.environment, self.locations = program, environment, locations
        self.version = cache(self.find_version)

    def python(self, tool: str) -> str:
        own = self.environment / "bin/python"
        return str(own) if tool in PEERS and own.exists() else sys.executable

    def location(self, tool: str) -> str:
        if tool not in PEERS:
            return ""
        peer = PEERS[tool]
        default = (shutil.which("Rscript") or "") if peer.origin == "r" else ""
        return self.locations.get(peer.package, default)

    def find_version(self, tool: str) -> str:
        """Empty if the tool is absent."""
        try:
            if tool == "python":
                found = "import sys; sys.path.insert(0, sys.argv[1]); import causalfold, pandas"
                output_of(sys.executable, "-c", found, self.program.path.with_name("python"))
            if tool not in PEERS:
                return self.program.version
            peer, location = PEERS[tool], self.location(tool)
            if peer.origin == "built":
                return f"build {digest(Path(location))}"
            if peer.origin == "r":
                code = f"cat(packageDescription('{peer.package}')$Version)"
                return output_of(location, "-e", code)
            return output_of(self.python(tool), "-c", PRINT_VERSION, peer.package).strip()
        except (OSError, RuntimeError):
            return ""

    def remedy(self, tool: str) -> str:
        if tool not in PEERS:
            return "this Python cannot import causalfold and pandas"
        package = PEERS[tool].package
        return {
            "pypi": "add --install",
            "optional": f"install {package} among the peers",
            "r": f"install it in R, or add --with {package}=RSCRIPT",
            "built": f"build it, and add --with {package}=FILE",
        }[PEERS[tool].origin]

    def install(self, tools: Iterable[str]) -> None:
        """One at a time, so that a peer which does not build is merely absent."""
        if not (self.environment / "bin/python").exists():
            output_of(sys.executable, "-m", "venv", self.environment)
        for tool in tools:
            if tool in PEERS and PEERS[tool].origin == "pypi" and not self.find_version(tool):
                print(f"Installing {PEERS[tool].package}", file=sys.stderr)
                pip = [self.python(tool), "-m", "pip", "install", "--quiet"]
                packages = ["numpy", PEERS[tool].package, *PEERS[tool].needs]
                subprocess.run([*pip, *packages], stdout=sys.stderr, check=False)

    def launch(self, task: Task, ranks: int) -> tuple[list[str], dict[str, str], bool]:
        """The command, its environment, and whether it sets the clock while it runs."""
        environment = dict.fromkeys(THREAD_LIMITS, str(task.threads))
        how = ADAPTERS.get((task.tool, task.command))
        if task.tool == "program":
            binding = "core" if task.options.get("--threads") == "1" else "none"
            start = ["mpirun", "--bind-to", binding, "-n", str(ranks)] * (ranks > 1)
            words = [*start, str(self.program.path), *task.words(), "-o", task.result]
            return words, environment, False
        if isinstance(how, Executable):
            return how.words(task), environment, how.sets_clock
        folders = [BENCH, self.program.path.with_name("python"), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = ":".join(str(folder) for folder in folders if folder)
        return [self.python(task.tool), "-m", "harness.worker", task.save()], environment, True
