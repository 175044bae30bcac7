"""The studies' files, the measures of accuracy, and the tables."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from program import ROOT

sys.path.append(str(ROOT / "bench"))
from harness import class_accuracy, graph_accuracy, point_accuracy
from harness.comparisons import Contest, beside_peers, contests_of, over_seeds, worst_first
from harness.outcome import Outcome
from harness.results import Results, Row
from harness.shapes import SHAPES
from harness.study import StudyError, as_trial, read_study
from harness.tables import as_markdown, between_markers, main_table, setups_of
from harness.task import Invocation, write_edges

STUDIES = sorted((ROOT / "bench/studies").glob("*.toml"))
JOB = '[[job]]\nname = "a"\nrun = "learn pc"\ndata = { simulate = "dag" }\n'
ROW = Row("case", 0, "program", "learn pc", "dag", "stamp", "1", "machine", 2, "cpu", 10, 8)


def outcome(path, values, line="learn ges --penalty 2", tool="program"):
    task = Invocation.parse(line)
    task.tool = tool
    return Outcome(task, SimpleNamespace(values=values, names=list("abcd")), path, 1000)


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_a_trial_covers_each_command_with_each_tool(path):
    study = read_study(path)
    whole, trial = (
        {(case.run, tool) for case in cases for tool in case.tools}
        for cases in (study.cases, as_trial(study).cases)
    )
    assert whole and whole == trial
    for case in as_trial(study).cases:
        source = {
            key: value for key, value in case.source.items() if key not in ("digits", "named")
        }
        if (name := source.pop("make", None)) not in (None, "fashion-mnist"):
            assert SHAPES[name](np.random.default_rng(0), **source).values.shape[0] <= 200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "Invalid value"),
        ("", "needs a [[job]]"),
        (f"second = 3\n{JOB}", "no setting 'second'"),
        (f"{JOB}seconds = -1", "job 1: seconds must be a number above 0"),
        (f'{JOB}ranks = 2\ninterfaces = ["python"]', "only the program runs on several ranks"),
        (f'{JOB}peers = "pcalg"', "peers must be a list"),
        (f'{JOB}{JOB}peers = ["Faiss"]', "job 2: Faiss has no 'learn pc'; its peers: causal-learn"),
        (JOB.replace("pc", "pc --knowledge {tiers}"), "no placeholder 'tiers'"),
        (JOB.replace('{ simulate = "dag" }', '"genes"'), "no data named 'genes'"),
        (JOB.replace('simulate = "dag"', 'make = "waves"'), "argument: 'samples'"),
        (JOB.replace('"dag"', '"dag", samples = []'), "an empty list"),
        (
            '[data]\nloop = "loop"\n' + JOB.replace('{ simulate = "dag" }', '"loop"'),
            "no data named",
        ),
    ],
)
def test_a_mistake_in_a_study_is_named(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(StudyError) as error:
        read_study(tmp_path / "study.toml")
    assert message in str(error.value) and "study.toml" in str(error.value)


def test_the_documented_table_is_that_of_the_committed_results():
    results = ROOT / "bench/results/figures.jsonl"
    if not results.exists():
        pytest.skip("no results are committed")
    study, page = read_study(ROOT / "bench/studies/figures.toml"), ROOT / "docs/benchmarks.md"
    contests = contests_of(study, Results(results))
    table = as_markdown(main_table(study, contests), setups_of(contests))
    assert between_markers(page.read_text(), "figures", table) == page.read_text()


def test_a_row_is_reused_only_under_its_own_conditions():
    stopped = replace(ROW, status="time")
    assert ROW.answers(replace(ROW, limit_seconds=20))
    assert stopped.answers(ROW) and not stopped.answers(replace(ROW, limit_seconds=20))
    assert not replace(ROW, status="failed").answers(ROW)
    for change in ({"version": "2"}, {"threads": 1}, {"device": "cuda"}, {"data_stamp": "new"}):
        assert not ROW.answers(replace(ROW, **change))


def test_ratios_are_to_the_fastest_peer_and_the_worst_come_first():
    def contest(title, *endings):
        tools = zip(("program", "pcalg", "baseline"), endings, strict=True)
        rows = [replace(ROW, tool=tool, status=end[0], seconds=end[1]) for tool, end in tools]
        return Contest("", title, rows)

    contests = [
        contest("bounded", ("ok", 2), ("time", 10), ("failed", None)),
        contest("ahead", ("ok", 1), ("time", 10), ("ok", 3)),
        contest("behind", ("ok", 4), ("ok", 1), ("ok", 8)),
        contest("stopped", ("time", 10), ("ok", 5), ("absent", None)),
    ]
    found = [(pair.title, pair.ratio) for pair in worst_first(beside_peers(contests, True))]
    expected = [("<", 0.5), ("", 0.25), ("", 3), (">", 5)]
    assert found == list(zip(["stopped", "behind", "ahead", "bounded"], expected, strict=True))
    mean = over_seeds([replace(ROW, seconds=2), replace(ROW, status="time", seconds=10)])
    assert (mean.status, mean.seconds) == ("time", 6)


def test_measures_of_points_match_scikit_learn(tmp_path):
    from sklearn.manifold import trustworthiness
    from sklearn.metrics import adjusted_rand_score

    random = np.random.default_rng(1)
    points, path = random.normal(size=(120, 5)) + 1e6, tmp_path / "result.npy"
    np.save(path, points[:, :2])
    found = point_accuracy.trustworthiness(outcome(path, points))["trustworthiness"]
    centered = points - 1e6
    assert found == pytest.approx(trustworthiness(centered, centered[:, :2], n_neighbors=12))

    order = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)
    np.save(path, order[:, [0, 1, 2, 3, 50]])
    search = outcome(path, points, "neighbors -k 4", "Faiss")
    assert point_accuracy.recall(search) == {"neighbor_recall": 0.75}

    first = random.integers(4, size=200)
    second = np.where(random.random(200) < 0.6, first, random.integers(6, size=200))
    expected = adjusted_rand_score(first, second)
    assert class_accuracy.adjusted_rand_index(first, second) == pytest.approx(expected)


def test_the_score_of_a_class_is_that_of_its_dags(tmp_path):
    values, path = np.random.default_rng(2).normal(size=(50, 4)).cumsum(axis=1), tmp_path / "g.tsv"

    def score(*edges):
        write_edges(path, [(*edge.split(), 1) for edge in edges])
        return graph_accuracy.class_score(outcome(path, values))["score"]

    # For the chain a - b - c, with d apart, by the determinants of its cliques and separator.
    covariance = np.cov(values.T, bias=True)
    ab, bc = (np.linalg.det(covariance[i : i + 2, i : i + 2]) for i in (0, 1))
    expected = -25 * (4 + np.log(ab * bc / covariance[1, 1] * covariance[3, 3])) - 6 * np.log(50)
    assert score("a b ---", "b c ---") == pytest.approx(expected)
    assert score("a b <--", "b c -->") == pytest.approx(expected)
    assert score("a b -->", "c b -->") != pytest.approx(expected)
    with pytest.raises(ValueError, match="no DAG"):
        score("a b ---", "b c ---", "c d ---", "a d ---")
