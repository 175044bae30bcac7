"""One table gives one graph, however it was saved."""

import gzip
import shlex

import numpy as np
import pandas as pd
import pytest
from program import DATA, edges_in, edges_of, load_table, pc, refusal, rows_of, run, save_table

FORMATS = DATA / "formats"
CLEAN = FORMATS / "clean.csv"
EXPECTED = edges_in(FORMATS / "expected.tsv")


def piped(data, *arguments):
    """Latin-1 passes any byte through a pipe that takes text."""
    return run(*arguments, input=data.decode("latin-1"), encoding="latin-1").stdout


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv", "tabs.tsv", "semicolons.csv", "bom_crlf.csv", "quoted.csv", "r_write_csv.csv",
        "r_write_table.txt", "pandas_index.csv", "title.csv", "trailing.csv", "comments.csv",
        "spaces.txt", "gzipped.csv.gz", "excel_unicode.txt", "workbook.xlsx", "expression.gct",
        "GSE0_series_matrix.txt.gz",
    ],
)  # fmt: skip
def test_named_table(name):
    result = pc(FORMATS / name)
    assert edges_of(result.stdout) == EXPECTED
    assert "60 samples of 8 variables" in result.stderr and "warning" not in result.stderr
    assert piped((FORMATS / name).read_bytes(), "learn", "pc", "-") == result.stdout


@pytest.mark.parametrize("name", ["no_header.csv", "float64.npy", "float32.npy", "fortran.npy"])
def test_unnamed_table(name):
    result = pc(FORMATS / name)
    assert edges_of(result.stdout) == edges_in(FORMATS / "expected_unnamed.tsv")
    assert "60 samples of 8 variables" in result.stderr


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<i2", ">u4"])
def test_a_long_array_of_any_type_is_read_whole_or_refused(dtype, embed, tmp_path):
    values = np.random.default_rng(0).integers(0, 1000, (17_001, 4))
    np.save(tmp_path / "typed.npy", values.astype(dtype))
    stored, packed = (tmp_path / "typed.npy").read_bytes(), tmp_path / "typed.npy.gz"
    packed.write_bytes(gzip.compress(stored, 1))
    assert np.array_equal(embed("pca", packed)[0], embed("pca", values.astype(float))[0])
    packed.write_bytes(gzip.compress(stored[:-1], 1))
    assert "shorter than its shape" in refusal("embed", "pca", packed)


def test_an_index_is_no_variable_wherever_it_stands(tmp_path):
    values, names = load_table(CLEAN)
    values = np.insert(values, 3, np.arange(len(values)), axis=1)
    moved = save_table(tmp_path / "moved.csv", values, [*names[:3], "", *names[3:]])
    assert pc(moved).stdout == pc(CLEAN).stdout


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.reset_index().to_csv(path),
        lambda frame, path: frame.rename(index="a 1 2 3 4 5 6 7 8 9 {}".format).to_csv(path),
        lambda frame, path: frame.rename(index="s {}".format).to_csv(path, sep="|"),
        lambda frame, path: frame.to_csv(path, decimal=","),
        lambda frame, path: frame.to_string(path),
        lambda frame, path: frame.to_excel(path, startrow=2, startcol=1, engine="openpyxl"),
    ],
    ids=["two indices", "numbers in names", "bars", "quoted commas", "printed", "workbook"],
)
def test_as_pandas_saves_it(save, tmp_path):
    save(pd.read_csv(CLEAN), tmp_path / "table")
    assert pc(tmp_path / "table").stdout == pc(CLEAN).stdout


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("corner", ["", "sample", "Entrez_Gene_Id"])
def test_numbers_can_name_the_rows_and_columns_of_counts(corner, transpose, tmp_path):
    counts = np.round(10 * load_table(CLEAN)[0]).astype(int)
    genes = [str(7157 + 31 * j) for j in range(8)]
    table = np.array([[corner, *genes], *([1001 + 3 * i, *row] for i, row in enumerate(counts))])
    np.savetxt(tmp_path / "counts.csv", table.T if transpose else table, "%s", ",")
    expected = pc(save_table(tmp_path / "plain.csv", counts, genes), "--header", "yes").stdout
    assert pc(tmp_path / "counts.csv", *["--transpose"] * transpose).stdout == expected


def test_genes_in_rows():
    assert edges_of(pc(FORMATS / "genes_in_rows.tsv", "--transpose").stdout) == EXPECTED
    assert "--transpose" in pc(FORMATS / "genes_in_rows.tsv", "--quiet").stderr


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("broken/ragged.csv", ["line 24", "7 cells", "8 were"]),
        ("broken/text_cell.csv", ["see note", "S37", "line 38", "CDK4"]),
        ("broken/truncated.csv.gz", ["ends early"]),
        ("broken/truncated.npy", ["shorter", "60", "8"]),
        ("broken/empty.csv", ["empty"]),
        ("broken/header_only.csv", ["no samples"]),
        ("absent.csv", ["No such file"]),
    ],
)
def test_unreadable_file(name, words):
    message = refusal("learn", "pc", FORMATS / name)
    assert all(word in message for word in [name, *words]), message


