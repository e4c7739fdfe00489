"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file: put on, and taken off."""

import pyarrow as pa
import pyarrow.compute as pc

from clusterwidgets.data.reading.grid import Mask, mask, matches
from clusterwidgets.data.reading.spelling import hold, look_like_numbers

# Signs alone, such as the grades + and --, are not run.
_SIGNS = r"\s*[-+=]+\s*"
_BARE_NUMBER = r"[-+][\d.,]+"


def guarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    runs = _would_run(cells)
    return pc.if_else(runs, pc.utf8_replace_slice(cells, 0, 0, "'"), cells) if runs.any() else cells


def unguarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not hold(cells, "'").any():
        return cells
    rest = pc.utf8_slice_codeunits(cells, 1)
    return pc.if_else(mask(pc.starts_with(cells, "'")) & _would_run(rest), rest, cells)


def _would_run(cells: pa.ChunkedArray) -> Mask:
    runs = mask(pc.match_substring_regex(cells, r"^\s*[-+=@]")).copy()
    # The dearest test comes last, when few cells are left.
    for is_harmless in (
        lambda some: matches(some, f"{_SIGNS}|{_BARE_NUMBER}"),
        lambda some: look_like_numbers(pc.utf8_trim_whitespace(some)),
    ):
        if runs.any():
            runs[runs] = ~is_harmless(cells.filter(runs))
    return runs
