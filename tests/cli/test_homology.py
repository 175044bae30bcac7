"""Persistence against stored diagrams, a plain reduction, and shapes whose homology is known."""

import itertools

import numpy as np
import pytest
from program import (
    distances_of,
    load_numbers,
    numbers_of,
    reference_folder,
    refusal,
    run,
    run_with_figures,
)
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching, minimum_spanning_tree
from scipy.spatial.distance import cdist


@pytest.fixture
def homology(tmp_path):
    """Returns the bars, the figures and the messages."""

    def call(points, *options, status=0):
        np.save(tmp_path / "points.npy", points)
        result, figures = run_with_figures(
            tmp_path, "homology", tmp_path / "points.npy", *options, status=status
        )
        assert result.stdout.startswith("dimension,birth,death\n")
        return numbers_of(result.stdout), figures, result.stderr

    return call


def plain_bars(distances, threshold=np.inf):
    """Lists every simplex, and reduces the whole boundary matrix."""
    near = [set(np.flatnonzero(row[:i] <= threshold)) for i, row in enumerate(distances)]
    layer = {(i,): 0.0 for i in range(len(distances))}
    born, bars = set(layer), []
    for dimension in range(3):
        faces = sorted(layer, key=layer.get)
        place = {face: i for i, face in enumerate(faces)}
        above = {
            (*face, i): max(layer[face], *(distances[i, j] for j in face))
            for face in faces
            for i in set.intersection(*(near[j] for j in face))
        }
        columns, next_born = {}, set()
        for simplex in sorted(above, key=above.get):
            column = sum(1 << place[f] for f in itertools.combinations(simplex, dimension + 1))
            while column.bit_length() in columns:
                column ^= columns[column.bit_length()]
            if column:
                columns[column.bit_length()] = column
                face = faces[column.bit_length() - 1]
                born.remove(face)
                bars.append((dimension, layer[face], above[simplex]))
            else:
                next_born.add(simplex)
        bars += [(dimension, layer[face], np.inf) for face in born]
        layer, born = above, next_born
    return np.array(sorted(bar for bar in bars if bar[1] < bar[2] * (1 - 1e-12)))


def assert_same_bars(found, expected, tolerance=1e-9):
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


def are_within(first, second, bound):
    """Whether the bottleneck distance is at most the bound, in each dimension."""
    if not np.array_equal(*(bars[np.isinf(bars[:, 2]), 0] for bars in (first, second))):
        return False
    first, second = (bars[np.isfinite(bars[:, 2])] * [1e9, 1, 1] for bars in (first, second))
    for bars, others in ((first, second), (second, first)):
        long = bars[bars[:, 2] - bars[:, 1] > 2 * bound]
        close = csr_matrix(cdist(long, others, "chebyshev") <= bound)
        if (maximum_bipartite_matching(close, perm_type="column") < 0).any():
            return False
    return True


def sphere(count, dims=3, seed=0):
    points = np.random.default_rng(seed).normal(size=(count, dims))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def random_matrix(random, count, levels=None):
    values = random.random((count, count))
    upper = np.triu(values if levels is None else np.floor(values * levels), 1)
    return upper + upper.T


@pytest.mark.parametrize("name", ["circle", "sphere", "torus"])
def test_reference(name):
    folder = reference_folder("manifold", "persistence")
    found = numbers_of(run("homology", folder / f"{name}.csv", "--max-dimension", 2).stdout)
    assert_same_bars(found, load_numbers(folder / f"{name}_persistence.csv"), 1e-5)


