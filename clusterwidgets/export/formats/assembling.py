"""A labelled table as the content of a file."""

from collections.abc import Callable, Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.kinds import CATEGORY_KINDS, VARIABLE_KINDS
from clusterwidgets.data.new_rows import read_codes
from clusterwidgets.data.originals.matching import original_of
from clusterwidgets.data.originals.original import Original, bare
from clusterwidgets.data.reading.row_names import naming_column
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.scales import scale_of
from clusterwidgets.export.formats.outgoing import Column, Outgoing


def file_of(
    table: pd.DataFrame,
    added: Collection[Hashable],
    space: Space,
    format: str,
    add_sheets: Callable[[Any], None] = lambda book: None,
) -> bytes:
    """`added` are the columns of `table` that are not the user's. `add_sheets` gets a workbook."""
    outgoing = _outgoing(table, added, space, orders_words=format == "sav")
    # Each writer is imported on first use, with its library.
    if format == "sav":
        from clusterwidgets.export.formats.sav import sav_bytes

        return sav_bytes(outgoing)
    if format == "xlsx":
        from clusterwidgets.export.formats.xlsx import xlsx_bytes

        return xlsx_bytes(outgoing, add_sheets)
    from clusterwidgets.export.formats.delimited import csv_bytes

    return csv_bytes(outgoing)


def _outgoing(table: pd.DataFrame, added: Collection[Hashable], space: Space, orders_words: bool) -> Outgoing:
    own = table.drop(columns=[*added])
    original, columns, has_names = original_of(space.table if space.of_columns else own) or (
        Original("typed", []),
        dict(bare(own).items()),
        True,
    )
    if space.of_columns:
        original, columns, has_names = Original("typed", [], original.sep, original.decimal), {}, True
    codes = {} if orders_words else _codes(columns, space)
    names = _row_names(table, space) if has_names else {}
    measured = {*space.variables, *(name for name, kind in space.kinds.items() if kind == "weight")}
    rows = max((len(each.headings) for each in original.columns), default=1)

    # The columns that the reader passed over follow their neighbours, or stand first.
    written: dict[Hashable, list[Column]] = {None: []}
    last, empty = written[None], pd.Series(np.nan, range(len(table)), object)
    for each in original.columns:
        if each.name is not None:
            last = written[each.name] = []
        last.append(
            Column(each.name, columns.get(each.name, empty), each, original.kind, each.name in measured)
        )

    def unwritten(name: Hashable, values: pd.Series) -> list[Column]:
        headings = [str(name) if row == original.naming_row else "" for row in range(rows)]
        return [Column.of(name, values, headings, original.decimal)]

    found = [*written.pop(None)]
    for name, values in {**names, **columns, **codes, **dict(bare(table[[*added]]).items())}.items():
        found += written.get(name) or unwritten(name, values)
    if original.total:
        found = [column.with_total(original.total) for column in found]
    return Outgoing(found, original, table.attrs)


def _codes(columns: dict[Hashable, pd.Series], space: Space) -> dict[Hashable, pd.Series]:
    """A spreadsheet cannot order words, so those that do not tell their order get their numbers too."""
    stated = {*space.options.get("order", ()), *space.options.get("types", ())}
    found: dict[Hashable, pd.Series] = {}
    for name, levels in space.levels.items() if space.measure and space.measure.takes == "numbers" else ():
        heading = f"{name}_level"
        is_known = name in space.roles.orders and name not in stated
        is_known |= len(levels) > 2 and scale_of(frozenset(levels)) == tuple(levels)
        is_worded = any(isinstance(level, str) for level in levels)
        if name in columns and heading not in columns and is_worded and not is_known:
            codes = pd.Series(read_codes(columns[name], levels, {}, True)[0])
            found[heading] = codes.mask(codes > len(levels)).astype("Int64")
    return found


def _row_names(table: pd.DataFrame, space: Space) -> dict[Hashable, pd.Series]:
    """A file has no index, so row names come first, under a heading that is never taken for a variable."""
    index = table.index
    if index.names == [None] and index.equals(pd.RangeIndex(len(table))):
        return {}
    headings: list[str] = []
    for level, name in enumerate(index.names):
        counts = pd.api.types.is_integer_dtype(index.get_level_values(level))
        heading = str(name) if name is not None else "id" if counts else "name"
        while heading in table.columns or heading in headings:
            heading = f"{heading}_id"
        headings.append(heading)
    table = table.rename_axis(headings).reset_index()
    kinds, naming = roles_of(table, {}, holds_variables=False).open_kinds, naming_column(table)
    takes_categories = space.measure is not None and space.measure.takes != "numbers"
    clustered = ("numeric", *CATEGORY_KINDS) if takes_categories else VARIABLE_KINDS
    return {
        f"cluster_row_{name}" if kinds[name] in clustered and name != naming else name: values
        for name, values in bare(table[headings]).items()
    }
