"""New rows as people bring them: columns and categories spelled a little otherwise, and some bad cells."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterwidgets.data.encoding import LARGEST_VALUE, as_coded
from clusterwidgets.data.frames import names_among
from clusterwidgets.data.messages import did_you_mean, listed, quoted, title
from clusterwidgets.data.originals.original import MISSING_CODES, bare
from clusterwidgets.data.scales import is_non_answer
from clusterwidgets.data.standardize import Floats
from clusterwidgets.data.tidying import numbers_in, spelling_key
from clusterwidgets.data.vectors import with_parts_for
from clusterwidgets.data.words import words_of

Mask = NDArray[np.bool_]

TOO_FEW_CELLS = "too few cells are filled"
UNSEEN = "has a category that the clustered rows lack"


class Faults:
    """Why rows cannot be placed: the first reason that is found for each."""

    def __init__(self, rows: int) -> None:
        # Each row's place in `reasons`, or -1.
        self.codes = np.full(rows, -1, np.int32)
        self.reasons: dict[str, int] = {}

    @property
    def sound(self) -> Mask:
        return self.codes < 0

    def note(self, rows: Any, reason: str) -> None:
        if (rows := rows & self.sound).any():
            self.codes[rows] = self.reasons.setdefault(reason, len(self.reasons))

    def note_cells(self, cells: Mask, columns: Sequence[Hashable], fault: str) -> None:
        for column in np.flatnonzero(cells.any(axis=0)).tolist() if cells.any() else ():
            self.note(cells[:, column], f"{title(columns[column])} {fault}")

    def take_over(self, rows: slice, other: "Faults") -> None:
        codes = [self.reasons.setdefault(reason, len(self.reasons)) for reason in other.reasons]
        self.codes[rows] = np.array([*codes, -1])[other.codes]

    def by_row(self) -> Any:
        return pd.Categorical.from_codes(self.codes, pd.Index([*self.reasons], dtype=str))

    def in_words(self, names: pd.Index, most: int = 3) -> tuple[int, str]:
        """How many rows have a bad cell, rather than only empty ones, and the first of them."""
        rows = np.flatnonzero(~self.sound & (self.codes != self.reasons.get(TOO_FEW_CELLS, -1)))
        reasons = [*self.reasons]
        first = [f"in row {quoted(names[row])}, {reasons[self.codes[row]]}" for row in rows[:most]]
        return len(rows), "; ".join(first) + "; ..." * (len(rows) > most)


def with_columns(frame: pd.DataFrame, wanted: Sequence[Hashable]) -> pd.DataFrame:
    """With the wanted names for columns that differ only in case, accents, spaces or punctuation."""
    frame = with_parts_for(frame, wanted)
    if not (absent := [name for name in wanted if name not in frame.columns]):
        return frame
    spare = _by_key(frame.columns[~names_among(frame.columns, wanted)], _name_key)
    found = {spare[key]: name for key, name in _by_key(absent, _name_key).items() if key in spare}
    if lacking := [name for name in absent if name not in found.values()]:
        hint = did_you_mean(lacking[0], spare.values()) if len(lacking) == 1 else ""
        raise ValueError(
            f"The new rows lack {listed(map(quoted, lacking), 12)}, which the clusters were made from.{hint} "
            f"Their columns are {listed(map(quoted, frame.columns), 12)}."
        )
    renamed = frame.rename(columns=found)
    labels = frame.attrs.get("value_labels", {})
    renamed.attrs |= {"value_labels": {found.get(name, name): each for name, each in labels.items()}}
    return renamed


def missing_codes_of(frame: pd.DataFrame, columns: Sequence[Hashable]) -> dict[Hashable, list[Any]]:
    """A code that its column has come to hold, as by `fillna(0)`, is a value now."""
    codes, plain = frame.attrs.get(MISSING_CODES, {}), bare(frame)
    return {
        name: [code for code in codes[name] if not _are_coded(plain[name], [code]).any()]
        for name in columns
        if name in codes
    }


def without_codes(frame: pd.DataFrame, codes: Mapping[Hashable, list[Any]]) -> pd.DataFrame:
    """With no value where the clustered table had none. Codes that are given again replace the user's."""
    own = frame.attrs.get(MISSING_CODES, {}).values()
    is_given_again = any(isinstance(code, str) for each in own for code in each)
    plain, frame = bare(frame), frame.copy(deep=False)
    for name, each in codes.items():
        kept = [code for code in each if not (is_given_again and isinstance(code, str))]
        if (coded := _are_coded(plain[name], kept)).any():
            frame[name] = plain[name].mask(coded).array
    return frame


