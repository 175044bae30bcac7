"""Runs the tools of each case side by side, and records a row for each."""

import json
import shutil
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from harness.data import PLACEHOLDERS, Dataset
from harness.limits import Ending, Limits, run_limited
from harness.methods import method_of
from harness.outcome import Outcome
from harness.peers import ADAPTERS, PEERS
from harness.peers.registry import Executable
from harness.program import last_words
from harness.results import Results, Row
from harness.study import Case
from harness.task import MATRIX, REPORT, Invocation, Task
from harness.tools import Tools

LEAST_PATIENCE = 0.5  # Stopping a peer sooner than this saves less than starting it cost.


class Placeholders(dict[str, object]):
    """Makes what a name in braces stands for, when a command first uses it."""

    def __init__(self, data: Dataset, form: str, **known: object) -> None:
        super().__init__(known)
        self.data, self.form = data, form

    def __missing__(self, name: str) -> object:
        return self.data.file(self.form) if name == "data" else PLACEHOLDERS[name](self.data)

    def fill(self, line: Invocation) -> Invocation:
        options = {name: value.format_map(self) for name, value in line.options.items()}
        return Invocation(line.command, [word.format_map(self) for word in line.inputs], options)


def form_for(case: Case, tool: str, data: Dataset) -> str:
    """The format in which a tool gets the samples."""
    how = ADAPTERS.get((tool, case.invocation.command))
    if isinstance(how, Executable):
        return how.form
    if how and not how.reads_file:
        return "npy"
    form = case.settings.format
    return "csv" if form == "npy" and data.column_names else form


def own_figures(task: Task) -> dict[str, float]:
    """What causalfold says of its own run."""
    figures = {}
    if (task.folder / REPORT).exists():
        report = json.loads((task.folder / REPORT).read_text())
        seconds = report["seconds"]
        files = seconds.get("reading", 0) + seconds.get("writing", 0)
        figures["engine_seconds"] = seconds["total"] - files
        found = report.get("result") or {}
        figures |= {name: found[name] for name in ("landmarks", "pieces") if found.get(name)}
    if (task.folder / "import").exists():
        figures["import_seconds"] = float((task.folder / "import").read_text())
    return figures


