"""The input table with each row's cluster, as a CSV, Excel or SPSS file."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import SAMPLED_FROM
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import require_different_titles
from clusterwidgets.data.originals.original import quick_to_copy
from clusterwidgets.data.vectors import without_parts
from clusterwidgets.data.writing import FilePath, format_of, write_bytes
from clusterwidgets.export.centre_distances import centre_distances
from clusterwidgets.export.report.tables import Tables

Names = Mapping[int, str]

WRITERS = ("csv", "xlsx", "sav")
# Exact silhouettes compare every pair of rows, so larger tables get them only on request.
SILHOUETTE_ROWS = 20_000
OUTPUTS = {
    "cluster": "Cluster",
    "cluster_name": "Name of the cluster",
    "cluster_silhouette": "Silhouette width",
    "cluster_distance": "Distance to the cluster's centre",
}


def labelled_table(
    partition: Partition, names: Names | None = None, *, statistics: bool | None = None
) -> pd.DataFrame:
    """The input's rows and columns, then `cluster`, `cluster_name`, `cluster_silhouette`, `cluster_distance`.

    If the input has such a name, these end in `_2`, `_3`, ... instead.
    Clusters of columns give a row for each column.

    Args:
        names: By cluster number. By default the partition's. Without any there is no `cluster_name`.
        statistics: Whether to add the silhouette and the distance. By default, up to 20,000 rows.
    """
    return _labelled(partition, names, statistics)[0]


def _labelled(
    partition: Partition, names: Names | None, statistics: bool | None
) -> tuple[pd.DataFrame, list[str]]:
    """With the names of the columns that were added."""
    space, names = partition.space, partition.names if names is None else names
    if SAMPLED_FROM in space.table.attrs:
        raise ValueError(
            "Only a sample of this table is in memory. Assign labels to it, and let Dask write it."
        )
    labels = partition.labels
    table = pd.DataFrame(index=space.index) if space.of_columns else without_parts(space.own_table)
    if space.of_columns and table.index.name is None:
        table = table.rename_axis("variable")
    titles = _titles(labels, names)
    added = {"cluster": labels.array}
    if names:
        added["cluster_name"] = labels.cat.rename_categories(titles).array
    if _has_statistics(partition, statistics):
        added["cluster_silhouette"] = partition.silhouettes.array
        added["cluster_distance"] = pd.array(space.on_input(centre_distances(partition), np.nan), "float64")
    # What `df["cluster"] = labels` left behind need not be there twice.
    repeated = [name for name in added if name in table and table[name].array.equals(added[name])]
    return with_outputs(table.drop(columns=repeated if "cluster" in repeated else []), added, OUTPUTS, titles)


def with_outputs(
    table: pd.DataFrame, added: Mapping[Any, Any], outputs: Mapping[str, str], titles: Names
) -> tuple[pd.DataFrame, list[str]]:
    """`outputs` describes each column that may be added."""
    suffix = next(
        end
        for end in ("", *(f"_{n}" for n in range(2, table.shape[1] + 3)))
        if not any(name + end in table for name in outputs)
    )
    result = pd.concat([table, pd.DataFrame({**added}, table.index).add_suffix(suffix)], axis=1)
    described = {name + suffix: label for name, label in outputs.items()}
    attrs: dict[Hashable, dict] = {
        "variable_labels": {**table.attrs.get("variable_labels", {}), **described},
        "value_labels": {**table.attrs.get("value_labels", {}), f"cluster{suffix}": titles},
    }
    result.attrs = quick_to_copy({**table.attrs, **attrs})
    return result, [name + suffix for name in added]


def _has_statistics(partition: Partition, statistics: bool | None) -> bool:
    return partition.space.n <= SILHOUETTE_ROWS if statistics is None else statistics


def _titles(labels: pd.Series, names: Names) -> dict[int, str]:
    numbers = labels.cat.categories.tolist()
    if unknown := [number for number in names if number not in numbers]:
        raise ValueError(f"names has {unknown[0]!r}, but the clusters are numbered 1 to {max(numbers)}.")
    titles = {number: names.get(number) or (f"Cluster {number}" if number else "Noise") for number in numbers}
    require_different_titles(list(titles.values()), names.values())
    return titles


def table_bytes(
    partition: Partition,
    format: str,
    names: Names | None = None,
    *,
    statistics: bool | None = None,
    colors: Names | None = None,
) -> bytes:
    """The content of a "csv", "xlsx" or "sav" file of `labelled_table`. `colors` are for a workbook."""
    if format not in WRITERS:
        raise ValueError(f"format={format!r} is not known. Choose from {', '.join(map(repr, WRITERS))}.")
    # It needs Arrow, which most scripts never load.
    from clusterwidgets.export.formats.assembling import file_of

    def describe(book: Any) -> None:
        from clusterwidgets.export.report.workbook import add_sheets

        tables = Tables(partition, partition.names if names is None else names, colors or {})
        add_sheets(book, tables, partition.silhouettes if _has_statistics(partition, statistics) else None)

    return file_of(*_labelled(partition, names, statistics), partition.space, format, describe)


def save_table(
    partition: Partition,
    path: FilePath,
    names: Names | None = None,
    *,
    statistics: bool | None = None,
    colors: Names | None = None,
) -> Path:
    """Write `labelled_table` in the format that the name ends in: .csv, .xlsx or .sav."""
    format = format_of(path, WRITERS)
    return write_bytes(
        path, lambda: table_bytes(partition, format, names, statistics=statistics, colors=colors)
    )
