"""Files as users save them, in; a DataFrame whose dtypes tell each column's role, out."""

import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, Unpack

import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.keywords import spelled_out
from clusterwidgets.data.originals.original import (
    KEY,
    MISSING_CODES,
    SETTLED,
    Keepsake,
    Reading,
    quick_to_copy,
)
from clusterwidgets.data.reading.options import EVERY, NO_ROWS, Doubt, Options, ReadingOptions
from clusterwidgets.data.reading.row_names import with_row_names
from clusterwidgets.data.reading.source import content_of, name_of, set_aside

__all__ = ["read_table"]

WIDE, MOST_CELLS_HELD = 500, 2_000_000
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0")


@spelled_out()
def read_table(source: Any, **given: Unpack[ReadingOptions]) -> pd.DataFrame:
    """Read a CSV, text, Excel, OpenDocument, SPSS, Stata, ARFF or Parquet file, whatever its name.

    Where a file can be read in two ways, a ValueError names the place and the keyword that settles it.

    Parameters:
        source: A path, an open file, bytes, or an ipywidgets `FileUpload` or its value.
        **options: How to read it.

    Returns:
        The table. `attrs["notes"]` lists what was passed over, such as title lines and a totals row.
        `attrs["original"]` lets an export write the cells as the file did.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.read_table(b"city;rain\\nQuito;1,5\\nLoja;0,9")["rain"].to_dict()
        {'Quito': 1.5, 'Loja': 0.9}
    """
    return read_with(source, Options(given))


def read_with(source: Any, options: Options, name: str = "") -> pd.DataFrame:
    content = content_of(source)
    with ThreadPoolExecutor(1) as meanwhile:
        # The caller's own bytes cost nothing to hold.
        keeping = meanwhile.submit(lambda: content if content is source else set_aside(content))
        table, as_written = _checked(content, options)
    kept = keeping.result()
    for doubt in (note for note in table.attrs["notes"] if isinstance(note, Doubt)):
        warnings.warn(doubt + doubt.advice, stacklevel=3)
    # Each column takes time to read again, and a short one takes little room.
    held = (table, cache(as_written)) if table.shape[1] >= WIDE and table.size <= MOST_CELLS_HELD else None
    table = table.copy() if held else table
    table.attrs |= {
        "notes": [*map(str, table.attrs["notes"])],
        KEY: Keepsake.of(lambda: held or _checked(kept[:], options), name or name_of(source), len(table)),
    }
    return with_row_names(table, options.index_col)


def _checked(content: bytes | str, options: Options) -> Reading:
    table, as_written = _read(content, options)
    codes = table.attrs.get(MISSING_CODES, {}) | {
        name: [*table.attrs.get(MISSING_CODES, {}).get(name, ()), *words]
        for name in table.columns
        if (words := options.missing_words(name))
    }
    settled = {key: found for key, found in ((MISSING_CODES, codes), (SETTLED, options.settled)) if found}
    table.attrs = quick_to_copy(table.attrs | settled)
    # A file to score need not have every column that the clustered one kept as text.
    require_columns(table, () if options.keeps_strays else options.text, "text")
    require_columns(table, (name for name in options.codes if name is not EVERY), "na_values")
    if not len(table):
        raise ValueError(NO_ROWS)
    for name in options.text:
        if name in table and not dtypes.is_string_dtype(table[name].dtype):
            table[name] = table[name].convert_dtypes().astype("string")
    return table, as_written


def _read(content: bytes | str, options: Options) -> Reading:
    # Each reader is imported on first use, with its library, to keep `import clusterwidgets` quick.
    if isinstance(content, bytes):
        if content.startswith((b"$FL2", b"$FL3")):
            from clusterwidgets.data.reading.spss import read_spss

            return read_spss(content, options)
        if _STATA.match(content):
            from clusterwidgets.data.reading.stata import read_stata

            return read_stata(content, options)
        if content.startswith(b"PAR1") and b"\0" in content[-8:]:
            from clusterwidgets.data.reading.parquet import read_parquet

            return read_parquet(content, options)
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from clusterwidgets.data.reading.workbook import read_workbook

            return read_workbook(content, options)
    from clusterwidgets.data.reading.text import read_text

    return read_text(content, options)