@dataclass
class Runner:
    tools: Tools
    results: Results
    folder: Path
    given: Path  # The folder of the study's files of data.
    machine: str
    threads: int
    device: str
    again: bool

    def work(self, case: Case) -> Path:
        return self.folder / "runs" / f"{case.key}-{case.seed}"

    def result(self, case: Case, tool: str) -> Path:
        line = case.invocation
        named = line.options.get("--format")
        suffix = f".{named}" if named else method_of(line.command).suffix
        return self.work(case) / tool / f"result{suffix}"

    def fill(self, line: str, case: Case, tool: str, data: Dataset) -> Invocation:
        known = {"seed": case.seed, "work": self.work(case)}
        known["matrix"] = self.result(case, tool).with_name(MATRIX)
        return Placeholders(data, form_for(case, tool, data), **known).fill(Invocation.parse(line))

    def task(self, case: Case, tool: str, data: Dataset) -> Task:
        line, result = self.fill(case.run, case, tool, data), self.result(case, tool)
        if tool not in PEERS:
            threads = max(1, self.threads // case.settings.ranks)
            where = {"--threads": threads, "--device": self.device, "--report": REPORT}
            where["--memory"] = f"{case.settings.gigabytes}GB"
            for option, value in where.items():
                if self.tools.program.takes(line.command, option):
                    line.options.setdefault(option, str(value))
        rest = (tool, self.tools.location(tool), data.names, self.threads, str(result))
        return Task(line.command, line.inputs, line.options, *rest)

    def run_once(self, task: Task, limits: Limits, ranks: int) -> Ending:
        shutil.rmtree(task.folder)
        task.folder.mkdir()
        command, environment, sets_clock = self.tools.launch(task, ranks)
        clock = str(task.clock) if sets_clock else ""
        ending = run_limited(command, str(task.folder), limits, environment, clock)
        if ending.passed == "setup":
            raise RuntimeError("it took too long before or after its call")
        if ending.passed:
            return ending
        if ending.exit_code != 0:
            errors = (task.folder / "stderr").read_text(errors="replace")
            errors = errors.removesuffix("Execution halted\n")  # R ends with it.
            raise RuntimeError(last_words(errors, ending.exit_code))
        how = ADAPTERS.get((task.tool, task.command))
        if isinstance(how, Executable):
            how.finish(task)
        if task.clock.exists():
            return ending._replace(seconds=float(task.clock.read_text()))
        return ending

    def measure(self, case: Case, data: Dataset, row: Row) -> None:
        task = self.task(case, row.tool, data)
        task.folder.mkdir(parents=True, exist_ok=True)
        if case.settings.prepare:
            preparing = self.fill(case.settings.prepare, case, "program", data)
            self.tools.program.call(*preparing.words())
        limits = Limits(row.limit_seconds, int(row.limit_gigabytes * 1e9))
        endings: list[Ending] = []
        start = time.perf_counter()
        while len(endings) < case.settings.repeats:
            ending = self.run_once(task, limits, case.settings.ranks)
            endings.append(ending)
            if ending.passed:
                row.status, row.runs = ending.passed, len(endings)
                row.seconds = limits.seconds if ending.passed == "time" else None
                return
            # Another run must be likely to end in time.
            spent = time.perf_counter() - start
            if spent + spent / len(endings) > case.settings.repeat_seconds:
                break
        median = sorted(endings, key=lambda ending: ending.seconds)[(len(endings) - 1) // 2]
        row.seconds, row.peak_bytes, row.runs = median.seconds, median.peak_bytes, len(endings)

    def score(self, case: Case, data: Dataset, row: Row, ours: Row | None) -> None:
        task = self.task(case, row.tool, data)
        if not Path(task.result).exists():
            return
        method, prefix = method_of(task.command), "" if row.tool in PEERS else "interfaces_"
        outcome = Outcome(task, data, Path(task.result), case.settings.checked_points)
        try:
            row.figures, row.note = own_figures(task), ""
            for measure in method.accuracy:
                row.figures |= measure(outcome)
            if ours and ours.status == "ok":
                for compare in method.agreement:
                    found = compare(replace(outcome, path=self.result(case, ours.tool)), outcome)
                    row.figures |= {prefix + name: value for name, value in found.items()}
        except Exception as error:  # The time still counts.
            row.note = f"its result could not be scored: {error!r}"

    def fill_in(self, case: Case, data: Dataset, row: Row) -> None:
        try:
            form = case.settings.format
            row.data = data.title() + ("" if form == "npy" else f", as .{form}")
            if row.version:
                self.measure(case, data, row)
            else:
                row.status, row.note = "absent", self.tools.remedy(row.tool)
        except Exception as error:  # Whatever goes wrong, the study goes on.
            row.status, row.note = "failed", str(error)

    def new_row(self, case: Case, tool: str, data: Dataset, ours: list[Row]) -> Row:
        seconds = case.settings.seconds
        if tool in PEERS and ours and all(row.status == "ok" for row in ours):
            slowest = max(row.seconds or 0 for row in ours)
            seconds = min(seconds, max(case.settings.stop_at_ratio * slowest, LEAST_PATIENCE))
        what = (case.key, case.seed, tool, case.run, data.name, data.stamp)
        where = (self.tools.version(tool), self.machine, self.threads, self.device)
        return Row(*what, *where, seconds, case.settings.gigabytes)

    def run(self, case: Case, tools: list[str]) -> None:
        """Runs those of `tools` that the case has, unless their rows still hold."""
        data = Dataset(case.source, case.seed, self.tools.program, self.given, self.folder / "data")
        ours, is_ours_new = list[Row](), False
        for tool in case.tools:
            row = self.results.rows.get((case.key, case.seed, tool))
            wanted = self.new_row(case, tool, data, ours) if tool in tools else None
            if wanted and (self.again or not row or not row.answers(wanted)):
                row = wanted
                self.fill_in(case, data, row)
            if not row:
                continue
            # A peer's agreement is with our latest result.
            if row is wanted or (is_ours_new and row.data_stamp == data.stamp):
                row = replace(row)
                if row.status == "ok":
                    self.score(case, data, row, ours[0] if ours else None)
                self.results.add(row)
                ending = f"{row.seconds:.3g} s" if row.status == "ok" else row.status
                line = f"{case.title}; {row.data}; {tool}: {ending}"
                print(line + f" ({row.note})" * bool(row.note), file=sys.stderr, flush=True)
                is_ours_new |= not ours
            if tool not in PEERS:
                ours.append(row)