def _are_coded(column: pd.Series, codes: list[Any]) -> Mask:
    if column.dtype.kind in "iuf":
        places, keys, numbers = slice(-1), [], np.append(column.to_numpy(float, na_value=np.nan), np.nan)
    else:
        places, distinct = _factorized(column)
        keys = [*map(_level_key, distinct.tolist()), None]
        numbers = np.array([key if isinstance(key, float) else np.nan for key in keys])
    coded = np.zeros(len(numbers), bool)
    for code in codes:
        least, greatest = map(_level_key, [code, code] if isinstance(code, str) else code)
        if isinstance(least, float):
            coded |= (least <= numbers) & (numbers <= greatest)
        elif keys:
            coded |= [key == least for key in keys]
    return coded[places]


def _factorized(column: pd.Series) -> tuple[Any, Any]:
    try:
        return pd.factorize(column)
    except TypeError:  # Lists and the like.
        return pd.factorize(column.map(str, na_action="ignore"))


def _name_key(name: Hashable) -> str:
    return "".join(words_of(str(name)))


def _level_key(level: Any) -> Any:
    """Equal for "Yes " and "yes.", for "3" and 3.0, and for "TRUE" and True."""
    if isinstance(level, Real | np.bool_):
        return float(level)
    text = spelling_key(str(level)).strip().casefold()
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


def _by_key(names: Any, key: Any) -> dict[Any, Any]:
    """Only those that share their key with no other."""
    alike: dict[Any, list[Any]] = {}
    for name in names:
        alike.setdefault(key(name), []).append(name)
    return {each: found[0] for each, found in alike.items() if len(found) == 1}


def read_numbers(
    frame: pd.DataFrame, columns: list[Hashable], faults: Faults, settled: Mapping[str, Any]
) -> Floats:
    chosen = frame[columns]
    plain = np.array([isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in chosen.dtypes], bool)
    values = np.empty(chosen.shape)
    values[:, slice(None) if plain.all() else plain] = chosen.loc[:, plain].to_numpy(float)
    others = {columns[position]: chosen[columns[position]] for position in np.flatnonzero(~plain).tolist()}
    read = numbers_in(
        {name: each for name, each in others.items() if each.dtype.kind in "OU" and each.dtype != "category"},
        settled,
    )[0]
    for position, (name, column) in zip(np.flatnonzero(~plain), (others | read).items(), strict=True):
        column = as_coded(column, frame.attrs.get("value_labels", {}).get(name))
        if not pd.api.types.is_any_real_numeric_dtype(column):
            cells = column.astype(object).where(column.notna(), np.nan)
            column = pd.to_numeric(cells, errors="coerce")
            unread = (column.isna() & cells.notna()).to_numpy(copy=True)
            unread[unread] = [bool(str(cell).strip()) for cell in cells[unread]]
            faults.note(unread, f"{title(name)} is not a number")
        values[:, position] = column.to_numpy(float, na_value=np.nan)
    if (extreme := np.abs(values) > LARGEST_VALUE).any():
        faults.note_cells(np.isinf(values), columns, "is infinite")
        faults.note_cells(extreme, columns, "is too large to compute with")
    return values


def read_codes(
    column: pd.Series, levels: list[Any], labels: Mapping[Any, str], is_scale: bool
) -> tuple[Floats, list[Any]]:
    """Codes from 1, and the levels with any new ones after them. A file's code and its label are one."""
    found, distinct = _factorized(column)
    places, alike = {level: code for code, level in enumerate(levels, 1)}, _by_key(levels, _level_key)
    twins = {
        _level_key(one): _level_key(other) for pair in labels.items() for one, other in (pair, pair[::-1])
    }
    codes = []
    for cell in distinct.tolist():
        key = _level_key(cell)
        level = cell if cell in places else alike.get(key, alike.get(twins.get(key), cell))
        is_empty = level not in places and (key == "" or (is_scale and is_non_answer(cell)))
        codes.append(np.nan if is_empty else places.setdefault(level, len(places) + 1))
    return np.array([*codes, np.nan])[found], [*places]
