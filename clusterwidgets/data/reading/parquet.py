"""Parquet files, whose columns come with their types."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from clusterwidgets.data.reading.codes import as_numbers, doubt_bare_codes
from clusterwidgets.data.reading.options import Options, require_few_enough_cells


def read_parquet(content: bytes, options: Options) -> pd.DataFrame:
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        require_few_enough_cells(metadata.num_rows, metadata.num_columns)
        table = pd.read_parquet(pa.BufferReader(content))
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"This Parquet file could not be read ({error}). Save it again.") from error
    table.attrs["notes"] = doubt_bare_codes(table.items(), options)
    for name in table if options.codes else ():
        words = options.missing_words(name)
        table[name] = table[name].mask(table[name].isin([*as_numbers(words).values(), *words]))
    return table
