import numpy as np
import pytest
from program import (
    DATA,
    distances_of,
    error_up_to_sign,
    explained,
    load_numbers,
    refusal,
    save_table,
)

LDA = DATA / "reference/lda"


def test_lda_is_that_of_scikit_learn(embed):
    found = embed("lda", LDA / "points.csv", "--labels", LDA / "labels.csv", "--dims", 3)[0]
    assert error_up_to_sign(found, load_numbers(LDA / "lda.csv")) < 1e-6
    assert "at most 3" in refusal(
        "embed", "lda", LDA / "points.csv", "--labels", LDA / "labels.csv", "--dims", 4
    )


def test_lda_matches_words_by_name_and_takes_wide_data(embed, tmp_path):
    classes = np.arange(40) % 2
    values = np.random.default_rng(0).normal(size=(40, 90)) + classes[:, None]
    rows = [f"s{i}," + ",".join(map(str, row)) for i, row in enumerate(values)]
    (tmp_path / "data.csv").write_text(
        "\n".join(["," + ",".join(f"g{j}" for j in range(90)), *rows])
    )
    labels = [f"s{i},{['T cell', 'B cell'][classes[i]]}" for i in np.roll(np.arange(40), 7)]
    (tmp_path / "labels.csv").write_text("\n".join(["id,type", *labels]))
    found, _, messages = embed("lda", tmp_path / "data.csv", "--labels", tmp_path / "labels.csv")
    assert explained(classes[:, None], found) > 0.9 and "principal components" in messages
    (tmp_path / "labels.csv").write_text("\n".join(labels[1:]))
    assert "lacks the sample s33" in refusal(
        "embed", "lda", tmp_path / "data.csv", "--labels", tmp_path / "labels.csv"
    )


def test_lpp_with_more_variables_than_samples_is_nearly_the_eigenmap(embed, simulate):
    points = simulate("s-curve", 80, "--variables", 150, "--noise", 0.01)[0]
    assert explained(embed("eigenmap", points, "-k", 8)[0], embed("lpp", points, "-k", 8)[0]) > 0.99


def test_ica_unmixes(embed):
    random = np.random.default_rng(0)
    sources = np.c_[random.laplace(size=3000), random.uniform(size=3000), np.sin(np.arange(3000))]
    found = embed("ica", sources @ random.normal(size=(3, 7)), "--dims", 3)[0]
    assert np.abs(np.corrcoef(sources.T, found.T)[:3, 3:]).max(axis=1).min() > 0.995
    assert np.cov(found.T, bias=True) == pytest.approx(np.eye(3), abs=1e-8)


def test_ppca_has_its_closed_form_and_takes_gaps(embed):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(400, 2))
    values = (
        hidden @ (random.normal(size=(2, 12)) * [[3], [1]])
        + 0.3 * random.normal(size=(400, 12))
        + 5
    )
    variances, axes = np.linalg.eigh(np.cov(values.T, bias=True))
    noise, top = variances[:-2].mean(), variances[:-3:-1]
    expected = (values - values.mean(axis=0)) @ axes[:, :-3:-1] * np.sqrt(top - noise) / top
    found, figures, _ = embed("ppca", values)
    assert error_up_to_sign(found, expected) < 1e-8 and figures["noise_variance"] == pytest.approx(
        noise
    )

    values[random.random(values.shape) < 0.3] = np.nan
    found, figures, messages = embed("ppca", values)
    assert explained(hidden, found) > 0.95 and "are missing" in messages
    assert figures["noise_variance"] == pytest.approx(0.09, rel=0.1)


def test_the_polynomial_and_linear_kernels_follow_their_definitions(embed):
    points = np.random.default_rng(0).normal(size=(90, 4)) * [3, 2, 1, 1] + 1
    centering = np.eye(90) - 1 / 90
    values, vectors = np.linalg.eigh(centering @ (0.2 * points @ points.T + 2) ** 2 @ centering)
    found = embed(
        "kpca", points, "--kernel", "polynomial", "--gamma", 0.2, "--degree", 2, "--coef0", 2
    )[0]
    assert error_up_to_sign(found, vectors[:, :-3:-1] * np.sqrt(values[:-3:-1])) < 1e-6
    assert np.all(embed("kpca", points, "--kernel", "linear")[0] == embed("pca", points)[0])


def test_landmarks_give_nearly_the_exact_kernel_pca(embed, simulate):
    points = simulate("s-curve", 900)[0]
    found, figures, _ = embed("kpca", points, "--landmarks", 100)
    assert figures["route"] == "landmarks" and explained(embed("kpca", points)[0], found) > 0.99


def test_diffusion_on_the_graph_follows_a_sheet(embed, simulate):
    points, truth = simulate("s-curve", 2100)
    found, figures, _ = embed("diffusion", points)
    assert "neighbor graph" in figures["solver"] and explained(truth[:, :1], found) > 0.95


