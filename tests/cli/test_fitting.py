"""graph fit and graph collapse, against plain computations on the whole model."""

import itertools
import json

import networkx as nx
import numpy as np
import pytest
from program import numbers_of, refusal, rows_of, run, run_with_figures, save_table
from scipy.special import chdtrc, stdtr


def names_of(count):
    return [f"X{i}" for i in range(count)]


def save_graph(path, graph, edge="---"):
    edges = [{"from": f"X{a}", "to": f"X{b}", "edge": edge} for a, b in graph.edges]
    path.write_text(json.dumps({"nodes": [f"X{a}" for a in graph], "edges": edges}))
    return path


@pytest.fixture
def files(tmp_path):
    def call(graph, values, edge="---"):
        data = save_table(tmp_path / "values.csv", values, names_of(values.shape[1]))
        return save_graph(tmp_path / "graph.json", graph, edge), data

    return call


@pytest.fixture
def fit(tmp_path):
    def call(*arguments):
        return run_with_figures(tmp_path, "graph", "fit", *arguments)

    return call


def random_graph(seed, nodes):
    return nx.gnm_random_graph(nodes, nodes + seed % nodes, seed=seed)


def correlated(seed, samples, count):
    random = np.random.default_rng(seed)
    mixing = np.eye(count) + random.normal(size=(count, count)) / 2
    return random.normal(size=(samples, count)) @ mixing * random.uniform(0.1, 10, count) + 3


def atoms_by_definition(graph):
    cliques = [[], *nx.enumerate_all_cliques(graph)]
    for clique in cliques:
        parts = list(nx.connected_components(graph.subgraph(set(graph) - set(clique))))
        if len(parts) > 1:
            found = set()
            for part in parts:
                found |= atoms_by_definition(graph.subgraph(part | set(clique)).copy())
            return {atom for atom in found if not any(atom < other for other in found)}
    return {frozenset(graph)}


def whole_gaussian_fit(covariance, graph):
    """Iterative proportional scaling of the whole precision matrix."""
    precision = np.diag(1 / np.diag(covariance))
    blocks = [np.ix_(clique, clique) for clique in nx.find_cliques(graph)]
    while True:
        before = precision.copy()
        for block in blocks:
            fitted = np.linalg.inv(precision)[block]
            precision[block] += np.linalg.inv(covariance[block]) - np.linalg.inv(fitted)
        if np.allclose(before, precision, rtol=1e-11, atol=1e-13):
            return precision


@pytest.mark.parametrize("seed", range(12))
def test_a_gaussian_fit_by_pieces_is_the_fit_of_the_whole(seed, files, fit, tmp_path):
    graph, values = random_graph(seed, 12), correlated(seed, 60, 12)
    result, figures = fit(*files(graph, values), "--precision", tmp_path / "k.npy")
    covariance = np.cov(values.T, bias=True)
    precision = whole_gaussian_fit(covariance, graph)
    assert np.load(tmp_path / "k.npy") == pytest.approx(precision, rel=1e-7, abs=1e-10)
    for row in rows_of(result.stdout):
        a, b = int(row["from"][1:]), int(row["to"][1:])
        partial = -precision[a, b] / np.sqrt(precision[a, a] * precision[b, b])
        assert float(row["strength"]) == pytest.approx(partial, rel=1e-5)
    deviance = -60 * np.linalg.slogdet(precision @ covariance)[1]
    assert figures["deviance"] == pytest.approx(deviance)
    assert figures["degrees_of_freedom"] == 66 - graph.size()
    assert figures["p_value"] == pytest.approx(chdtrc(66 - graph.size(), deviance))
    assert figures["log_likelihood"] == pytest.approx(
        30 * (np.linalg.slogdet(precision / (2 * np.pi))[1] - 12)
    )
    atoms = atoms_by_definition(graph)
    assert (figures["pieces"], figures["largest_piece"]) == (len(atoms), max(map(len, atoms)))


