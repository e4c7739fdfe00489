"""Numbers that the user says stand for no value."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.originals.original import Original, Written, bare
from clusterwidgets.data.reading.options import EVERY, Ambiguous, Doubt, Options
from clusterwidgets.data.refusals import Remedy

MOST_BUTTONS = 4


def as_numbers(words: list[str]) -> dict[str, float]:
    numbers = {}
    for word in words:
        try:
            numbers[word] = float(word)
        except ValueError:
            continue
    return numbers


def doubt_bare_codes(columns: Iterable[tuple[Hashable, Any]], options: Options) -> list[str]:
    """Ask, or else warn and give notes, where a code for every column is an ordinary value in some."""
    bare = as_numbers(options.codes.get(EVERY, []))
    found: dict[str, dict[Hashable, bool]] = {word: {} for word in bare}
    for name, column in columns if bare else ():
        values = pd.to_numeric(pd.Series(column).astype(object), errors="coerce").dropna().unique()
        others = np.setdiff1d(values, list(as_numbers(options.missing_words(name)).values()))
        for word, code in bare.items():
            if code in values:
                found[word][name] = _is_ordinary(code, others[np.isfinite(others)])
    notes: list[str] = []
    for word, holding in found.items():
        if ordinary := listed(quoted(name) for name, is_ordinary in holding.items() if is_ordinary):
            if options.asks:
                cause = f"{word} looks like an ordinary value in {ordinary}. Where does it mean “no value”?"
                raise Ambiguous(cause, *_remedies(word, holding, options))
            doubt = Doubt(f"{word} was taken as no value in {ordinary}, where it looks like an ordinary one.")
            doubt.advice = " Give na_values as a dict by column to keep it."
            notes.append(doubt)
    return notes


def codes_for_no_value(table: pd.DataFrame, stored: pd.DataFrame) -> Original:
    """Of a file with typed columns, only what stood in the empty cells is not in the table."""
    pairs = zip(bare(table).items(), bare(stored).items(), strict=True)
    return Original(
        "typed",
        [
            Written(name, [str(name)], cells[values.isna() & cells.notna()].astype(object))
            for (name, values), (_, cells) in pairs
        ],
    )


def _is_ordinary(code: float, others: np.ndarray) -> bool:
    """Within the range of the other values, or a usual step beyond it."""
    if len(others) < 2 or code < 0 <= others[0]:
        return False
    step = np.median(np.diff(others))
    return bool(others[0] - step <= code <= others[-1] + step)


def _remedies(word: str, holding: dict[Hashable, bool], options: Options) -> list[Remedy]:
    apart = [name for name, is_ordinary in holding.items() if not is_ordinary]
    choices = [apart] if apart else [[name] for name in holding][:MOST_BUTTONS]
    labelled = {f"Only in {listed(map(quoted, names), MOST_BUTTONS)}": names for names in choices}
    if len(holding) > 1:
        labelled[f"In all {len(holding)} columns that hold it"] = list(holding)
    return [Remedy(label, na_values=options.with_codes([word], names)) for label, names in labelled.items()]