@pytest.mark.parametrize("summary", [np.corrcoef, np.cov])
def test_a_matrix_gives_the_graph_of_its_samples(summary, tmp_path):
    values, names = load_table(DATA / "reference/p20/data.csv")
    matrix = save_table(tmp_path / "matrix.csv", summary(values.T), names)
    result = pc(matrix, "--correlation", "--samples", len(values))
    assert edges_of(result.stdout) == edges_in(DATA / "reference/p20/pc_majority.tsv")


def test_a_correlation_matrix_is_not_taken_for_samples(tmp_path):
    values, names = load_table(CLEAN)
    matrix = save_table(tmp_path / "matrix.csv", np.corrcoef(values.T), names)
    assert "--correlation" in refusal("learn", "pc", matrix)
    assert "--samples" in refusal("learn", "pc", matrix, "--correlation")


def test_choosing_variables(tmp_path):
    values, names = load_table(CLEAN)
    top = np.argsort(-values.var(axis=0))[:5]
    chosen = [names[i] for i in top]
    expected = pc(save_table(tmp_path / "top.csv", values[:, top], chosen)).stdout
    assert rows_of(expected)
    assert pc(CLEAN, "--top-variable", 5).stdout == expected
    assert pc(CLEAN, "--columns", ",".join(chosen)).stdout == expected
    assert pc(CLEAN, "--drop", ",".join(set(names) - set(chosen))).stdout == expected
    assert "NOSUCH" in refusal("learn", "pc", CLEAN, "--drop", "NOSUCH")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "utf-8"])
def test_a_byte_order_mark_names_the_encoding(encoding, tmp_path):
    text = CLEAN.read_text().replace("MYC", "基因🧬")
    (tmp_path / "plain.csv").write_text(text)
    mark = "" if encoding in ("utf-16", "utf-32") else "\ufeff"
    (tmp_path / "marked.gz").write_bytes(gzip.compress((mark + text).encode(encoding)))
    assert pc(tmp_path / "marked.gz").stdout == pc(tmp_path / "plain.csv").stdout


@pytest.mark.parametrize(
    ("encoding", "name"), [("windows-1252", "Größe €"), ("cp932", "表示"), ("utf-16le", "Größe")]
)
def test_an_encoding_without_a_mark_is_never_guessed(encoding, name, tmp_path):
    text = CLEAN.read_text().replace("MYC", name)
    (tmp_path / "plain.csv").write_text(text)
    file = tmp_path / "excel.csv"
    file.write_text(text, encoding, newline="\r\n")
    assert "--encoding" in refusal("learn", "pc", file)
    expected = pc(tmp_path / "plain.csv").stdout
    assert pc(file, "--encoding", encoding).stdout == expected
    assert pc(f"{file}:encoding={encoding}").stdout == expected
    assert "no encoding" in refusal("learn", "pc", file, "--encoding", "runes")


def test_side_files_take_the_same_encodings(tmp_path):
    tiers = DATA / "cases/tiers"
    (tmp_path / "tiers.txt").write_text((tiers / "knowledge.txt").read_text(), "utf-16")
    found = pc(tiers / "data.csv", "--knowledge", tmp_path / "tiers.txt").stdout
    assert edges_of(found) == edges_in(tiers / "expected.tsv")
    for encoding, part in [("utf-16", ""), ("utf-8-sig", ""), ("cp1252", ":encoding=cp1252")]:
        (tmp_path / "graph.dot").write_text("digraph { Größe -> b }", encoding)
        graph = run("graph", "convert", f"{tmp_path}/graph.dot{part}").stdout
        assert edges_of(graph) == {("Größe", "b", "-->")}


def test_gct_with_metadata_and_cut_off_expression_files(tmp_path):
    rows = [line.split("\t") for line in (FORMATS / "expression.gct").read_text().splitlines()[2:]]
    rows = [[row[0], "chr 1", *row[1:]] for row in rows]
    rows.insert(1, ["tissue", "na", "na", *["lung", "7"] * 30])
    lines = ["#1.3\t\t", "8\t60\t2\t1", *map("\t".join, rows)]
    file = tmp_path / "file"
    file.write_text("\r\n".join(lines))
    assert pc(file).stdout == pc(file, "--transpose").stdout == pc(CLEAN).stdout
    file.write_text("\n".join(lines[:-1]))
    assert "announces 8 rows and has 7" in refusal("learn", "pc", file)
    series = gzip.decompress((FORMATS / "GSE0_series_matrix.txt.gz").read_bytes()).splitlines(True)
    file.write_bytes(b"".join(series[:-2]))
    assert "cut off" in refusal("learn", "pc", file)
    file.write_bytes(b"".join(series[:-9] + series[-1:]))
    assert "supplementary" in refusal("learn", "pc", file)


