"""The input table with each row's cluster, as a CSV, Excel or SPSS file."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import SAMPLED_FROM, Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.kinds import CATEGORY_KINDS, VARIABLE_KINDS
from clusterwidgets.data.messages import require_different_titles
from clusterwidgets.data.reading.row_names import naming_column
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.scales import scale_of
from clusterwidgets.data.writing import FilePath, format_of, write_bytes
from clusterwidgets.export.centre_distances import centre_distances
from clusterwidgets.export.sav import sav_bytes
from clusterwidgets.export.spreadsheets import csv_bytes, xlsx_bytes

Names = Mapping[int, str]

WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {"csv": csv_bytes, "xlsx": xlsx_bytes, "sav": sav_bytes}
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
        names: By cluster number. Without any there is no `cluster_name`.
        statistics: Whether to add the silhouette and the distance. By default, up to 20,000 rows.
    """
    space = partition.space
    if SAMPLED_FROM in space.table.attrs:
        raise ValueError(
            "Only a sample of this table is in memory. Assign labels to it, and let Dask write it."
        )
    labels = partition.labels
    table = pd.DataFrame(index=space.index) if space.of_columns else space.table
    if space.of_columns and table.index.name is None:
        table = table.rename_axis("variable")
    titles = _titles(labels, names or {})
    added = {"cluster": labels.array}
    if names:
        added["cluster_name"] = labels.cat.rename_categories(titles).array
    if space.n <= SILHOUETTE_ROWS if statistics is None else statistics:
        added["cluster_silhouette"] = partition.silhouettes.array
        added["cluster_distance"] = pd.array(space.on_input(centre_distances(partition), np.nan), "float64")
    # What `df["cluster"] = labels` left behind need not be there twice.
    table = table.drop(
        columns=[name for name in added if name in table and table[name].array.equals(added[name])]
    )
    suffix = next(
        end
        for end in ("", *(f"_{n}" for n in range(2, table.shape[1] + 3)))
        if not any(name + end in table for name in OUTPUTS)
    )
    result = pd.concat([table, pd.DataFrame(added, table.index).add_suffix(suffix)], axis=1)
    described = {name + suffix: label for name, label in OUTPUTS.items()}
    result.attrs = {
        **table.attrs,
        "variable_labels": {**table.attrs.get("variable_labels", {}), **described},
        "value_labels": {**table.attrs.get("value_labels", {}), f"cluster{suffix}": titles},
    }
    return result


def _titles(labels: pd.Series, names: Names) -> dict[int, str]:
    numbers = labels.cat.categories.tolist()
    if unknown := [number for number in names if number not in numbers]:
        raise ValueError(f"names has {unknown[0]!r}, but the clusters are numbered 1 to {max(numbers)}.")
    titles = {number: names.get(number) or (f"Cluster {number}" if number else "Noise") for number in numbers}
    require_different_titles(list(titles.values()), names.values())
    return titles


def table_bytes(
    partition: Partition, format: str, names: Names | None = None, *, statistics: bool | None = None
) -> bytes:
    """The content of a "csv", "xlsx" or "sav" file of `labelled_table`."""
    if format not in WRITERS:
        raise ValueError(f"format={format!r} is not known. Choose from {', '.join(map(repr, WRITERS))}.")
    table = labelled_table(partition, names, statistics=statistics)
    if format != "sav":
        _add_codes(table, partition.space)
    measure = partition.space.measure
    return WRITERS[format](_with_names_as_columns(table, measure is not None and measure.takes != "numbers"))


def _add_codes(table: pd.DataFrame, space: Space) -> None:
    """A spreadsheet cannot order words, so beside those that do not tell their order go their numbers."""
    stated = {*space.options.get("order", ()), *space.options.get("types", ())}
    for name, levels in space.levels.items() if space.measure and space.measure.takes == "numbers" else ():
        heading = f"{name}_level"
        is_known = name in space.roles.orders and name not in stated
        is_known |= len(levels) > 2 and scale_of(frozenset(levels)) == tuple(levels)
        if (
            name in table
            and heading not in table
            and not is_known
            and any(isinstance(level, str) for level in levels)
        ):
            codes = pd.Index(levels).get_indexer(pd.Index(table[name])) + 1
            place = int(np.flatnonzero(table.columns.isin([name]))[0]) + 1
            table.insert(place, heading, pd.Series(codes, table.index, "Int64").mask(codes == 0))


def save_table(
    partition: Partition, path: FilePath, names: Names | None = None, *, statistics: bool | None = None
) -> Path:
    """Write `labelled_table` in the format that the name ends in: .csv, .xlsx or .sav."""
    format = format_of(path, WRITERS)
    return write_bytes(path, lambda: table_bytes(partition, format, names, statistics=statistics))


def _with_names_as_columns(table: pd.DataFrame, takes_categories: bool) -> pd.DataFrame:
    """A file has no index, so row names come first, under a heading that is never taken for a variable."""
    index = table.index
    if index.names == [None] and index.equals(pd.RangeIndex(len(table))):
        return table.reset_index(drop=True)
    headings: list[str] = []
    for level, name in enumerate(index.names):
        counts = pd.api.types.is_integer_dtype(index.get_level_values(level))
        heading = str(name) if name is not None else "id" if counts else "name"
        while heading in table.columns or heading in headings:
            heading = f"{heading}_id"
        headings.append(heading)
    table = table.rename_axis(headings).reset_index()
    kinds, naming = roles_of(table, {}, holds_variables=False).open_kinds, naming_column(table)
    clustered = ("numeric", *CATEGORY_KINDS) if takes_categories else VARIABLE_KINDS
    exposed = [heading for heading in headings if kinds[heading] in clustered and heading != naming]
    return table.rename(columns={heading: f"cluster_row_{heading}" for heading in exposed})
