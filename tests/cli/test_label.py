import io

import numpy as np
import pandas as pd
import pytest
from program import distances_of, refusal, run, run_with_figures
from sklearn.datasets import load_digits, make_circles, make_moons
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelPropagation

RIDGE, SMOOTHNESS, TAIL = 0.0002, 0.002, 0.001


@pytest.fixture
def command(tmp_path):
    """Takes labels by row. Returns the table, the figures and the messages."""

    def call(name, points, labels, *options):
        np.save(tmp_path / "points.npy", points)
        if labels:
            lines = "".join(f"{row},{label}\n" for row, label in labels.items())
            (tmp_path / "labels.csv").write_text("row,label\n" + lines)
            options = (*options, "--labels", tmp_path / "labels.csv")
        result, figures = run_with_figures(tmp_path, name, tmp_path / "points.npy", *options)
        table = pd.read_csv(io.StringIO(result.stdout), skip_blank_lines=False)
        return table, figures, result.stderr

    return call


def weights_of(points, heat=np.inf):
    graph = kneighbors_graph(points, 12).toarray()
    return np.maximum(graph, graph.T) * np.exp(-(distances_of(points) ** 2) / heat)


def laplacian_of(weights):
    return np.diag(weights.sum(axis=1)) - weights


def kernel_of(points, gamma):
    squares = gamma * distances_of(points) ** 2
    return np.exp(-squares) + TAIL / (1 + squares)


def assert_classes(table, scores, labels):
    free = np.setdiff1d(np.arange(len(scores)), list(labels))
    shares = scores.max(axis=1) / scores.clip(0).sum(axis=1)
    assert (table.label[free] == scores.argmax(axis=1)[free]).all()
    assert table.confidence[free].to_numpy() == pytest.approx(shares[free], abs=1e-6)
    assert list(table.label[list(labels)]) == list(labels.values())
    assert (table.confidence[list(labels)] == 1).all()


def test_laprls_is_the_dense_solution(command):
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 6))
    labels = {row: row % 5 for row in range(0, 300, 13)}
    is_labelled = np.isin(np.arange(300), list(labels))

    def solve(gamma, heat, targets):
        kernel, laplacian = kernel_of(points, gamma), laplacian_of(weights_of(points, heat))
        matrix = (np.diag(is_labelled) + SMOOTHNESS * laplacian) @ kernel + RIDGE * np.eye(300)
        return kernel @ np.linalg.solve(matrix, is_labelled[:, None] * targets)

    table, figures, _ = command("label", points, labels)
    assert_classes(table, solve(figures["gamma"], np.inf, np.eye(5)[np.arange(300) % 5]), labels)

    values = 100 + points[:, :1]
    options = ["--numeric", "--gamma", 0.3, "--heat", 4]
    table, *_ = command("label", points, {row: values[row, 0] for row in labels}, *options)
    mean = values[is_labelled].mean()
    expected = np.where(is_labelled[:, None], values, mean + solve(0.3, 4, values - mean))
    assert table.to_numpy() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("count", "dims"), [(400, 2), (900, 30)], ids=["factored", "iterated"])
def test_propagation_is_the_harmonic_solution(command, count, dims):
    points = np.random.default_rng(0).random((count, dims))
    labels = {row: row % 6 for row in range(19)}
    weights = weights_of(points, heat=dims)
    laplacian, given = laplacian_of(weights), np.eye(6)[list(labels.values())]
    scores = np.r_[given, np.linalg.solve(laplacian[19:, 19:], weights[19:, :19] @ given)]
    table, *_ = command("label", points, labels, "--method", "propagation", "--heat", dims)
    assert_classes(table, scores, labels)

    peer = LabelPropagation(kernel=lambda *_: weights.copy(), tol=1e-4, max_iter=10_000)
    peer.fit(points, [labels.get(row, -1) for row in range(count)])
    assert (peer.transduction_ == table.label).mean() > 0.99