@pytest.mark.parametrize(
    ("graph", "samples"),
    [(nx.gnm_random_graph(300, 500, seed=1), 30), (nx.complete_bipartite_graph(12, 12), 11)],
    ids=["sparse", "degrees above the samples"],
)
def test_with_few_samples_the_fit_solves_the_likelihood_equations(
    graph, samples, files, fit, tmp_path
):
    values = correlated(0, samples, len(graph))
    result, figures = fit(*files(graph, values), "--precision", tmp_path / "k.npy")
    precision = np.load(tmp_path / "k.npy")
    is_free = nx.to_numpy_array(graph) + np.eye(len(graph)) > 0
    assert not precision[~is_free].any()
    assert np.linalg.eigvalsh(precision)[0] > 0
    covariance = np.cov(values.T, bias=True)
    assert np.linalg.inv(precision)[is_free] == pytest.approx(covariance[is_free], rel=1e-5)
    assert figures["deviance"] is None
    assert "no deviance" in result.stderr


def test_a_square_on_three_samples_has_a_fit_just_if_its_lines_are_not_in_order(files):
    """Buhl (1993): centered, each variable is a line in a plane."""
    plane = np.linalg.qr(np.c_[np.ones(4), np.eye(4)[:, :2]])[0][:, 1:]
    for degrees, exists in [([0, 40, 80, 120], False), ([0, 80, 40, 120], True)]:
        angles = np.radians(degrees)
        values = plane @ [np.cos(angles), np.sin(angles)]
        result = run("graph", "fit", *files(nx.cycle_graph(4), values), status=0 if exists else 2)
        assert ("does not exist" in result.stderr) != exists


def test_gaussian_estimates_that_do_not_exist(files):
    values = correlated(1, 6, 8)
    assert "at least 7 samples" in refusal("graph", "fit", *files(nx.complete_graph(6), values))
    values[:, 1] = 2 * values[:, 0]
    for graph in (nx.path_graph(3), nx.cycle_graph(5)):
        message = refusal("graph", "fit", *files(graph, values))
        assert "does not exist" in message
        assert "X0, X1" in message
    run("graph", "fit", *files(nx.cycle_graph(5), values), "--drop", "X1")
    run("graph", "fit", *files(nx.Graph([(0, 2), (2, 1), (1, 3), (3, 0)]), values))
    values[:, 2] = 7
    assert "X2 is constant" in refusal("graph", "fit", *files(nx.Graph([(2, 3)]), values))


def test_a_fit_does_not_depend_on_order_threads_or_the_form_of_the_input(files, fit, tmp_path):
    graph, values = nx.gnm_random_graph(50, 90, seed=2), correlated(2, 80, 50)
    graph_file, data = files(graph, values)
    result, figures = fit(graph_file, data, "--threads", 1)
    turned = save_table(tmp_path / "turned.csv", values[:, ::-1], names_of(50)[::-1])
    (tmp_path / "edges.tsv").write_text(result.stdout)
    again = fit(tmp_path / "edges.tsv", turned, "--threads", 3)
    assert (again[0].stdout, again[1]) == (result.stdout, figures)
    matrix = save_table(tmp_path / "s.csv", np.cov(values.T, bias=True), names_of(50))
    assert fit(graph_file, matrix, "--correlation", "--samples", 80)[1] == pytest.approx(figures)


@pytest.mark.parametrize("has_covariate", [False, True])
def test_a_dag_is_fitted_by_least_squares(has_covariate, files, fit, tmp_path):
    dag = nx.DiGraph(sorted(edge) for edge in random_graph(5, 8).edges)
    values, age = correlated(3, 40, 8), np.random.default_rng(4).normal(size=(40, 1))
    (tmp_path / "age.csv").write_text(
        "sample,age\n" + "".join(f"s{i},{value}\n" for i, value in enumerate(age[:, 0]))
    )
    options = ["--covariates", tmp_path / "age.csv"] if has_covariate else []
    options += ["--equations", tmp_path / "equations.csv"]
    result, figures = fit(*files(dag, values, "-->"), *options)
    rows = {(row["from"], row["to"]): row for row in rows_of(result.stdout)}
    base = np.c_[np.ones(40), age - age.mean()][:, : 1 + has_covariate]
    samples = 40 - has_covariate
    log_variances = 0
    for child, equation in enumerate(rows_of((tmp_path / "equations.csv").read_text(), ",")):
        parents = list(dag.predecessors(child)) if child in dag else []
        design = np.c_[values[:, parents], base]
        weights, (squares,) = np.linalg.lstsq(design, values[:, child], rcond=None)[:2]
        spare = 40 - design.shape[1]
        errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / spare)
        for parent, weight, error in zip(parents, weights, errors, strict=False):
            row = rows.pop((f"X{parent}", f"X{child}"))
            assert [float(row[name]) for name in ("strength", "std_error", "p_value")] == (
                pytest.approx([weight, error, 2 * stdtr(spare, -abs(weight / error))], rel=1e-5)
            )
        assert float(equation["intercept"]) == pytest.approx(weights[len(parents)])
        assert float(equation["error_variance"]) == pytest.approx(squares / samples)
        log_variances += np.log(squares / samples)
    assert not rows
    rest = values - base @ np.linalg.lstsq(base, values, rcond=None)[0]
    complete = np.linalg.slogdet(rest.T @ rest / samples)[1]
    assert figures["deviance"] == pytest.approx(samples * (log_variances - complete))


