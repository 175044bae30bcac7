import numpy as np
import pytest
from program import distances_of, refusal, rows_of, run, run_with_figures
from scipy import io, linalg, sparse
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as agreement
from sklearn.neighbors import kneighbors_graph


@pytest.fixture
def cluster(tmp_path):
    """Returns the clusters, the figures and the messages."""

    def call(method, data, count, *options):
        if isinstance(data, np.ndarray):
            np.save(tmp_path / "points.npy", data)
            data = tmp_path / "points.npy"
        files = ["-o", tmp_path / "out.npy"]
        result, figures = run_with_figures(
            tmp_path, "cluster", method, data, "--clusters", count, *files, *options
        )
        return np.load(tmp_path / "out.npy")[:, 0].astype(int), figures, result.stderr

    return call


def blobs(sizes, dims, spread):
    random = np.random.default_rng(0)
    truth = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers = random.normal(0, spread, (len(sizes), dims))
    return centers[truth] + random.normal(size=(len(truth), dims)), truth


@pytest.mark.parametrize(("dims", "count"), [(1, 5), (2, 70), (3, 1), (7, 300), (40, 19)])
def test_kmeans_ends_where_each_point_is_nearest_to_its_mean(cluster, tmp_path, dims, count):
    points = np.random.default_rng(dims).normal(size=(900, dims))
    found, figures, _ = cluster("kmeans", points, count, "--means", tmp_path / "means.npy")
    means = np.array([points[found == c].mean(axis=0) for c in range(count)])
    squares = ((points[:, None] - means) ** 2).sum(axis=2)
    assert np.load(tmp_path / "means.npy") == pytest.approx(means, abs=1e-12)
    assert (squares.argmin(axis=1) == found).all()
    assert figures["inertia"] == pytest.approx(squares.min(axis=1).sum(), rel=1e-10)
    assert figures["sizes"] == sorted(np.bincount(found), reverse=True)
    assert figures["inertia"] <= 1.005 * KMeans(count, random_state=0).fit(points).inertia_


def test_kmeans_keeps_tiny_far_clusters_when_it_samples(cluster):
    points, truth = blobs([20_000, 3000, 200, 10, 2], 5, 200)
    found, *_ = cluster("kmeans", points, 5, "--threads", 3)
    assert agreement(found, truth) == 1
    assert (cluster("kmeans", points, 5, "--threads", 1)[0] == found).all()


def test_kmeans_parts_clusters_that_are_all_equally_far_apart(cluster):
    truth = np.arange(1600) % 80
    points = np.eye(80)[truth] + np.random.default_rng(0).normal(0, 0.01, (1600, 80))
    assert agreement(cluster("kmeans", points, 80)[0], truth) == 1


@pytest.mark.parametrize("change", [lambda x: x * 1e-170, lambda x: x * 1e140, lambda x: x + 1e11])
def test_kmeans_ignores_scale_and_offset(cluster, change):
    points, truth = blobs([60] * 12, 4, 30)
    assert agreement(cluster("kmeans", change(points), 12)[0], truth) == 1


def test_kmeans_resolves_clusters_far_from_all_others(cluster):
    points, truth = blobs([50] * 10, 4, 30)
    points[truth < 4] += 1e10
    found, figures, _ = cluster("kmeans", points, 10)
    assert agreement(found, truth) == 1
    inertia = sum(points[truth == c].var(axis=0).sum() * 50 for c in range(10))
    assert figures["inertia"] == pytest.approx(inertia, rel=1e-4)


@pytest.mark.parametrize("method", ["kmeans", "spectral"])
def test_clusters_are_limited_by_the_distinct_points(cluster, tmp_path, method):
    kinds = np.r_[np.zeros(15_000, int), 1, 2, 2, 3]
    points = np.array([[0.1, 0.7], [0.3, 0.1], [0.9, 0.2], [5, 5]])[kinds]
    assert agreement(cluster(method, points, 4)[0], kinds) == 1
    command = ["cluster", method, tmp_path / "points.npy", "--clusters"]
    assert "4 distinct points, --clusters can be at most 4" in refusal(*command, 5)
    assert "--clusters must be at least 1" in refusal(*command, 0)


