"""A keyword, described once: its check, default, help and control.

Keywords are the fields of a TypedDict, each annotated with a `Keyword` and followed by a docstring. Type
checkers and editors read them as they stand; validation, signatures, menus and flags read `described`.
"""

import ast
import inspect
import math
import re
import sys
import textwrap
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from numbers import Real
from typing import Annotated, Any, Literal, TypeVar, get_args

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import choose, did_you_mean
from clusterwidgets.data.refusals import Refusal

Fields = TypeVar("Fields")
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    """A value in a menu. The entries of a table such as `MEASURES` serve as options too."""

    name: Any
    label: str
    aliases: tuple[str, ...] = ()
    group: str = ""


@dataclass(frozen=True)
class Kind:
    """What a keyword takes. `form` says how that is typed, or shown in a control."""

    # From the keyword's name and a value to a private copy of it, in its one spelling.
    check: Callable[[str, Any], Any] = lambda name, value: value
    form: Literal[
        "text", "word", "number", "switch", "switch or number", "names", "pairs", "lists", "by column"
    ] = "text"
    options: Sequence[Any] = ()


@dataclass(frozen=True)
class Keyword:
    label: str
    takes: Kind = Kind()
    # None where it depends on the table or on other keywords; `help` then says how.
    default: Any = None
    # What None stands for, if not for the default.
    none: Any = None
    # For a keyword of tables: whether it means anything, given the measure and the other keywords.
    applies: Callable[[Any, "Options"], bool] = lambda measure, options: True
    # Whether a value holds only for the method and the measure under which it was chosen.
    in_units: Callable[[Any], bool] = lambda value: False
    # The control: whether there is one, its value, and its menu if not all of `takes.options`. Each function
    # gets the Space for a keyword of tables, and the result for a method's own.
    shown: bool | Callable[[Any], Any] = False
    now: Callable[[Any], Any] | None = None
    offers: Callable[[Any], Sequence[Any]] | None = None
    # Main controls stand in the explorer's header; the rest open from it.
    main: bool = False
    help: str = ""

    def is_default(self, value: Any) -> bool:
        is_empty = value is None or (isinstance(value, dict) and not value)
        return is_empty or (isinstance(value, str | Real) and value == self.default)


Keywords = Mapping[str, Keyword]


class Options(dict[str, Any]):
    """The keywords that were given. Indexed by another, it gives that one's default."""

    def __init__(self, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
        super().__init__(given)
        self.defaults = defaults

    def __missing__(self, name: str) -> Any:
        return self.defaults[name]


def explained_by_docstrings(fields: Fields) -> Fields:
    """Give each keyword the docstring below it as its help, and put these before the inherited ones."""
    kind: Any = fields
    # Only the class is parsed: whole modules would add a tenth to the time of importing the package.
    source = re.search(
        rf"^class {kind.__name__}\(.*?(?=^\S|\Z)",
        inspect.getsource(sys.modules[kind.__module__]),
        re.M | re.S,
    )
    assert source is not None
    definition: Any = ast.parse(source[0]).body[0]
    hints, own = kind.__annotations__, {}
    for field, below in pairwise([*definition.body, None]):
        if isinstance(field, ast.AnnAssign):
            name = ast.unparse(field.target)
            hint, keyword = get_args(hints[name])
            text = ast.literal_eval(below.value) if isinstance(below, ast.Expr) else keyword.help
            own[name] = Annotated[hint, replace(keyword, help=" ".join(text.split()))]
    kind.__annotations__ = own | hints | own
    return fields


@cache
def described(fields: Any) -> dict[str, Keyword]:
    return {name: get_args(hint)[1] for name, hint in fields.__annotations__.items()}


def checked(keywords: Keywords, given: Mapping[str, Any]) -> Options:
    """A private copy, with each value in its one spelling and without those that only state the default."""
    options = {}
    for name, value in given.items():
        if name not in keywords:
            hint = did_you_mean(name, keywords)
            raise TypeError(f"Unknown keyword {name!r}.{hint} This takes {', '.join(keywords)}.")
        keyword = keywords[name]
        value = keyword.none if value is None else value
        if not keyword.is_default(value):
            options[name] = keyword.takes.check(name, value)
    return Options(options, {name: keyword.default for name, keyword in keywords.items()})


def spelled_out(keywords: Keywords | None = None) -> Callable[[Function], Function]:
    """Show the keywords behind `**options: Unpack[...]` in a function's signature and docstring."""

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        *named, options = signature.parameters.values()
        (fields,) = get_args(options.annotation)
        found, lines = keywords or described(fields), []
        for name in [name for name in found if name not in signature.parameters]:
            default, text = found[name].default, f"{name}: {explained(found[name])}"
            named.append(
                options.replace(
                    name=name, kind=options.KEYWORD_ONLY, default=default, annotation=options.empty
                )
            )
            lines.append(textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
        function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
        before, _, after = inspect.cleandoc(function.__doc__ or "").partition("    **options:")
        function.__doc__ = before + "\n".join(lines) + after[after.find("\n\n") :]
        return function

    return spell_out


def explained(keyword: Keyword, show: Callable[[Any], str] = repr) -> str:
    names = ", ".join(show(option.name) for option in keyword.takes.options)
    default = "" if keyword.default is None else f" Default: {show(keyword.default)}."
    return f"{keyword.help}{names and f' One of {names}.'}{default}"


def whole_number(argument: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    if not (_is_number(value) and least <= value <= most and value % 1 == 0):
        span = "up" if most == math.inf else f"to {most}"
        raise Refusal(f"must be a whole number from {least} {span}, not {value!r}.", about=argument)
    return int(value)


def number_between(argument: str, value: Any, least: float, most: float = math.inf) -> float:
    if not (_is_number(value) and least <= value <= most):
        span = "up" if most == math.inf else f"to {most:g}"
        raise Refusal(f"must be a number from {least:g} {span}, not {value!r}.", about=argument)
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def whole(least: int = 1, most: float = math.inf) -> Kind:
    return Kind(partial(whole_number, least=least, most=most), "number")


def number(least: float, most: float = math.inf) -> Kind:
    return Kind(partial(number_between, least=least, most=most), "number")


def one_of(*options: Any) -> Kind:
    return Kind(lambda name, value: choose(options, value, name).name, "text", options)


def satisfying(test: Callable[[Any], Any], expected: str, form: Any = "text") -> Kind:
    def check(name: str, value: Any) -> Any:
        if not test(value):
            raise Refusal(f"must be {expected}, not {value!r}.", about=name)
        return value

    return Kind(check, form)


def as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _by_column(name: str, value: Any) -> Any:
    if isinstance(value, Mapping | pd.Series):
        return dict(value.items())
    return value if isinstance(value, Hashable) and not isinstance(value, Iterator) else list(value)


SWITCH = satisfying(lambda value: isinstance(value, bool | np.bool_), "True or False", "switch")
POSITIVE = satisfying(
    lambda value: isinstance(value, Real) and value is not True and float(value) > 0,
    "a number above 0",
    "number",
)
NAMES = Kind(lambda name, value: as_list(value), "names")
PAIRS = Kind(_by_column, "pairs")
BY_COLUMN = Kind(_by_column, "by column")
