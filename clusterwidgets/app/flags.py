"""Keywords as the flags of `clusterwidgets run`, from their descriptions."""

import argparse
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from clusterwidgets.analysis.methods.registry import KEYWORDS
from clusterwidgets.app.opening import typed_codes
from clusterwidgets.data.keywords import NAMES, Keywords, explained
from clusterwidgets.data.reading.options import READING
from clusterwidgets.data.refusals import Refusal


def _typed(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def _number(text: str) -> float:
    if isinstance(number := _typed(text), str):
        raise argparse.ArgumentTypeError(f"write a number, not {text!r}")
    return number


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not {text!r}")
    return name, value


def _listing(text: str) -> tuple[str, list[str]]:
    """Semicolons divide values that hold commas."""
    name, equals, values = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=A,B,C, not {text!r}")
    return name, [each.strip() for each in values.split(";" if ";" in values else ",")]


NOTHING = ("none", "False")
_SEVERAL = {"nargs": "+", "action": "extend"}
# How each form of value is typed.
FORMS: dict[str, dict[str, Any]] = {
    "text": {"metavar": "NAME"},
    "word": {"metavar": "VALUE", "type": _typed},
    "number": {"metavar": "N", "type": _number},
    "switch": {"action": argparse.BooleanOptionalAction},
    "switch or number": {"metavar": "N", "type": _number, "nargs": "?", "const": True},
    "names": {"metavar": "NAME", **_SEVERAL},
    "pairs": {"metavar": "COLUMN=VALUE", "type": _pair, **_SEVERAL},
    "lists": {"metavar": "COLUMN=A,B,C", "type": _listing, **_SEVERAL},
    "by column": {"metavar": "[COLUMN=]VALUE", "action": "append"},
}


def flag_name(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def add_flags(group: Any, keywords: Keywords) -> None:
    for name, keyword in keywords.items():
        group.add_argument(
            flag_name(name), help=explained(keyword, str).replace("%", "%%"), **FORMS[keyword.takes.form]
        )


def given(arguments: argparse.Namespace, keywords: Keywords) -> dict[str, Any]:
    return {name: value for name in keywords if (value := getattr(arguments, name)) is not None}


def column_named(table: pd.DataFrame, typed: Any) -> Any:
    """Columns of a file with no header are numbers, and everything typed is text."""
    return next((name for name in table.columns if str(name) == typed), typed)


def for_table(name: str, value: Any, table: pd.DataFrame, rows: Iterable[Any]) -> Any:
    """A flag's value, with the table's own names for the columns and rows in it."""
    takes = KEYWORDS[name].takes
    if takes is NAMES:
        names = [part for word in value for part in ([word] if word in table else word.split(","))]
        return [column_named(table, each if each in table else each.strip()) for each in names if each]
    if takes.form == "names":
        known = {str(row): row for row in rows}
        return [known.get(each, each) for each in value]
    if name == "case_weights" and value in NOTHING and value not in table:
        return False
    if takes.form == "by column":
        if len(value) == 1 and (value[0] in table or "=" not in value[0]):
            return value[0] if value[0] in table else _typed(value[0])
        if not all("=" in each for each in value):
            raise Refusal(
                "takes one value for all columns, or one for each column that it names.", about=name
            )
        value = [(column, each if each in table else _typed(each)) for column, each in map(_pair, value)]
    if takes.form == "lists":
        value = [
            (column, _levels_named(table.get(column_named(table, column)), each)) for column, each in value
        ]
    if takes.form in ("pairs", "lists", "by column"):
        return {column_named(table, column): each for column, each in value}
    return value


def _levels_named(column: pd.Series | None, typed: list[str]) -> list[Any]:
    known = (
        {} if column is None else {str(level).strip(): level for level in column.dropna().unique().tolist()}
    )
    return [known.get(each, known.get(f"{each}.0", each)) for each in typed]


def as_flag(keyword: str, value: Any = ...) -> str:
    """How to type a keyword that an error speaks of."""
    if keyword not in KEYWORDS and keyword not in READING:
        return keyword
    if value is None:
        return f"no {flag_name(keyword)}"
    if isinstance(value, bool) and (KEYWORDS | READING)[keyword].takes.form == "switch":
        return flag_name(keyword if value else f"no_{keyword}")
    if keyword == "na_values" and value is not ...:
        value = typed_codes(value)
    if isinstance(value, Mapping):
        value = [f"{name}={each}" for name, each in value.items()]
    values = (
        [] if value is ... else value if isinstance(value, list) else ["none" if value is False else value]
    )
    words = [str(each).replace("\t", r"\t") for each in values]
    return " ".join(
        [flag_name(keyword), *(f"'{word}'" if word in (",", ".") else shlex.quote(word) for word in words)]
    )