def test_a_class_is_fitted_only_on_request(model, fit, tmp_path):
    data, dag = model("--variables", 12, "--samples", 100)
    run("graph", "cpdag", dag, "-o", tmp_path / "class.tsv")
    assert "--any-member" in refusal("graph", "fit", tmp_path / "class.tsv", data)
    assert fit(tmp_path / "class.tsv", data, "--any-member")[1] == pytest.approx(fit(dag, data)[1])


def whole_loglinear_fit(table, graph):
    fitted = np.ones(table.shape)
    others = [tuple(set(graph) - set(clique)) for clique in nx.find_cliques(graph)]
    for _ in range(100):
        for axes in others:
            have = fitted.sum(axes, keepdims=True)
            fitted = fitted * table.sum(axes, keepdims=True) / np.where(have > 0, have, 1)
    return fitted


@pytest.mark.parametrize("seed", range(8))
def test_a_loglinear_fit_by_pieces_is_the_fit_of_the_whole(seed, files, fit):
    random = np.random.default_rng(seed)
    graph = nx.cycle_graph(8) if seed == 0 else nx.gnm_random_graph(8, 7 + seed, seed=seed)
    levels = random.integers(2, 4, size=8)
    table = random.poisson(random.gamma(1, 3, size=levels))
    cells = np.argwhere(table >= 0)
    options = ["--model", "loglinear"]
    result, figures = fit(*files(graph, np.c_[cells, table.ravel()]), *options, "--counts", "X8")
    fitted = whole_loglinear_fit(table, graph)
    assert numbers_of(result.stdout) == pytest.approx(np.c_[table.ravel(), fitted.ravel()])
    seen = table > 0
    assert figures["deviance"] == pytest.approx(2 * table[seen] @ np.log((table / fitted)[seen]))
    parameters = sum(np.prod(levels[clique] - 1) for clique in nx.enumerate_all_cliques(graph))
    assert figures["degrees_of_freedom"] == table.size - 1 - parameters
    samples = np.repeat(cells, table.ravel(), axis=0)
    assert fit(*files(graph, samples), *options)[1] == pytest.approx(figures)


def test_a_table_of_words(fit, tmp_path):
    """Two tables of 2 by 2, in each of which the fit is the product of the margins."""
    counts = [30, 10, 10, 10, 5, 5, 15, 15]
    cells = itertools.product("AB", ["yes", "no"], ["well", "ill"])
    lines = [",".join([*cell, str(count)]) for cell, count in zip(cells, counts, strict=True)]
    (tmp_path / "table.csv").write_text("\n".join(["X0,X1,X2,n", *lines]))
    graph = save_graph(tmp_path / "graph.json", nx.star_graph(2))
    result, figures = fit(graph, tmp_path / "table.csv", "--model", "loglinear", "--counts", "n")
    expected = np.array([80 / 3, 40 / 3, 40 / 3, 20 / 3, 5, 5, 15, 15])
    assert numbers_of(result.stdout)[:, 1] == pytest.approx(expected)
    assert figures["p_value"] == pytest.approx(np.exp(-(counts @ np.log(counts / expected))))