def test_mvu_unfolds_and_keeps_the_distances(embed, simulate):
    points, truth = simulate("s-curve", 400)
    found, figures, _ = embed("mvu", points, "-k", 8, "--iterations", 400)
    assert explained(truth, found) > 0.98
    given = distances_of(points)
    near = given <= np.sort(given)[:, [8]]
    near |= near.T
    error = np.linalg.norm((distances_of(found) - given)[near]) / np.linalg.norm(given[near])
    assert figures["distance_error"] == pytest.approx(error) and error < 0.05


@pytest.mark.parametrize("method", ["kpca", "lpp", "ica", "ppca", "diffusion"])
def test_scale_and_offset_change_no_shape(method, embed, tmp_path):
    points = np.random.default_rng(0).laplace(size=(100, 3)) * [3, 2, 1]
    moved = save_table(tmp_path / "moved.csv", (points + 1e6) * 1e-40, list("abc"))
    assert embed(method, moved)[0] == pytest.approx(embed(method, points)[0], abs=1e-4)


@pytest.mark.parametrize(
    "line", ["{row},{label}", '"{row}" "{label} cell"', "CD{label}, naive", "{label} cell"]
)
def test_labels_are_read_as_users_save_them(line, embed, tmp_path):
    classes = load_numbers(LDA / "labels.csv").ravel().astype(int)
    rows = np.roll(np.arange(len(classes)), 7 if "row" in line else 0)
    (tmp_path / "labels.txt").write_text(
        "\n".join(["x", *(line.format(row=i + 1, label=classes[i]) for i in rows)])
    )
    found = embed("lda", LDA / "points.csv", "--labels", tmp_path / "labels.txt", "--dims", 3)[0]
    assert error_up_to_sign(found, load_numbers(LDA / "lda.csv")) < 1e-6


@pytest.mark.parametrize("shape", [(25_001, 45), (1500, 300), (40, 333)])
@pytest.mark.parametrize("order", "CF")
def test_pca_is_the_singular_value_decomposition(shape, order, embed):
    random = np.random.default_rng(0)
    points = random.normal(size=shape) * np.geomspace(10, 0.01, shape[1]) + 1e5
    left, values, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    found, figures, _ = embed("pca", np.asarray(points, order=order), "--dims", 3, "--threads", 3)
    assert error_up_to_sign(found, (left * values)[:, :3]) < 1e-6
    assert figures["explained_variance"] == pytest.approx((values**2 / (values**2).sum())[:3])
    assert np.array_equal(embed("pca", points, "--dims", 3, "--threads", 1)[0], found)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "precomputed"])
def test_trustworthiness_follows_its_definition(metric, embed):
    points = np.random.default_rng(0).normal(size=(203, 141))
    distances = distances_of(points, 1 if metric == "manhattan" else 2)
    data = distances if metric == "precomputed" else points
    found, figures, _ = embed("mds", data, "--metric", metric)
    ranks = distances.argsort(axis=1).argsort(axis=1)
    shown = np.take_along_axis(ranks, distances_of(found).argsort(axis=1)[:, 1:13], axis=1)
    loss = 2 * np.maximum(shown - 12, 0).mean() / (2 * len(points) - 37)
    assert 1 - figures["trustworthiness"] == pytest.approx(loss, rel=1e-9)


@pytest.mark.parametrize("method", ["pca", "ppca", "ica"])
def test_repeated_rows_count_once_in_trustworthiness(method, embed):
    points = np.random.default_rng(0).uniform(size=(100, 6)) * np.arange(1, 7)
    once, often = (embed(method, data)[1] for data in (points, np.repeat(points, 20, axis=0)))
    assert often["trustworthiness"] == pytest.approx(once["trustworthiness"], abs=1e-3)


def test_a_label_heading_in_front_needs_a_column_of_samples(embed, tmp_path):
    points = load_numbers(LDA / "points.csv")
    classes = load_numbers(LDA / "labels.csv").ravel().astype(int)
    data, labels = tmp_path / "named.csv", tmp_path / "labels.csv"
    lines = [",".join(map(str, [f"s{i}", *row])) for i, row in enumerate(points)]
    data.write_text(
        "\n".join([",".join(["id", *map("x{}".format, range(points.shape[1]))]), *lines])
    )

    def save(header, line):
        pairs = reversed(list(enumerate(classes)))
        labels.write_text("\n".join([header, *(line.format(*pair) for pair in pairs)]))

    for header, line in (
        ("label,id", "c{1},s{0}"),
        ("class,of", "c{1},s{0}"),
        ("target,type", "s{},c{}"),
    ):
        save(header, line)
        found = embed("lda", data, "--labels", labels, "--dims", 3)[0]
        assert error_up_to_sign(found, load_numbers(LDA / "lda.csv")) < 1e-6
    save("label,confidence", "c{1},1")
    assert "FILE:label" in refusal("embed", "lda", data, "--labels", labels)
