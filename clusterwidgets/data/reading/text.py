"""A file of text, as a table."""

import pandas as pd

from clusterwidgets.data.reading.arff import is_arff, split_arff
from clusterwidgets.data.reading.columns import as_table
from clusterwidgets.data.reading.decoding import decoded, note_on_guess
from clusterwidgets.data.reading.delimited import split_text
from clusterwidgets.data.reading.layout import find_table
from clusterwidgets.data.reading.options import Options


def read_text(content: bytes | str, options: Options) -> pd.DataFrame:
    text, guess = (content, None) if isinstance(content, str) else decoded(content, options.encoding)
    # DOS ends a file with Ctrl+Z, and fixed-width exports pad their cells with NUL.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text:
        text = text.replace("\0", "")
    columns, body = split_arff(text) if is_arff(text) else find_table(split_text(text, options), options)
    table = as_table(columns, body, options)
    if guess:
        table.attrs["notes"].insert(0, note_on_guess(text, guess))
        table.attrs["guessed_encoding"] = guess
    return table
