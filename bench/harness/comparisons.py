"""Sums up the rows over their seeds, and sets ours beside the peers'."""

import math
from dataclasses import dataclass, replace
from statistics import fmean

from harness.peers import PEERS
from harness.results import Results, Row
from harness.study import Study

FROM_WORST = ("failed", "absent", "memory", "time", "ok")


@dataclass
class Contest:
    """One command on one input, with a row for each tool."""

    job: str
    title: str
    rows: list[Row]


@dataclass
class Comparison:
    title: str
    ours: Row
    peer: Row | None

    @property
    def ratio(self) -> tuple[str, float] | None:
        """The peer's time over ours, after ">" or "<" if a limit makes it a bound."""
        if not (self.peer and self.peer.seconds and self.ours.seconds):
            return None
        sign = {("ok", "ok"): "", ("ok", "time"): ">", ("time", "ok"): "<"}
        bound = sign.get((self.ours.status, self.peer.status))
        return None if bound is None else (bound, self.peer.seconds / self.ours.seconds)


def over_seeds(rows: list[Row]) -> Row:
    """The means, with the worst status. So one seed past the time limit makes a lower bound."""
    worst = min(rows, key=lambda row: FROM_WORST.index(row.status))
    if worst.seconds is None:
        return worst
    shared = [name for name in worst.figures if all(name in row.figures for row in rows)]
    return replace(
        worst,
        seconds=fmean(row.seconds or 0 for row in rows),
        peak_bytes=worst.peak_bytes and max(row.peak_bytes or 0 for row in rows),
        figures={name: fmean(row.figures[name] for row in rows) for name in shared},
        note=worst.note or next((row.note for row in rows if row.note), ""),
    )


def contests_of(study: Study, results: Results) -> list[Contest]:
    found: dict[str, tuple[Contest, dict[str, dict[int, Row]]]] = {}
    for case in study.cases:
        _, tools = found.setdefault(case.key, (Contest(case.job, case.title, []), {}))
        for tool in case.tools:
            if row := results.rows.get((case.key, case.seed, tool)):
                tools.setdefault(tool, {})[case.seed] = row
    return [
        replace(contest, rows=[over_seeds(list(rows.values())) for rows in tools.values()])
        for contest, tools in found.values()
        if tools
    ]


def beside_peers(contests: list[Contest], best_only: bool) -> list[Comparison]:
    comparisons = []
    for contest in contests:
        peers = [row for row in contest.rows if row.tool in PEERS]
        peers.sort(key=lambda row: (row.seconds or math.inf, row.status != "ok"))
        shown = [row for row in peers if row.status != "absent"][: 1 if best_only else None]
        for ours in (row for row in contest.rows if row.tool not in PEERS):
            pairs = [Comparison(contest.title, ours, peer) for peer in shown]
            comparisons += pairs or [Comparison(contest.title, ours, None)]
    return comparisons


def worst_first(comparisons: list[Comparison]) -> list[Comparison]:
    """Our failures, then by ratio, and last what has no ratio, from the slowest."""

    def order(comparison: Comparison) -> tuple[bool, float, float]:
        ratio = comparison.ratio[1] if comparison.ratio else math.inf
        return comparison.ours.status == "ok", ratio, -(comparison.ours.seconds or 0)

    return sorted(comparisons, key=order)
