"""Reads a study's file into cases."""

import hashlib
import itertools
import json
import string
import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from harness.data import FORMATS, PLACEHOLDERS, Source, check_source
from harness.peers import ADAPTERS, PEERS
from harness.task import Invocation

INTERFACES = ("program", "python")


class StudyError(Exception):
    """A mistake in a study or its options, which the message names."""


@dataclass(frozen=True)
class Settings:
    """Given for the study, or for one job."""

    interfaces: list[str] = field(default_factory=lambda: ["program"])
    peers: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=lambda: [0])
    seconds: float = 60
    gigabytes: float = 8
    stop_at_ratio: float = float("inf")
    repeats: int = 5
    repeat_seconds: float = 5
    checked_points: int = 2000
    format: str = "npy"
    prepare: str = ""
    ranks: int = 1


@dataclass(frozen=True)
class Case:
    """One command on one input."""

    job: str
    run: str
    source: Source
    seed: int
    settings: Settings

    @property
    def tools(self) -> list[str]:
        return [*self.settings.interfaces, *self.settings.peers]

    @property
    def invocation(self) -> Invocation:
        return Invocation.parse(self.run)

    @property
    def title(self) -> str:
        ranks = self.settings.ranks
        return self.invocation.title() + f" on {ranks} ranks" * (ranks > 1)

    @property
    def key(self) -> str:
        """Equal for cases that differ only in their seeds and limits."""
        settings = self.settings
        parts = [self.run, self.source, settings.format, settings.prepare, settings.ranks]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    table: str
    accuracy: list[str]
    cases: list[Case]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def check_among(what: str, values: Any, known: Any) -> None:
    for value in values:
        if value not in list(known):
            raise ValueError(f"there is no {what} {value!r}; choose from {', '.join(known)}")


def settings_of(given: dict[str, Any], base: Settings) -> Settings:
    check_among("setting", given, [entry.name for entry in fields(Settings)])
    for name, value in given.items():
        kind = type(getattr(Settings(), name))
        if kind in (int, float):
            whole = name in ("repeats", "checked_points", "ranks")
            if type(value) not in ((int,) if whole else (int, float)) or not value > 0:
                raise ValueError(f"{name} must be a {'whole ' * whole}number above 0")
        elif not isinstance(value, kind):
            raise ValueError(f"{name} must be a {'list' if kind is list else 'string'}")
    settings = replace(base, **given)
    check_among("interface", settings.interfaces, INTERFACES)
    check_among("format", [settings.format], FORMATS)
    check_among("peer", settings.peers, PEERS)
    if not settings.interfaces:
        raise ValueError("interfaces must not be empty")
    if settings.ranks > 1 and settings.interfaces != ["program"]:
        raise ValueError("only the program runs on several ranks")
    if not settings.seeds or not all(type(seed) is int and seed >= 0 for seed in settings.seeds):
        raise ValueError("seeds must list whole numbers from 0")
    return settings


def sources_of(data: Any, named: dict[str, Any]) -> list[Source]:
    """A list among an input's values stands for one input with each."""
    sources = []
    for entry in as_list(data):
        if not isinstance(entry, dict):
            check_among("data named", [entry], named)
            sources += sources_of(named[entry], {k: v for k, v in named.items() if k != entry})
            continue
        if [] in entry.values():
            raise ValueError(f"the data {entry} has an empty list")
        for values in itertools.product(*map(as_list, entry.values())):
            sources.append(check_source(dict(zip(entry, values, strict=True))))
    return sources


def check_run(run: Any, settings: Settings) -> None:
    if not isinstance(run, str) or not Invocation.parse(run).command:
        raise ValueError('run must be a command, such as "learn pc --alpha 0.01"')
    for line in (run, settings.prepare):
        used = [name for _, name, _, _ in string.Formatter().parse(line) if name is not None]
        check_among("placeholder", used, ["data", "seed", "work", "matrix", *PLACEHOLDERS])
    command = Invocation.parse(run).command
    able = [peer for peer in PEERS if (peer, command) in ADAPTERS]
    for peer in settings.peers:
        if peer not in able:
            raise ValueError(f"{peer} has no {command!r}; its peers: {', '.join(able) or 'none'}")


def cases_of(job: dict[str, Any], named: dict[str, Any], base: Settings) -> list[Case]:
    for key in ("name", "run", "data"):
        if not job.get(key):
            raise ValueError(f"it has no {key}")
    name, runs, data = str(job.pop("name")), as_list(job.pop("run")), job.pop("data")
    settings = settings_of(job, base)
    for run in runs:
        check_run(run, settings)
    grid = itertools.product(sources_of(data, named), runs, settings.seeds)
    return [Case(name, run, source, seed, settings) for source, run, seed in grid]


def read_study(path: Path) -> Study:
    place = str(path)
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        title, named = str(document.pop("title", path.stem)), document.pop("data", {})
        table, accuracy = document.pop("table", "peers"), as_list(document.pop("accuracy", "shd"))
        check_among("table", [table], ["peers", "ratios", "accuracy"])
        jobs = as_list(document.pop("job", []))
        if not jobs or not all(isinstance(part, dict) for part in (named, *jobs)):
            raise ValueError("a study needs a [[job]], and may name its inputs under [data]")
        base, cases = settings_of(document, Settings()), []
        for number, job in enumerate(jobs, 1):
            place = f"{path}, job {number}"
            cases += cases_of(job, named, base)
    except (OSError, ValueError) as error:
        raise StudyError(f"{place}: {error}") from None
    return Study(path.stem, title, table, accuracy, cases)


def with_files(study: Study, folder: Path) -> Study:
    """A file's name with a * stands for each one that it matches."""
    cases = []
    for case in study.cases:
        if "*" not in case.source.get("file", ""):
            cases.append(case)
            continue
        pattern = folder / case.source["file"]
        for file in sorted(pattern.parent.glob(pattern.name)):
            name = str(Path(case.source["file"]).with_name(file.name))
            cases.append(replace(case, source=case.source | {"file": name}))
    return replace(study, cases=cases)


def only_jobs(study: Study, names: list[str]) -> Study:
    try:
        check_among("job", names, dict.fromkeys(case.job for case in study.cases))
    except ValueError as error:
        raise StudyError(str(error)) from None
    return replace(study, cases=[case for case in study.cases if case.job in names])


def shrunk(source: Source) -> Source:
    ceilings = {"samples": 200, "variables": 12, "components": 25, "hidden": 1, "degree": 2}
    source = {"samples": 200, **source}
    if "file" in source:
        source.setdefault("variables", 12)
    if source.get("make") == "fashion-mnist":  # Peers refuse more pixels than samples.
        source.setdefault("components", 25)
    return source | {key: min(source[key], most) for key, most in ceilings.items() if key in source}


def as_trial(study: Study) -> Study:
    """Each input once, and each command once with each tool, at a size that takes no time."""
    cases, seen = [], set[object]()
    for case in study.cases:
        source = shrunk(case.source)
        tools = [tool for tool in case.tools if (case.run, tool) not in seen]
        if tools or str(source) not in seen:
            seen |= {str(source), *((case.run, tool) for tool in tools)}
            settings = replace(
                case.settings,
                interfaces=[tool for tool in tools if tool in INTERFACES] or case.tools[:1],
                peers=[tool for tool in tools if tool in PEERS],
                repeats=1,
                ranks=1,
                seconds=max(case.settings.seconds, 60),
                stop_at_ratio=float("inf"),
            )
            cases.append(replace(case, source=source, settings=settings))
    return replace(study, name=f"{study.name}-trial", cases=cases)
