"""The keywords that every function on a table shares."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import Annotated, Any, TypedDict

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs import offers
from clusterwidgets.data.case_weights import kept_copy
from clusterwidgets.data.exclusion import kept_exclusion
from clusterwidgets.data.keywords import (
    BY_COLUMN,
    NAMES,
    PAIRS,
    POSITIVE,
    SWITCH,
    Keyword,
    Kind,
    Option,
    Options,
    as_list,
    described,
    explained_by_docstrings,
    one_of,
    satisfying,
    whole,
)
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.data.standardize import NONE, STANDARDIZATIONS
from clusterwidgets.engine.measures import Measure

# When a keyword applies. The measure is None for a precomputed matrix.
Applies = Callable[[Measure | None, Options], bool]


def _to_variables(measure: Measure | None, options: Options) -> bool:
    return measure is not None


def _to_quantities(measure: Measure | None, options: Options) -> bool:
    return measure is not None and measure.takes != "binary" and not measure.on_globe


def _to_coordinates(measure: Measure | None, options: Options) -> bool:
    return measure is not None and measure.takes == "numbers" and not measure.on_globe


def _to_rows(applies: Applies) -> Applies:
    return lambda measure, options: applies(measure, options) and (not measure or options["of"] == "rows")


def _to_measures_with(name: str) -> Applies:
    return lambda measure, options: measure is not None and name in measure.keywords


def _as_orders(name: str, value: Any) -> dict[Hashable, list[Any]]:
    orders = (
        {column: as_list(levels) for column, levels in value.items()} if isinstance(value, Mapping) else {}
    )
    is_unordered = orders and any(isinstance(levels, Set) for levels in value.values())
    if (
        not orders
        or is_unordered
        or any(len(levels) < 2 or not pd.Index(levels).is_unique for levels in orders.values())
    ):
        raise Refusal(
            "takes, for each column that it names, a list of two or more different levels.", about=name
        )
    return orders


_LISTS = Kind(_as_orders, "lists")
_SIDES = Option("rows", "Rows", ("cases",)), Option("columns", "Columns", ("variables",))
_COUNT = Kind(lambda name, value: value if value == "kaiser" else whole().check(name, value), "word")
_ONE_VALUE = satisfying(np.isscalar, "one value, such as 1 or 'yes'", "word")


@explained_by_docstrings
class TableOptions(TypedDict, total=False):
    columns: Annotated[Iterable[Hashable] | None, Keyword("Cluster on", NAMES, applies=_to_variables)]
    """The variables. Default: the measurements and answers that suit the measure."""
    ignore: Annotated[Iterable[Hashable] | None, Keyword("Ignored columns", NAMES, applies=_to_variables)]
    """Columns not to cluster on. They stay as annotations."""
    include: Annotated[Iterable[Hashable] | None, Keyword("Added columns", NAMES, applies=_to_variables)]
    """Columns to cluster on as well as the usual ones, such as a year or a category."""
    types: Annotated[Mapping[Any, str] | None, Keyword("Kind", PAIRS)]
    """By column, where its values mislead: numeric, ordinal, nominal, binary, asymmetric, identifier."""
    order: Annotated[Mapping[Any, Iterable[Any]] | None, Keyword("Order", _LISTS)]
    """By column, its levels from least to most. That makes it ordinal."""
    label: Annotated[Hashable | None, Keyword("Row names")]
    """The column that names the rows. Default: the index or, if that only counts the rows, an identifier.
    False is always the index."""
    exclude: Annotated[Any, Keyword("Rows left out", Kind(kept_exclusion, "names"))]
    """Rows to leave out, by name, as a mask or by position."""
    tidy: Annotated[bool | None, Keyword("Tidy text", SWITCH, True, applies=_to_variables)]
    """Read numbers that are stored as text, and take "Male" and "male " for one category."""
    keep_totals: Annotated[
        bool | None,
        Keyword(
            "Keep rows of totals",
            SWITCH,
            False,
            applies=_to_variables,
            shown=lambda space: len(space.roles.totals),
        ),
    ]
    """Cluster the rows that are sums of other rows too."""
    metric: Annotated[
        str | Callable[..., float] | None,
        Keyword(
            "Distance",
            shown=lambda space: space.measure,
            now=lambda space: space.measure.name,
            offers=offers.measures,
            main=True,
        ),
    ]
    """A measure such as "manhattan", "pearson", "gower" or "jaccard"; a function of two rows; or
    "precomputed" for a matrix. Default: Euclidean for numbers and ratings, simple matching for binary
    variables, Gower for categories, and "great_circle" for a latitude and a longitude."""
    p: Annotated[float | None, Keyword("Power p", POSITIVE, 2, applies=_to_measures_with("p"), shown=True)]
    """For the Minkowski and power measures."""
    r: Annotated[float | None, Keyword("Root r", POSITIVE, 2, applies=_to_measures_with("r"), shown=True)]
    """For the power measure."""
    present: Annotated[Any, Keyword("Present", _ONE_VALUE, applies=_to_measures_with("present"))]
    """For binary measures: the value that means present."""
    absent: Annotated[Any, Keyword("Absent", _ONE_VALUE, applies=_to_measures_with("absent"))]
    """For binary measures: the value that means absent."""
    similarity: Annotated[
        bool | None,
        Keyword(
            "Similarities",
            SWITCH,
            False,
            applies=lambda measure, options: measure is None or "similarity" in measure.keywords,
        ),
    ]
    """Whether a precomputed matrix or a function gives similarities."""
    absolute: Annotated[
        bool | None,
        Keyword(
            "Absolute values",
            SWITCH,
            False,
            shown=lambda space: space.measure.signed if space.measure else space.options["similarity"],
        ),
    ]
    """Ignore the sign of a similarity, so that opposite profiles are close."""
    reverse: Annotated[
        bool | None,
        Keyword(
            "Reverse the sign",
            SWITCH,
            False,
            shown=lambda space: space.convention == "spss" or space.options["reverse"],
        ),
    ]
    """Negate the values that proximities and SPSS's coefficients show."""
    rescale: Annotated[bool | None, Keyword("Rescale the measure to 0–1", SWITCH, False, shown=True)]
    """Stretch the measure from 0 to 1."""
    standardize: Annotated[
        str | None,
        Keyword(
            "Standardisation",
            one_of(*STANDARDIZATIONS),
            "auto",
            none=NONE.name,
            applies=_to_coordinates,
            shown=True,
            now=lambda space: space.preparation.standardization.name,
            main=True,
        ),
    ]
    """How the variables are scaled; None is "none". "auto" is z-scores for a measure of differences, such as
    Euclidean distance, and none for the others or under a convention."""
    standardize_by: Annotated[
        str | None,
        Keyword(
            "Standardise",
            one_of(*_SIDES[::-1]),
            "columns",
            applies=_to_coordinates,
            shown=lambda space: space.preparation.standardization is not NONE and offers.width(space) > 1,
        ),
    ]
    """What is scaled, each by its own values."""
    of: Annotated[str | None, Keyword("Cluster", one_of(*_SIDES), "rows", shown=offers.has_two_sides)]
    """What is clustered."""
    missing: Annotated[
        str | None,
        Keyword(
            "Empty cells",
            one_of(*offers.TREATMENTS),
            shown=offers.has_empty_cells,
            now=lambda space: space.preparation.recipe.missing,
            offers=offers.treatments,
        ),
    ]
    """What becomes of them. Default: "estimate", but "pairwise" for Gower, and under a convention as that
    program has it."""
    per: Annotated[
        Hashable | Mapping[Any, Hashable] | None,
        Keyword("Divide by", BY_COLUMN, applies=_to_quantities, shown=True, offers=offers.divisors),
    ]
    """A column to divide by: for all numeric variables, or by column."""
    shift: Annotated[
        float | Mapping[Any, float] | None,
        Keyword("Added constant", BY_COLUMN, applies=_to_quantities, shown=True),
    ]
    """Added before the transform: to all, or by column."""
    transform: Annotated[
        str | float | Mapping[Any, str | float | None] | None,
        Keyword(
            "Transform",
            BY_COLUMN,
            "none",
            applies=_to_quantities,
            shown=offers.numeric,
            offers=offers.transforms,
        ),
    ]
    """A name such as "log" or "sqrt", a power, or "auto" for whatever most reduces skew: for all numeric
    variables, or by column."""
    most_variable: Annotated[
        int | None, Keyword("Keep the most variable", whole(), applies=_to_variables, shown=offers.is_wide)
    ]
    """Keep only this many numeric columns, of the largest variance; or rows, if columns are clustered."""
    weights: Annotated[
        Mapping[Any, float] | Iterable[float] | None,
        Keyword("Weights", BY_COLUMN, applies=_to_rows(_to_measures_with("weights"))),
    ]
    """How much each variable counts: by column, or one each."""
    case_weights: Annotated[
        Any, Keyword("Case weights", Kind(kept_copy), applies=_to_rows(lambda measure, options: True))
    ]
    """How many cases each row stands for: a column, a number a row, or False. Default: an SPSS file's."""
    frequencies: Annotated[
        bool | None,
        Keyword(
            "Weights count cases",
            SWITCH,
            False,
            shown=lambda space: space.case_weights is not None and space.convention != "spss",
        ),
    ]
    """Tests take each row to be repeated as often as its case weight says, as SPSS does."""
    components: Annotated[
        int | str | None,
        Keyword(
            "Principal components",
            _COUNT,
            applies=_to_rows(_to_coordinates),
            shown=True,
            offers=offers.counts,
        ),
    ]
    """Cluster on this many, or on those that "kaiser" keeps."""
    factors: Annotated[
        int | str | None,
        Keyword(
            "Varimax factors", _COUNT, applies=_to_rows(_to_coordinates), shown=True, offers=offers.counts
        ),
    ]
    """Cluster on this many, or on those that "kaiser" keeps."""
    convention: Annotated[
        str | None, Keyword("Convention", one_of(*offers.CONVENTIONS), shown=True, offers=offers.conventions)
    ]
    """Take that program's defaults, ties and numbering."""


TABLE = described(TableOptions)


def of_table(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in TABLE}


def own(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that belong to a method."""
    return {name: value for name, value in options.items() if name not in TABLE}