@pytest.mark.parametrize("seed", range(24))
def test_equals_plain_reduction(homology, seed):
    random = np.random.default_rng(seed)
    count = random.integers(12, 22)
    distances = [
        lambda: random_matrix(random, count),
        lambda: random_matrix(random, count, levels=6),
        lambda: distances_of(random.integers(0, 2, (count, 5)), power=1),
        lambda: distances_of(sphere(count, 4, seed)[random.integers(0, count, count + 4)]),
    ][seed % 4]()
    threshold = np.quantile(distances, 0.65) if seed % 3 == 0 else np.inf
    options = ["--metric", "precomputed", "--threshold", threshold]
    expected = plain_bars(distances, threshold)
    for top in (2, seed // 4 % 2):
        found = homology(distances, *options, "--max-dimension", top)[0]
        assert_same_bars(found, expected[expected[:, 0] <= top])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
def test_metrics(homology, metric):
    points = sphere(20, 4)
    distances = cdist(points, points, metric.replace("manhattan", "cityblock"))
    found = homology(points, "--metric", metric, "--max-dimension", 2)[0]
    assert_same_bars(found, plain_bars(distances))


def test_tangled_links(homology):
    distances = random_matrix(np.random.default_rng(0), 90)
    options = ["--metric", "precomputed", "--threshold", 0.4, "--max-dimension", 2]
    assert_same_bars(homology(distances, *options)[0], plain_bars(distances, 0.4))


@pytest.mark.parametrize(("dims", "threshold"), [(3, 0.115), (12, 0.8)])
def test_sparse_graph_in_tiles(homology, dims, threshold):
    points = np.random.default_rng(1).random((1500, dims))
    expected = plain_bars(cdist(points, points), threshold)
    assert (expected[:, 0] == 2).any()
    options = ["--threshold", threshold, "--max-dimension", 2]
    assert_same_bars(homology(points, *options)[0], expected)


def test_threads_and_order_change_nothing(homology):
    points = np.round(sphere(300) * 8)
    one = homology(points, "--max-dimension", 2, "--threads", 1)[0]
    assert np.array_equal(one, homology(points[::-1], "--max-dimension", 2, "--threads", 5)[0])
    voids = one[one[:, 0] == 2]
    assert np.sum(voids[:, 2] - voids[:, 1] > 5) == 1


def test_grid_has_no_bars_from_rounding(homology):
    points = np.array(list(itertools.product(np.arange(7) / 10, repeat=2)))
    bars = homology(points, "--max-dimension", 2)[0]
    assert_same_bars(bars[bars[:, 0] > 0], np.tile([1, 0.1, 0.02**0.5], (36, 1)))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_octahedron_at_any_scale(homology, scale):
    bars = homology(np.r_[np.eye(3), -np.eye(3)] * scale, "--max-dimension", 2)[0]
    expected = [[0, 0, 2**0.5]] * 5 + [[0, 0, np.inf], [2, 2**0.5, 2]]
    assert_same_bars(bars / [1, scale, scale], np.array(expected))


@pytest.mark.parametrize("options", [[], ["--max-dimension", 0], ["--threshold", 0]])
def test_one_distinct_point(homology, options):
    assert homology(np.ones((5, 2)), *options)[0].tolist() == [[0, 0, np.inf]]


def test_components_are_the_spanning_tree(homology):
    points = np.random.default_rng(0).normal(size=(600, 10))
    deaths = np.sort(minimum_spanning_tree(cdist(points, points)).data)
    np.testing.assert_allclose(homology(points, "--max-dimension", 0)[0][:-1, 2], deaths)


@pytest.mark.parametrize("dims", [2, 12])
def test_landmarks_are_farthest_points(homology, dims):
    points = np.random.default_rng(0).integers(0, 200, (6000, dims)).astype(float)
    chosen, gaps = [], np.full(len(points), np.inf)
    for _ in range(60):
        chosen.append(gaps.argmax())
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
    bars, figures, summary = homology(points, "--landmarks", 60)
    assert np.array_equal(bars, homology(points[chosen])[0])
    assert figures["cover_radius"] == pytest.approx(gaps.max())
    assert f"off by {2 * gaps.max():.3g}" in summary


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_landmarks_keep_their_bound(homology, metric):
    points = sphere(300, 2)
    data = distances_of(points) ** 3 if metric == "precomputed" else points
    exact = homology(data, "--metric", metric)[0]
    bars, figures, _ = homology(data, "--metric", metric, "--landmarks", 40)
    assert are_within(bars, exact, figures["error_bound"])
    assert not are_within(bars, exact, figures["error_bound"] / 1000)
    assert figures["error_bound"] < np.ptp(exact[-1, 1:]) / 3


def test_large_input_takes_landmarks_and_says_so(homology):
    points = np.c_[np.random.default_rng(0).random(2100)]
    _, figures, messages = homology(points, "--max-dimension", 2, "--quiet")
    assert figures["landmarks"] == 1000
    assert "all 2,100 points is too large" in messages
    _, figures, messages = homology(points, "--max-dimension", 2, "--threshold", 0.01, "--quiet")
    assert (figures["landmarks"], figures["error_bound"], messages) == (None, 0, "")


def test_costly_reduction_halves_the_points(homology):
    points = sphere(400, 100)
    bars, figures, messages = homology(points, "--budget", 1_000_000, "--quiet")
    assert figures["landmarks"] in (100, 200)
    assert "all 400 points is too large" in messages
    assert np.array_equal(bars, homology(points, "--landmarks", figures["landmarks"])[0])


def test_stop_keeps_whole_dimensions(homology):
    distances = random_matrix(np.random.default_rng(0), 500)
    options = ["--metric", "precomputed", "--max-dimension"]
    bars, figures, messages = homology(distances, *options, 2, "--time-limit", 1, status=3)
    finished = len(figures["bars"])
    assert f"lacks all bars from dimension {finished} on" in messages
    assert np.array_equal(bars, homology(distances, *options, finished - 1)[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-dimension", 3], "--max-dimension must be 0, 1 or 2"),
        (["--threshold", -1], "--threshold must be at least 0"),
        (["--threshold", "nan"], "--threshold must be at least 0"),
        (["--landmarks", 0], "--landmarks must be at least 1"),
        (["--metric", "precomputed"], "square"),
        (["-o", "bars.npy"], ".csv or .tsv"),
        (["--landmarks", 70_000], "limit of 2^31"),
        (["--landmarks", 70_000, "--threshold", 0.3, "--memory", "1GB"], "lower --landmarks"),
    ],
)
def test_refusals(tmp_path, options, message):
    np.save(tmp_path / "points.npy", sphere(70_000))
    assert message in refusal("homology", tmp_path / "points.npy", *options)