@pytest.mark.parametrize("shape", [make_moons, make_circles])
def test_one_label_a_shape_is_enough(command, shape):
    options = {"factor": 0.5} if shape is make_circles else {}
    points, truth = shape(1500, noise=0.05, random_state=0, **options)
    labels = {int(np.argmax(truth == c)): c for c in (0, 1)}
    options = ["--landmarks", 500, "--graph-points", 1000]
    table, *_ = command("label", points, labels, *options, "--threads", 3)
    assert (table.label == truth).mean() > 0.99
    assert table.equals(command("label", points, labels, *options, "--threads", 1)[0])


def test_a_piece_without_labels_is_left_empty_by_propagation_only(command):
    points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 50, 70], 30)[:, None]
    table, figures, messages = command("label", points, {0: "a", 30: "b"}, "--method=propagation")
    assert list(table.label.fillna("")) == ["a"] * 30 + ["b"] * 30 + [""] * 30
    assert list(table.confidence) == [1] * 60 + [0] * 30
    assert figures["unreached"] == 30
    assert "no label reaches 30 samples" in messages
    assert list(command("label", points, {0: "a", 30: "b"})[0].label) == ["a"] * 30 + ["b"] * 60


def test_repeated_rows_share_their_labels(command):
    points = np.r_[np.zeros((4, 1)), np.arange(1.0, 20)[:, None]]
    table, *_ = command("label", points, {0: -1, 1: 1, 2: -1}, "--method", "propagation")
    assert list(table.label) == [-1, 1] + [-1] * 21
    assert table.confidence[3:].to_numpy() == pytest.approx(2 / 3)


@pytest.fixture
def named(tmp_path):
    """The arguments for six samples in two groups, with some text as their labels."""

    def call(text):
        rows = zip("abcdef", [0, 1, 2, 50, 51, 52], strict=True)
        (tmp_path / "d.csv").write_text("name,x,y\n" + "".join(f"{n},{x},0\n" for n, x in rows))
        (tmp_path / "l.csv").write_text(text, newline="")
        return ["label", tmp_path / "d.csv", "--labels", tmp_path / "l.csv"]

    return call


@pytest.mark.parametrize(
    "text",
    [
        "\nT cell\n\n\nB\n\n",
        "label\n\nT cell\n\n\nB\n",
        '0\n""\nT cell\n""\n""\nB\n""\n',
        "kind\r\nNA\r\nT cell\r\nNA\r\nNA\r\nB\r\nNA\r\n",
        "-1\nT cell\n-1\n-1\nB\n-1\n",
        "e,B\nb,T cell\n",
        "\ufeffname;kind\na;\nb;T cell\nc;\ne;B\n",
        "row\tkind\n4\tB\n1\tT cell\n",
        "Row,kind\ne,B\nb,T cell\n",
        "cell_barcode,kind\ne,B\nb,T cell\n",
        "id,row,label\ne,4,B\nb,1,T cell\nc,2\n",
    ],
)
def test_each_way_to_write_partial_labels(named, text):
    table = pd.read_csv(io.StringIO(run(*named(text)).stdout))
    assert list(table.columns) == ["id", "label", "confidence"]
    assert list(table.id) == list("abcdef")
    assert list(table.label) == ["T cell"] * 3 + ["B"] * 3
    assert list(table.confidence[[1, 4]]) == [1, 1]


