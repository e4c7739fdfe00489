"""Text as it was meant: numbers that are stored as text, and one category that is spelled in several ways."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.kinds import declared_kinds
from clusterwidgets.data.originals.original import SETTLED, bare
from clusterwidgets.data.roles.evidence import DISTINCT_SHARE
from clusterwidgets.data.roles.verdicts import MOST_CATEGORIES

FIRST_CELLS = 200
MOST_SPELLINGS = 1000
LONGEST_CODE = 16
_NUMERAL = re.compile(r"\W{0,9}\d[\d.,'’\s]*+([eE][-+]?\d+)?\D{0,14}")
# Case tells apart codes of a letter or two, and of doubled letters: mm and Mm, AaBb and AABB, Aaa and AAA.
_CODE = re.compile(
    r"(?!(no|s[ií]|ja|ok)$)([\W\d]*([^\W\d][\W\d]*){0,2}|((?P<twin>\w)(/?(?P=twin))+[\W\d]*)+)"
)


def tidied(table: pd.DataFrame, options: Mapping[str, Any]) -> tuple[pd.DataFrame, dict[Hashable, pd.Series]]:
    """The table, and the columns that were changed as they came."""
    kinds = table.dtypes.tolist() if options.get("tidy", True) else []
    worded = {kind for kind in set(kinds) if kind.kind in "OU"}
    if not worded:
        return table, {}
    plain, declared = bare(table), declared_kinds(table, options)
    spared = {options.get("label"), *table.attrs.get("value_labels", ())}
    columns: dict[Hashable, pd.Series] = {
        name: plain[name]
        for name, kind in zip(table.columns.tolist(), kinds, strict=True)
        if kind in worded and name not in spared
    }
    settled = table.attrs.get(SETTLED, {})
    kept = {*settled.get("text", ()), *(name for name, kind in declared.items() if kind != "numeric")}
    texts = {name: each for name, each in columns.items() if name not in kept and _may_hold_numbers(each)}
    read, marks = numbers_in(texts, settled)
    numbers = {name: each for name, each in read.items() if each.dtype.kind in "if" and each.count()}
    changed = {name: each for name, each in numbers.items() if not _may_be_categories(each, columns[name])}
    # Where no column holds real numbers, and some should, the whole table was read as text.
    if changed and not any(kind.kind in "iuf" for kind in set(kinds)):
        changed = numbers
    codes = [options.get("present"), options.get("absent")]
    for name, column in columns.items():
        named = [*(options.get("order") or {}).get(name, ()), *codes]
        if name not in changed and (spellings := _usual_spellings(column, named)):
            changed[name] = _respelled(column, spellings)
    result = with_cells(table, changed)
    if changed and "," in marks:
        result.attrs = {**table.attrs, SETTLED: {"decimal": ",", **settled}}
    return result, {name: columns[name] for name in changed}


def with_cells(table: pd.DataFrame, columns: Mapping[Hashable, pd.Series]) -> pd.DataFrame:
    table = table.copy(deep=False) if columns else table
    for name, column in columns.items():
        table[name] = column.set_axis(table.index)
    return table


def numbers_in(
    columns: Mapping[Hashable, pd.Series], settled: Mapping[str, Any]
) -> tuple[dict[Hashable, pd.Series], set[str]]:
    """Those that hold numbers, read as a file's would be but with any word kept; and the decimal marks."""
    if not columns:
        return {}, set()
    # It needs Arrow, which most scripts never load.
    from clusterwidgets.data.reading.stored_text import read_as_numbers

    return read_as_numbers(columns, settled)


def _may_hold_numbers(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    some = np.asarray(column.array[:: max(len(column) // FIRST_CELLS, 1)], object).tolist()
    counts = Counter(str(cell) for cell in some if isinstance(cell, str | float | int) and cell == cell)
    numerals = [count for text, count in counts.items() if _NUMERAL.fullmatch(text)]
    return bool(numerals) and (2 * len(numerals) >= len(counts) or 2 * sum(numerals) >= counts.total())


def _may_be_categories(numbers: pd.Series, texts: pd.Series) -> bool:
    """A few whole numbers, with no "?" among them to explain the text, are what `astype(str)` makes."""
    is_few = numbers.nunique() <= MOST_CATEGORIES and not (numbers % 1).any()
    return is_few and numbers.count() == texts.count()


@lru_cache(4096)
def spelling_key(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text).split()).removesuffix(".")
    is_code = len(plain) <= LONGEST_CODE and _CODE.fullmatch(plain.casefold())
    return (plain if is_code else plain.casefold()) or text


def _usual_spellings(column: pd.Series, named: list[Any]) -> dict[str, str]:
    """For each rarer spelling, the one that a keyword names, or else the commonest."""
    try:
        if len(column) > 2 * MOST_SPELLINGS and column.iloc[: 2 * MOST_SPELLINGS].nunique() > MOST_SPELLINGS:
            return {}
        texts = [cell for cell in np.asarray(column.array.unique(), object) if isinstance(cell, str)]
    except (TypeError, NotImplementedError):  # Cells that hold lists or dicts cannot be compared.
        return {}
    named = [each for each in named if isinstance(each, str)]
    spellings = {*texts, *named}
    if len({*map(spelling_key, spellings)}) == len(spellings):
        return {}
    # Names of rows may differ in case alone.
    if not named and len(texts) >= DISTINCT_SHARE * column.count():
        return {}
    counts, usual = column.value_counts().to_dict(), dict[str, str]()
    ranked = sorted(texts, key=lambda text: (-counts[text], len(text), text))
    for text in [*named, *ranked]:
        usual.setdefault(spelling_key(text), text)
    return {text: to for text in texts if text not in named and (to := usual[spelling_key(text)]) != text}


def _respelled(column: pd.Series, spellings: dict[str, str]) -> pd.Series:
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype):
        levels = dict.fromkeys(spellings.get(level, level) for level in kind.categories)
        column, kind = column.astype(object), pd.CategoricalDtype([*levels], kind.ordered)
    return column.replace(spellings).astype(kind)