def test_loglinear_estimates_that_do_not_exist(files, fit):
    table = np.random.default_rng(0).integers(1, 9, size=(2,) * 4)
    table[0, 0] = 0
    counted = np.c_[np.argwhere(table >= 0), table.ravel()]
    options = ["--model", "loglinear", "--counts", "X4"]
    for graph in (nx.path_graph(4), nx.cycle_graph(4)):
        result, figures = fit(*files(graph, counted), *options)
        assert "some combination of X0, X1 never occurs" in result.stderr
        assert (figures["estimate_exists"], figures["p_value"]) == (False, None)
        expected = whole_loglinear_fit(table, graph).ravel()
        assert numbers_of(result.stdout)[:, 1] == pytest.approx(expected)
    # Every margin is positive, yet no positive table has them all.
    steps = np.tril(np.ones((4, 4)))
    square = files(nx.cycle_graph(4), np.r_[steps, 1 - steps])
    assert "does not exist" in refusal("graph", "fit", *square, "--model", "loglinear")


def test_only_a_piece_that_is_not_complete_needs_its_table(files, fit):
    values = np.random.default_rng(1).integers(2, size=(100, 60))
    figures = fit(*files(nx.path_graph(60), values), "--model", "loglinear")[1]
    assert (figures["pieces"], figures["parameters"]) == (59, 119)
    assert figures["p_value"] is None
    assert "the limit is 16,777,216" in refusal(
        "graph", "fit", *files(nx.cycle_graph(60), values), "--model", "loglinear"
    )


def test_refusals(files):
    values = correlated(0, 70, 4)
    triangle = nx.cycle_graph(3, nx.DiGraph)
    for graph, edge, options, words in [
        (nx.path_graph(5), "---", [], "lacks 1 node of the graph: X4"),
        (triangle, "-->", [], "cycle"),
        (triangle, "<->", [], "only --> and ---"),
        (nx.path_graph(3), "-->", ["--model", "loglinear"], "needs an undirected graph"),
        (nx.path_graph(3), "---", ["--model", "loglinear"], "too many for categories"),
        (nx.path_graph(3), "---", ["--model", "loglinear", "--counts", "n"], "the columns are"),
        (nx.path_graph(3), "---", ["--counts", "X3"], "needs --model loglinear"),
    ]:
        assert words in refusal("graph", "fit", *files(graph, values, edge), *options)
    directed = files(triangle, values, "-->")[0]
    assert "undirected" in refusal("graph", "collapse", directed, "--onto", "X0")
    assert "--onto names Y" in refusal(
        "graph", "collapse", files(triangle, values)[0], "--onto", "Y"
    )


def collapse(graph_file, onto):
    text = run("graph", "collapse", graph_file, "--onto", ",".join(f"X{a}" for a in onto)).stdout
    first, *rest = rows_of(text, ",")
    return first["value"] == "1", {int(row["value"][1:]) for row in rest}


def is_collapsible(graph, onto):
    for part in nx.connected_components(graph.subgraph(set(graph) - onto)):
        pairs = itertools.combinations(nx.node_boundary(graph, part), 2)
        if not all(graph.has_edge(*pair) for pair in pairs):
            return False
    return True


def test_the_smallest_collapsible_superset_is_that_of_brute_force(tmp_path):
    sizes = set()
    for seed in range(40):
        graph = nx.gnm_random_graph(9, 7 + seed % 9, seed=seed)
        onto = set(range(2 + seed % 3))
        others = sorted(set(graph) - onto)
        supersets = (
            onto | set(more) for size in range(9) for more in itertools.combinations(others, size)
        )
        smallest = next(nodes for nodes in supersets if is_collapsible(graph, nodes))
        found = collapse(save_graph(tmp_path / "graph.json", graph), onto)
        assert found == (smallest == onto, smallest)
        sizes.add(len(smallest - onto))
    assert len(sizes) > 4


def test_the_fit_of_a_collapsible_set_is_the_margin_of_the_whole_fit(files, fit, tmp_path):
    graph = nx.Graph([(0, 1), (1, 2), (2, 3), (3, 0), (3, 4), (2, 4), (4, 5)])
    arguments = [*files(graph, correlated(5, 50, 6)), "--precision", tmp_path / "k.npy"]

    def covariance(count):
        fit(*arguments, "--columns", ",".join(names_of(count)))
        return np.linalg.inv(np.load(tmp_path / "k.npy"))

    assert collapse(arguments[0], [0, 1, 2]) == (False, {0, 1, 2, 3})
    assert covariance(4) == pytest.approx(covariance(6)[:4, :4])
    assert covariance(3) != pytest.approx(covariance(6)[:3, :3])