@pytest.mark.parametrize("none", [np.nan, -1])
def test_an_array_of_partial_labels(named, tmp_path, none):
    np.save(tmp_path / "l.npy", [none, 7, none, none, 3, none])
    arguments = [tmp_path / "l.npy" if word == tmp_path / "l.csv" else word for word in named("")]
    assert list(pd.read_csv(io.StringIO(run(*arguments).stdout)).label) == [7, 7, 7, 3, 3, 3]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x\ny\n", [], "2 lines for 6 samples"),
        ("id,label\nb,x\nz,y\n", [], 'line 3: no sample is named "z"'),
        ("David,x\nb,y\n", [], 'line 1: no sample is named "David"'),
        ("row,label\n6,x\n", [], '"6" is not a row from 0 to 5'),
        ("b,x\nb,y\n", [], "line 2 gives the sample b another label"),
        ("id,label\nb,\n", [], "no sample has a label"),
        ("b,1\nc,x\n", ["--numeric"], '"x" is no finite number'),
        ("b,x\n", ["--heat=-1"], "--heat must be above 0"),
        ("b,x\n", ["--ridge", 0], "--ridge must be above 0"),
        ("b,x\n", ["--method", "propagation", "--gamma", 1], "takes no --gamma"),
    ],
)
def test_bad_labels_are_refused(named, text, options, message):
    assert message in refusal(*named(text), *options)


def test_select_is_greedy_for_the_determinant(command):
    points = np.random.default_rng(0).normal(size=(50, 5))
    table, figures, _ = command("select", points, {7: "x"}, "--count", 6, "--candidates", 1)
    features = np.linalg.cholesky(kernel_of(points, figures["gamma"]))
    prior = (
        RIDGE * np.eye(50) + SMOOTHNESS * features.T @ laplacian_of(weights_of(points)) @ features
    )

    def volume(rows):
        return np.linalg.slogdet(prior + features[rows].T @ features[rows])[1]

    chosen = [7]
    for row, gain in zip(table.row, figures["gains"], strict=True):
        assert row == max(set(range(50)) - set(chosen), key=lambda i: volume([*chosen, i]))
        assert gain == pytest.approx(volume([*chosen, row]) - volume(chosen))
        chosen.append(row)


def test_select_continues_and_beats_random_choice(command):
    points, truth = (part[:700] for part in load_digits(return_X_y=True))
    options = ["--landmarks", 200]
    rows = list(command("select", points, {}, "--count", 15, *options)[0].row)
    more, *_ = command("select", points, {i: truth[i] for i in rows[:6]}, "--count", 9, *options)
    assert list(more.row) == rows[6:]

    def accuracy(rows):
        table, *_ = command("label", points, {i: truth[i] for i in rows}, *options)
        return (table.label == truth).mean()

    random = np.random.default_rng(0)
    assert accuracy(rows) > max(accuracy(random.choice(700, 15, replace=False)) for _ in range(3))


def test_select_takes_each_point_once(command, tmp_path):
    points = np.tile(np.random.default_rng(0).normal(size=(20, 3)), (3, 1))
    table, *_ = command("select", points, {25: "x"}, "--count", 19)
    assert sorted(table.row) == [row for row in range(20) if row != 5]
    assert "--count can be at most 20" in refusal("select", tmp_path / "points.npy", "--count", 21)


def test_no_listed_label_is_lost_or_moved(tmp_path):
    data, labels = tmp_path / "data.csv", tmp_path / "labels.csv"
    data.write_text("id,x\n" + "".join(f"s{i},{i // 10 * 100 + i}\n" for i in range(20)))
    labels.write_text("S0,A\ns10,B\n")
    assert 'no sample is named "S0"' in refusal("label", data, "--labels", labels)
    data.write_text("x,kind\n" + "".join(f"{i // 10 * 100 + i},{i // 10}\n" for i in range(20)))
    assert "of 1 variable" in run("label", data, "--labels", f"{data}:kind").stderr
    labels.write_text('"","label"\n"10","A"\n"11","B"\n')
    found = run("label", data, "--labels", labels, "--drop", "kind").stdout.splitlines()
    assert [line[0] for line in found[1:]] == ["A"] * 10 + ["B"] * 10


def test_all_rows_but_the_first_still_count_from_zero(command):
    points = np.array([0, 1, 2, 50, 51, 52.0])[:, None]
    table, *_ = command("label", points, dict(enumerate("aabbb", start=1)))
    assert list(table.label) == list("aaabbb")
