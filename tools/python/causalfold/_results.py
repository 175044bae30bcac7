"""Each function runs a command, and gives its result the form that Python expects."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from causalfold._data import has_default_index, is_a, names_of
from causalfold._graph import Graph
from causalfold._job import Finished, run
from causalfold._picture import Picture
from causalfold._tables import as_cell

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE, GRAPH = "<result>.tsv", "<graph>.json"


def to_frame(finished: Finished, path: str = TABLE) -> DataFrame:
    import pandas as pd

    output = finished.outputs[path]
    if not isinstance(output, tuple):
        return pd.read_csv(io.BytesIO(output), sep="\t", names=["device", "description"])
    columns, rows, values = output
    index = pd.Index(rows, name="id") if rows else None
    if columns in (["source", "target", "distance"], ["cluster"], ["row"]):
        by_column = values.T if isinstance(values, np.ndarray) else values
        typed = {
            name: np.asarray(cells, np.float64 if name == "distance" else np.int64)
            for name, cells in zip(columns, by_column, strict=True)
        }
        frame = pd.DataFrame(typed, index, copy=False)
    elif isinstance(values, np.ndarray):
        frame = pd.DataFrame(values, index, columns, copy=False)
    else:
        frame = pd.DataFrame(dict(enumerate(values))).set_axis(columns, axis="columns")
    if columns[0] in ("id", "quantity") and not rows:
        frame = frame.set_index(columns[0])
    frame.attrs = {"summary": finished.summary, "report": finished.report}
    return frame


def to_graph(finished: Finished) -> Graph:
    return Graph(bytes(finished.outputs[GRAPH]), finished.summary, finished.report)


def frame_from(command: str, arguments: Mapping[str, Any]) -> DataFrame:
    frame = run(command, {**arguments, "output": TABLE}, to_frame)
    data: Any = arguments.get("data")
    if frame.index.name == "id" and is_a(data, "pandas", "DataFrame"):
        frame.index = as_given(frame.index, data.axes[bool(arguments.get("transpose"))])
    return frame


def as_given(names: Any, index: Any) -> Any:
    """The entries of `index` that became these names."""
    import pandas as pd

    if has_default_index(index):
        return index[names.astype(int)]
    known = names_of(index)
    return index if known == list(names) else index[pd.Index(known).get_indexer(names)]


def labelled(command: str, arguments: Mapping[str, Any]) -> DataFrame:
    """With the classes as they were given, and not as text."""
    import pandas as pd

    frame, given = frame_from(command, arguments), arguments["labels"]
    if not arguments["numeric"] and (isinstance(given, Mapping) or np.ndim(given) == 1):
        classes = pd.Series(given).dropna().convert_dtypes().unique()
        frame["label"] = frame["label"].map(
            {key: c for c in classes for key in (c, str(as_cell(c)))}
        )
    return frame


def graph_from(command: str, arguments: Mapping[str, Any]) -> Graph:
    return run(command, {**arguments, "output": GRAPH}, to_graph)


def fitted(command: str, arguments: Mapping[str, Any]) -> Graph | DataFrame:
    return (frame_from if arguments["model"] == "loglinear" else graph_from)(command, arguments)


def simulated_graph(command: str, arguments: Mapping[str, Any]) -> tuple[DataFrame, Graph]:
    outputs = {"output": TABLE, "truth": GRAPH}
    return run(command, {**arguments, **outputs}, lambda done: (to_frame(done), to_graph(done)))


def simulated_shape(command: str, arguments: Mapping[str, Any]) -> tuple[DataFrame, DataFrame]:
    outputs = {"output": TABLE, "truth": "<truth>"}
    return run(
        command, {**arguments, **outputs}, lambda done: (to_frame(done), to_frame(done, "<truth>"))
    )


def picture_from(_command: str, arguments: Mapping[str, Any]) -> Picture:
    return Picture(arguments)
