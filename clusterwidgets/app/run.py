"""`clusterwidgets run`: a file in, the same rows with their clusters out."""

import sys
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.results.family import CUT
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.app.flags import NOTHING, column_named, for_table
from clusterwidgets.app.opening import open_table, typed_reading
from clusterwidgets.app.outputs import Outputs
from clusterwidgets.data.reading.source import existing_file
from clusterwidgets.data.refusals import inapplicable
from clusterwidgets.export.table import table_bytes
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import quick_table

Keywords = dict[str, Any]
MOST_DESCRIBED = 20


def label_file(file: str, reading: Keywords, clustering: Keywords, outputs: Outputs) -> str:
    """Write the labelled table or the other files, and return a summary of what was done."""
    source = existing_file(file)
    outputs.require_writable(source)
    if {"k", "height"} <= clustering.keys():
        raise ValueError("Give --k or --height, not both.")
    table, label = _read(source, reading)
    label = column_named(table, clustering.pop("label", label))
    rows = table.get(label, table.index)
    keywords = {name: for_table(name, value, table, rows) for name, value in clustering.items()}
    partition = clustered(table, {"label": label, **keywords})
    if outputs.names and len(outputs.names) != partition.k:
        raise ValueError(
            f"There are {partition.k} clusters, and --names gives {len(outputs.names)}. Name each."
        )
    partition.names = outputs.names
    if outputs.out:
        outputs.write(partition)
    else:
        content = table_bytes(partition, "csv", statistics=outputs.statistics)
        sys.stdout.buffer.write(content.removeprefix(b"\xef\xbb\xbf"))
        sys.stdout.buffer.flush()
    summary = [*table.attrs["notes"], repr(partition), *_described(partition)]
    summary.append(str(structure_of(partition.space)))
    return "\n".join([*summary, *(f"Wrote {path}." for path in outputs.out)])


def _described(partition: Partition) -> list[str]:
    """Enough to name the clusters by."""
    has_variables = partition.space.preparation is not None and not partition.space.of_columns
    return [repr(partition.describe())] if has_variables and 1 < partition.k <= MOST_DESCRIBED else []


def _read(source: Path, reading: Keywords) -> tuple[pd.DataFrame, Hashable | None]:
    reading = typed_reading(source, reading)
    wanted = reading.pop("index_col", None)
    table, label = open_table(source, **reading)
    if wanted is not None:
        label = None if wanted in NOTHING and wanted not in table else column_named(table, wanted)
    return table, label


def clustered(table: pd.DataFrame, keywords: Keywords) -> Partition:
    analysis = Analysis(table).changed(keywords)
    cutting = {name: value for name, value in analysis.choices.items() if name in CUT}
    if not analysis.gives_tree and (unused := cutting.keys() - {"k"}):
        raise inapplicable(min(unused), f"{analysis.family.label}, which builds no tree")
    analysis, result = analysis.derived()
    if not isinstance(result, Tree):
        return result
    if not cutting.keys() & {"k", "height"}:
        cutting["k"] = next(iter(quick_table(Scene(result, analysis))["suggested"]), 2)
    return result.cut(**cutting)