def test_columns_of_words_are_named_and_can_serve_as_labels(embed, tmp_path):
    header, *lines = CLEAN.read_text().splitlines()
    kinds = ["B cell", '"T cell, CD4"', "NK"] * 20
    file = tmp_path / "words.csv"
    rows = [f"{line},{kind},x{i}" for i, (line, kind) in enumerate(zip(lines, kinds, strict=True))]
    file.write_text("\n".join([f"{header},kind,note", *rows]))
    assert "--drop 'kind,note'" in refusal("learn", "pc", file)
    np.save(tmp_path / "labels.npy", np.arange(60) % 3)
    expected = embed("lda", CLEAN, "--labels", tmp_path / "labels.npy")[0]
    found = embed("lda", file, "--drop", "kind,note", "--labels", f"{file}:kind")[0]
    np.testing.assert_array_equal(found, expected)
    assert "kind" in refusal("embed", "lda", CLEAN, "--labels", f"{file}:type")


def test_the_suggested_drop_can_be_pasted(tmp_path):
    header, *lines = CLEAN.read_text().splitlines()
    file = tmp_path / "words.csv"
    file.write_text(f'{header},"site, left",donor\'s\n' + "".join(f"{x},a,b\n" for x in lines))
    hint = refusal("learn", "pc", file).split(" out with ")[1].split(". An option")[0]
    assert pc(file, *shlex.split(hint)).stdout == pc(CLEAN).stdout


def test_a_blank_line_among_labels_is_a_missing_label(tmp_path):
    (tmp_path / "labels.csv").write_text("kind\na\nb\n\n" + "a\nb\nc\n" * 19)
    assert "row 3 has no" in refusal("embed", "lda", CLEAN, "--labels", tmp_path / "labels.csv")


@pytest.mark.parametrize(("row", "column"), [("ENSG0000{}", "a{}"), ("x{}", "GSM10{}")])
def test_names_show_that_a_table_is_transposed(row, column, tmp_path):
    values = load_table(CLEAN)[0].T
    table = [["", *map(column.format, range(60))]]
    table += [[row.format(i), *line] for i, line in enumerate(values)]
    np.savetxt(tmp_path / "genes.csv", np.array(table), "%s", ",")
    assert "pass --transpose" in pc(tmp_path / "genes.csv").stderr
    assert "transpose" not in pc(tmp_path / "genes.csv", "--transpose").stderr


@pytest.mark.parametrize(("end", "mark"), [("\r\n", ","), ("\r", ".")])
def test_a_text_of_many_batches_is_read_to_the_bit(end, mark, embed, tmp_path):
    random = np.random.default_rng(0)
    block = random.normal(size=(997, 6)) * 10.0 ** random.integers(-3, 4, size=(997, 6))
    block[:, 0] = random.integers(0, 12, 997)
    lines = [
        f'"a;{end}#{i}";' + ";".join(f"{value:.17g}" for value in row).replace(".", mark)
        for i, row in enumerate(block)
    ]
    text = end.join(["id;a;b;c;d;e;f", *[*lines, "# a comment", ""] * 80])
    file = tmp_path / "long.csv"
    file.write_text(text, newline="")
    expected = embed("pca", np.tile(block, (80, 1)))[0]
    np.testing.assert_array_equal(embed("pca", file)[0], expected)
    file.write_text(text + "last;1;2;3;oops;5;6", newline="")
    message = refusal("embed", "pca", file)
    assert f"'oops' is not a number, at last (line {text.count(end) + 1}), column d" in message


def test_points_that_may_mark_thousands_are_refused(tmp_path):
    (tmp_path / "data.csv").write_text("a;b\n1.320;960\n870;1.560\n2.100;1.040\n")
    assert "ambiguous" in refusal("embed", "pca", tmp_path / "data.csv")
    assert run("embed", "pca", tmp_path / "data.csv", "--decimal", "point").stdout


def test_further_levels_of_an_index_are_no_variables(tmp_path):
    (tmp_path / "data.csv").write_text(",,a,b\nx,7,1,5\nx,3,2,3\ny,7,4,4\ny,3,3,9\n")
    assert "4 points of 2 variables" in run("embed", "pca", tmp_path / "data.csv").stderr
