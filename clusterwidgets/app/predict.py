"""`clusterwidgets predict`: a saved analysis and a file in, the file's rows with their clusters out."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.scoring import Scoring
from clusterwidgets.app.load import load_result
from clusterwidgets.app.opening import open_new_rows, require_scorable, typed_reading
from clusterwidgets.data.messages import quoted
from clusterwidgets.data.reading.source import existing_file
from clusterwidgets.data.writing import atomically, format_of, scratch_folder
from clusterwidgets.engine.runtime.progress import Watcher, task, watched_by
from clusterwidgets.export.scored import scored_bytes
from clusterwidgets.export.table import WRITERS

# A long text file is read, scored and written in pieces of this size.
PIECE_BYTES = 4_000_000
# Each piece is read below the file's first lines, so that all have its headings and are read alike.
LEAD_LINES = 200
BOM = b"\xef\xbb\xbf"


def predict_file(analysis: str, file: str, out: str | None, reading: dict[str, Any]) -> str:
    """Write the scored table, and return a summary of what was found."""
    saved, source = existing_file(analysis), existing_file(file)
    if out and (target := Path(out).expanduser()).exists() and target.samefile(source):
        raise ValueError(f"{quoted(out)} is the input file. Give --out another name.")
    partition, reading = require_scorable(_clusters_in(saved)), typed_reading(source, reading)
    format = format_of(out, WRITERS) if out else "csv"
    with scratch_folder() if out is None else nullcontext(Path()) as folder:
        with atomically(out or folder / "scored.csv") as temporary:
            scoring, notes = _score(partition, source, temporary, format, reading)
            if not scoring.placed:
                raise ValueError(" ".join(scoring.describe_rows()))
        if out is None:
            with (folder / "scored.csv").open("rb") as written:
                written.seek(len(BOM))
                shutil.copyfileobj(written, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    return "\n".join([*notes, repr(scoring), *([f"Wrote {out}."] if out else [])])


def _clusters_in(file: Path) -> Partition:
    with file.open("rb") as opened:
        if opened.read(2) != b"PK" or file.suffix[1:].lower() in WRITERS:
            raise ValueError(f"{quoted(file.name)} is no saved analysis. Name a .cw file, then the new rows.")
    loaded = load_result(file)
    if "explorer" in loaded.extra:
        from clusterwidgets.widgets.saved_state import restored_state

        return restored_state(file, *loaded).partition
    if not isinstance(loaded.result, Partition):
        raise ValueError(
            f"{quoted(file.name)} holds a tree that is not cut. Save a cut of it, or an explorer."
        )
    return loaded.result


def _score(
    partition: Partition, source: Path, target: Path, format: str, reading: dict[str, Any]
) -> tuple[Scoring, list[str]]:
    if format == "csv" and source.stat().st_size > 2 * PIECE_BYTES:
        # What cannot be read in pieces is read whole, which also gives any error its true line.
        with (
            suppress(ValueError),
            source.open("rb") as given,
            target.open("wb") as written,
            task("Scoring the file", source.stat().st_size) as advance,
            watched_by(Watcher(lambda step, fraction: advance(0))),
        ):
            return _score_in_pieces(partition, _pieces(given, advance), written, reading)
    rows = open_new_rows(source, partition, **reading)
    scoring = partition.score(rows)
    target.write_bytes(scored_bytes(partition, rows, scoring.table, format))
    return scoring, rows.attrs["notes"]


def _score_in_pieces(
    partition: Partition, pieces: Iterator[tuple[bytes, bool]], written: BinaryIO, reading: dict[str, Any]
) -> tuple[Scoring, list[str]]:
    scoring, lead, first = Scoring(partition), b"", pd.DataFrame()
    for piece, is_last in pieces:
        rows = open_new_rows(lead + piece, partition, **(reading if is_last else reading | {"skipfooter": 0}))
        if guess := rows.attrs.get("guessed_encoding"):
            reading = reading | {"encoding": guess}
        if lead and not rows.columns.equals(first.columns):
            raise ValueError("The pieces differ in their columns.")
        scores = scoring.add(rows.iloc[len(first) :]).reset_index(drop=True)
        content = scored_bytes(partition, rows, scores.reindex(range(-len(first), len(scores))), "csv")
        written.write(content[_line_ends(content)[-len(scores) - 1] :] if lead else content)
        if not lead:
            lead = piece[: _line_ends(piece)[:LEAD_LINES][-1]]
            first = open_new_rows(lead, partition, **reading | {"skipfooter": 0})
            first.attrs["notes"] = rows.attrs["notes"]
    return scoring, first.attrs["notes"]


def _pieces(file: BinaryIO, advance: Any) -> Iterator[tuple[bytes, bool]]:
    """Whole lines, and whether they are the last. Those are never few, so they hold any footer whole."""
    held = file.read(PIECE_BYTES)
    while len(more := file.read(PIECE_BYTES)) == PIECE_BYTES:
        if b"\0" in held or not len(ends := _line_ends(held)):
            raise ValueError("This is no plain text in lines.")
        yield held[: ends[-1]], False
        held = held[ends[-1] :] + more
        advance(PIECE_BYTES)
    yield held + more, True


def _line_ends(text: bytes) -> np.ndarray:
    """The position after each line break that is outside quotes."""
    codes = np.frombuffer(text, np.uint8)
    breaks, quotes = (np.flatnonzero(codes == ord(each)) for each in '\n"')
    return breaks[np.searchsorted(quotes, breaks) % 2 == 0] + 1
