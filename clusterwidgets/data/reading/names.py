"""The columns' names and labels, from one row of headings or from several."""

import numpy as np

from clusterwidgets.data.reading.grid import Column
from clusterwidgets.data.reading.header import Top


def named_columns(top: Top, headings: range) -> tuple[list[Column], int]:
    """The most varied row names the columns and those below label them, unless naming takes them all.

    With the columns comes the first row that names them, counted among the headings.
    """
    if len(headings) < 2:
        return [*map(Column, top.texts[headings[0]] if headings else [""] * len(top.numeric))], 0
    # Qualtrics adds a row of JSON.
    rows = [row for row in headings if not all(text[0] == "{" for text in top.texts[row, top.filled[row]])]
    best = max(rows or headings, key=lambda row: (top.variety(row), top.words[row].sum()))
    naming = [best]
    if len(rows) > 1 and top.lacks_names(best):
        naming = max(
            (rows[:count] for count in range(2, len(rows) + 1)),
            key=lambda some: len(set(_names(top.texts[some]))),
        )
        top.grid.notes.append(f"The columns are named from {len(naming)} {top.grid.line_word}s of headings.")
    below = [row for row in rows if row > naming[-1]]
    for row in headings:
        if row in below:
            top.grid.notes.append(f"{top.grid.place(row).capitalize()} gives the columns' labels.")
        elif row not in naming:
            top.grid.note_passed_over(row, top.texts[row])
    columns = [
        Column(name or _joined(top.texts[rows, i]), _joined(top.texts[below, i], ", "))
        for i, name in enumerate(_names(top.texts[naming]))
    ]
    return columns, naming[0] - headings.start


def _joined(parts: np.ndarray, between: str = " ") -> str:
    return between.join(dict.fromkeys(filter(None, parts)))


def _names(texts: np.ndarray) -> list[str]:
    """A group's heading stands over its first column only, and holds until the next heading at its level."""
    spread = texts.copy()
    for row, i in np.ndindex(len(texts) - 1, texts.shape[1]):
        if i and not any(texts[: row + 1, i]) and any(texts[row + 1 :, i]) and any(texts[row + 1 :, i - 1]):
            spread[row, i] = spread[row, i - 1]
    return list(map(_joined, spread.T))
