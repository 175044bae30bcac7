"""Row numbers are those of the input. The oracle is a file that lacks the rows with gaps."""

import numpy as np
import pytest
from program import distances_of, numbers_of, refusal, rows_of, run, save_table

DROP = "--missing", "drop-rows"
GAPS = [0, 7, 8]
KEPT = np.delete(np.arange(40), GAPS)
POINTS = np.random.default_rng(0).normal(size=(40, 3))


@pytest.fixture
def gapped(tmp_path):
    def call(values=POINTS):
        values = values.copy()
        values[GAPS, 1] = np.nan
        return save_table(tmp_path / "gapped.csv", values, "xyz"), *DROP

    return call


@pytest.fixture
def clean(tmp_path):
    return save_table(tmp_path / "clean.csv", POINTS[KEPT], "xyz")


def numbers(*arguments):
    return numbers_of(run(*arguments).stdout)


def test_neighbors(gapped, clean, tmp_path):
    expected = numbers("neighbors", clean)
    expected[:, :2] = KEPT[expected[:, :2].astype(int)]
    np.testing.assert_array_equal(numbers("neighbors", *gapped()), expected)

    matrix = save_table(tmp_path / "matrix.csv", distances_of(POINTS), [f"p{i}" for i in range(40)])
    options = "--metric", "precomputed", "--drop", ",".join(f"p{i}" for i in GAPS)
    np.testing.assert_allclose(numbers("neighbors", matrix, *options), expected)


def test_geodesics_from_given_sources_and_neighbors(gapped, clean, tmp_path):
    table = tmp_path / "neighbors.csv"
    run("neighbors", *gapped(), "-o", table)
    expected = np.c_[KEPT, numbers("geodesics", clean)[:, 1:]][[-1, 0]]
    for options in ([], ["--neighbors", table]):
        found = numbers("geodesics", *gapped(), "--sources", "39,1", *options)
        np.testing.assert_allclose(found, expected)
    assert "row 7, which was left out" in refusal("geodesics", *gapped(), "--sources", 7)
    table.write_text("source,target,distance\n1,2,0.5\n1,8,0.5\n")
    assert "point 8, which was left out" in refusal("geodesics", *gapped(), "--neighbors", table)


def test_neighbors_of_dropped_rows_need_their_data(gapped, tmp_path):
    table = tmp_path / "neighbors.csv"
    run("neighbors", *gapped(), "-o", table)
    assert "give DATA too" in refusal("cluster", "spectral", "--neighbors", table, "--clusters", 2)


def test_select_goes_on_from_its_own_rows(gapped, clean, tmp_path):
    def chosen(*arguments):
        return [int(row["row"]) for row in rows_of(run("select", *arguments).stdout, ",")]

    options = "--candidates", 1, "--count"
    rows = chosen(*gapped(), *options, 5)
    assert rows == list(KEPT[chosen(clean, *options, 5)])
    labels = tmp_path / "labels.csv"
    labels.write_text(f"row,label\n{rows[0]},a\n{rows[1]},b\n")
    assert chosen(*gapped(), *options, 3, "--labels", labels) == rows[2:]


@pytest.mark.parametrize("form", ["lines", "listed", "array"])
def test_labels_stay_with_their_rows(form, gapped, tmp_path):
    given = {7: 1, 9: 2, 20: 3, 39: 4}
    file = tmp_path / ("labels.npy" if form == "array" else "labels.csv")
    if form == "array":
        np.save(file, [given.get(row, np.nan) for row in range(40)])
    elif form == "lines":
        file.write_text("".join(f"{given.get(row, '')}\n" for row in range(40)))
    else:
        file.write_text("".join(f"{row},{label}\n" for row, label in given.items()))
    result = run("label", *gapped(), "--labels", file)
    found = numbers_of(result.stdout)
    assert list(found[:, 0]) == list(KEPT)
    assert found[np.isin(KEPT, list(given)), 1:].tolist() == [[2, 1], [3, 1], [4, 1]]
    assert "labelled samples were left out: 7" in result.stderr


def test_clusters_serve_as_labels_of_the_same_rows(gapped, clean, tmp_path):
    def discriminants(*data):
        run("cluster", "kmeans", *data, "--clusters", 3, "-o", tmp_path / "clusters.csv")
        return numbers("embed", "lda", *data, "--labels", tmp_path / "clusters.csv")

    np.testing.assert_allclose(discriminants(*gapped())[:, 1:], discriminants(clean))


def test_messages_name_the_rows_of_the_input(gapped, tmp_path):
    values = np.abs(POINTS).round() + 1
    values[20] = 0
    assert "row 21 is all zero" in refusal("neighbors", *gapped(values), "--metric", "cosine")
    labels = tmp_path / "labels.npy"
    np.save(labels, np.where(np.arange(40) == 20, np.nan, np.arange(40) % 3))
    assert "row 21 has no label" in refusal("embed", "lda", *gapped(), "--labels", labels)
    values[20] = -1
    graph = tmp_path / "graph.tsv"
    graph.write_text("from\tto\tedge\nx\ty\t---\n")
    options = "--model", "loglinear", "--counts", "z"
    assert "row 21 of z" in refusal("graph", "fit", graph, *gapped(values), *options)
