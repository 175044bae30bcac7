"""The benchmark harness, as it is run. Shell scripts stand in for a peer."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser

import pytest
from program import DATA, PROGRAM, ROOT, edges_in

STUDIES = ROOT / "bench/studies"
P20 = DATA / "reference/p20"
SKELETON = """
repeats = 1
{settings}
[[job]]
name = "pc"
run = "learn pc --skeleton"
data = {data}
peers = ["baseline"]
"""
DAG = '{ simulate = "dag", variables = 5, samples = 200 }'
ONE_EDGE = r"printf 'from\tto\tedge\nV1\tV2\t---\n'"


class Bench:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def command(self, study, *options, peer=None):
        if isinstance(study, str):
            (self.folder / "study.toml").write_text(study)
            study = self.folder / "study.toml"
        if peer:
            (self.folder / "peer").write_text(f"#!/bin/sh\n{peer}\n")
            (self.folder / "peer").chmod(0o755)
            options += (f"--with=baseline={self.folder / 'peer'}",)
        words = [sys.executable, ROOT / "bench/benchmark.py", study, "--program", PROGRAM]
        return [*map(str, words), "--out", str(self.out), "--threads", "1", *map(str, options)]

    def __call__(self, study, *options, peer=None, status=0):
        command = self.command(study, *options, peer=peer)
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done

    def rows(self):
        return list(map(json.loads, (self.out / "results.jsonl").read_text().splitlines()))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def skeleton(settings="", data=DAG):
    return SKELETON.format(settings=settings, data=data)


def test_a_study_records_both_interfaces_and_an_absent_peer(bench):
    done = bench(STUDIES / "tiny.toml", "--job", "graphs", "--tool=program", "--tool=python")
    program, python = bench.rows()
    assert program["status"] == "ok" and program["seconds"] > 0 and program["peak_bytes"] > 1e6
    assert program["figures"]["precision"] > 0.8 and program["figures"]["recall"] > 0.8
    assert "cores" in program["machine"] and "build" in program["version"]
    assert "| pc --alpha 0.01 | dag, 1,000 × 20 |" in done.stdout
    if python["status"] != "absent":  # The sanitizer builds have no package.
        assert python["figures"]["interfaces_different_edges"] == 0
    bench(skeleton())
    assert bench.rows()[-1]["status"] == "absent" and "--with baseline=" in bench.rows()[-1]["note"]


def test_a_peer_is_compared_on_a_file_and_text_stays_text(bench, tmp_path):
    name = "=<img src=x>|&"
    (tmp_path / f"{name}.csv").write_bytes((P20 / "data.csv").read_bytes())
    edges = sorted(edges_in(P20 / "pc_skeleton.tsv"))[2:]
    (tmp_path / "edges").write_text(
        "from\tto\tedge\n" + "".join("\t".join(e) + "\n" for e in edges)
    )
    study = skeleton('title = "<script>x</script>"', f'{{ file = "{name}.csv" }}')
    table = bench(study, peer=f"cat {tmp_path / 'edges'}").stdout
    assert "adjacencies that differ 2" in table and r"=\<img src=x>\|\&" in table

    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed((bench.out / "report.html").read_text())
    assert "svg" in tags and not tags & {"script", "img", "link"}
    assert "<script>x</script>" in texts and any(name in text for text in texts)
    with (bench.out / "runs.csv").open() as file:
        assert all(row["data"].startswith("'=") for row in csv.DictReader(file))


@pytest.mark.parametrize(
    ("peer", "settings", "status", "shown"),
    [
        ("echo broken >&2; exit 3", "", "failed", "| failed |"),
        ("sleep 60", "stop_at_ratio = 0.001", "time", "| > 0.50 s |  | > "),
        (
            f"{sys.executable} -c 'import time; x = b\"x\" * 700_000_000; time.sleep(60)'",
            "gigabytes = 0.3",
            "memory",
            "| > 0.3 GB |",
        ),
    ],
)
def test_a_failure_is_a_row(bench, peer, settings, status, shown):
    assert shown in bench(skeleton(settings), peer=peer).stdout
    assert bench.rows()[-1]["status"] == status
    assert bench.rows()[-1]["note"] == ("exit status 3: broken" if status == "failed" else "")


def test_ranks_are_started_by_mpirun_and_split_the_threads(bench, tmp_path, monkeypatch):
    (tmp_path / "mpirun").write_text(
        f'#!/bin/sh\necho "$@" >{tmp_path}/words\nshift 4\nexec "$@"\n'
    )
    (tmp_path / "mpirun").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert "| pc --skeleton on 3 ranks |" in bench(skeleton("ranks = 3"), "--threads", 6).stdout
    words = (tmp_path / "words").read_text()
    assert f"-n 3 {PROGRAM} learn pc" in words and "--threads 2 " in words


def test_our_own_failure_does_not_end_the_study(bench):
    study = (
        f'repeats = 1\n[[job]]\nname = "a"\nrun = ["learn pc --alpha 7", "learn pc"]\ndata = {DAG}'
    )
    bench(study, status=1)
    assert [row["status"] for row in bench.rows()] == ["failed", "ok"]
    assert "alpha" in bench.rows()[0]["note"]


def test_an_interrupted_study_leaves_no_process_and_resumes(bench, tmp_path):
    pid = tmp_path / "pid"
    peer = (
        f"[ -e {pid} ] || {{ echo $$ >{pid}.new; mv {pid}.new {pid}; exec sleep 60; }}; {ONE_EDGE}"
    )
    with subprocess.Popen(bench.command(skeleton(), peer=peer), stdout=subprocess.PIPE) as study:
        while not pid.exists():
            assert study.poll() is None
            time.sleep(0.02)
        study.send_signal(signal.SIGTERM)
        assert study.wait() == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    before = bench.rows()
    assert [row["tool"] for row in before] == ["program"]

    with (bench.out / "results.jsonl").open("a") as file:
        file.write('{"case": "cut sho')
    done = bench(skeleton(), peer=peer)
    assert "program:" not in done.stderr and "baseline:" in done.stderr

    page = tmp_path / "page.md"
    page.write_text("before\n<!-- study study -->\nold\n<!-- end of study -->\nafter\n")
    bench(skeleton(), "--results", bench.out / "results.jsonl", "--into", page)
    assert page.read_text() == (
        f"before\n<!-- study study -->\n{done.stdout}<!-- end of study -->\nafter\n"
    )