@pytest.mark.parametrize("method", ["kmeans", "spectral"])
def test_names_lead_the_table(tmp_path, method):
    (tmp_path / "d.csv").write_text("name,x,y\na,9,9\nb,0,0\nc,0,1\nd,1,0\ne,9,8\n")
    text = run("cluster", method, tmp_path / "d.csv", "--clusters", 2).stdout
    assert text == "id,cluster\na,1\nb,0\nc,0\nd,0\ne,1\n"


@pytest.mark.parametrize("method", ["kmeans", "spectral"])
def test_sparse_counts_go_through_pca(cluster, tmp_path, method):
    truth = np.arange(150) % 3
    counts = np.random.default_rng(0).poisson(0.05 + 4 * (np.arange(60) % 3 == truth[:, None]))
    io.mmwrite(tmp_path / "counts.mtx", sparse.coo_matrix(counts))
    assert agreement(cluster(method, tmp_path / "counts.mtx", 3, "--pca", 4)[0], truth) == 1


@pytest.mark.parametrize(("dims", "pieces"), [(2, 1), (20, 1), (2, 3)])
def test_spectral_has_the_lowest_eigenvalues_of_the_whole_graph(cluster, dims, pieces):
    points = np.random.default_rng(1).random((500, dims))
    points[:, 0] += 9 * (np.arange(500) ** 0.5 * pieces // 23)
    _, figures, _ = cluster("spectral", points, 8)
    graph = kneighbors_graph(points, 12).toarray()
    graph = (graph + graph.T) / 2
    degrees = np.diag(graph.sum(axis=1))
    assert figures["pieces"] == pieces
    assert figures["eigenvalues"] == pytest.approx(
        linalg.eigvalsh(degrees - graph, degrees)[:8], rel=1e-3, abs=1e-10
    )
    assert len(figures["sizes"]) == 8


def test_spectral_agrees_with_scikit_learn_on_touching_shapes(cluster):
    points, truth = make_moons(600, noise=0.08, random_state=0)
    found, figures, _ = cluster("spectral", points, 2)
    peer = SpectralClustering(2, affinity="nearest_neighbors", n_neighbors=13, random_state=0)
    assert figures["pieces"] == 1
    assert agreement(found, truth) >= max(0.9, agreement(peer.fit_predict(points), truth) - 0.01)


def test_spectral_finds_many_barely_joined_clusters(cluster, tmp_path):
    """Their eigenvalues are all but equal, and more than the solver's block is wide."""
    truth = np.arange(1300) // 100
    random = np.random.default_rng(0)
    edges = [(i, i // 100 * 100 + j) for i in range(1300) for j in random.choice(100, 12)]
    edges += [(100 * c, 100 * ((c + 1) % 13) + 1) for c in range(13)]
    lines = "".join(f"{i},{j},1\n" for i, j in sorted(set(edges)) if i != j)
    (tmp_path / "n.csv").write_text("source,target,distance\n" + lines)
    text = run("cluster", "spectral", "--neighbors", tmp_path / "n.csv", "--clusters", 13).stdout
    assert agreement([row["cluster"] for row in rows_of(text)], truth) == 1


def test_spectral_takes_pieces_as_clusters_and_merges_those_left_over(cluster):
    rings, truth = make_circles(400, noise=0.02, factor=0.4, random_state=0)
    found, _, messages = cluster("spectral", distances_of(rings), 2, "--metric", "precomputed")
    assert agreement(found, truth) == 1
    assert "warning" not in messages
    speck = np.random.default_rng(0).normal([1.6, 0], 0.001, (14, 2))
    found, figures, messages = cluster("spectral", np.r_[rings, speck], 2)
    assert figures["pieces"] == 3
    assert agreement(found, np.r_[truth, [0] * 14]) == 1
    assert "were merged" in messages
