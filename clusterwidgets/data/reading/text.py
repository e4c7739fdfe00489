"""A file of text, as a table."""

from clusterwidgets.data.originals.original import Reading
from clusterwidgets.data.originals.texts import text_array
from clusterwidgets.data.reading.arff import is_arff, split_arff
from clusterwidgets.data.reading.columns import as_table
from clusterwidgets.data.reading.decoding import decoded, note_on_guess
from clusterwidgets.data.reading.delimited import split_text
from clusterwidgets.data.reading.layout import find_table
from clusterwidgets.data.reading.options import Options
from clusterwidgets.data.reading.written import as_written


def read_text(content: bytes | str, options: Options) -> Reading:
    text, guess = (content, None) if isinstance(content, str) else decoded(content, options.encoding)
    # DOS ends a file with Ctrl+Z, and fixed-width exports pad their cells with NUL.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text:
        text = text.replace("\0", "")
    if is_arff(text):
        grid, columns, body = split_arff(text)
    else:
        columns, body = find_table(grid := split_text(text, options), options)
    typed = as_table(columns, body, options)
    if guess:
        typed.table.attrs["notes"].insert(0, note_on_guess(text, guess))
        typed.table.attrs["guessed_encoding"] = guess
    return typed.table, lambda: as_written(typed, body, grid, [*map(text_array, grid.untrimmed)])
