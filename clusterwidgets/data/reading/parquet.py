"""Parquet files, whose columns come with their types."""

from collections.abc import Hashable

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clusterwidgets.data.originals.original import Reading
from clusterwidgets.data.reading.codes import as_numbers, codes_for_no_value, doubt_bare_codes
from clusterwidgets.data.reading.options import Options, require_few_enough_cells


def read_parquet(content: bytes, options: Options) -> Reading:
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        require_few_enough_cells(metadata.num_rows, metadata.num_columns)
        table = pd.read_parquet(pa.BufferReader(content))
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"This Parquet file could not be read ({error}). Save it again.") from error
    for name in _long_with_gaps(table, metadata.schema.to_arrow_schema()):
        whole = pd.read_parquet(pa.BufferReader(content), columns=[str(name)], dtype_backend="numpy_nullable")
        table[name] = whole[name].array
    stored = table.copy(deep=False)
    table.attrs["notes"] = doubt_bare_codes(table.items(), options)
    for name in table if options.codes else ():
        words = options.missing_words(name)
        table[name] = table[name].mask(table[name].isin([*as_numbers(words).values(), *words]))
    return table, lambda: codes_for_no_value(table, stored)


def _long_with_gaps(table: pd.DataFrame, schema: pa.Schema) -> list[Hashable]:
    """The columns of whole numbers that lost digits when their gaps made floats of them."""
    whole = (each.name for each in schema if pa.types.is_integer(each.type) and each.name in table)
    return [name for name in whole if table[name].dtype.kind == "f" and table[name].abs().max() >= 2**53]
