"""What the menus of a table's keywords offer for this table."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.defaults import codes_of
from clusterwidgets.analysis.inputs.places import pair_among
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.encoding import encode, levels_of
from clusterwidgets.data.keywords import Option
from clusterwidgets.data.places import are_degrees
from clusterwidgets.data.transforms import ANTILOG, TRANSFORMS
from clusterwidgets.data.variables import Takes, of_kind, usable_columns, without
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.linkage import STEPWISE_MENU_ROWS
from clusterwidgets.engine.measures import MEASURES, Measure

# Beyond this, the exponential leaves nothing but the largest value.
LARGEST_EXPONENT = 20
# A menu offers at most this many factors, and columns to divide by only if there are at most this many.
MENU_FACTORS = 10
MENU_COLUMNS = 50
# Picking the most variable columns is for tables too wide to tick by hand.
WIDE_COLUMNS = 20

CONVENTIONS = Option("r", "R"), Option("spss", "SPSS")
TREATMENTS = (
    Option("estimate", "Estimate from the rest of the row"),
    Option("drop", "Leave the row out"),
    Option("impute", "Fill in a typical value"),
    Option("pairwise", "Skip pair by pair"),
)


def width(space: Space) -> int:
    return len(space.preparation.variables) if space.preparation else 0


def numeric(space: Space) -> list[Hashable]:
    return [name for name in space.suited_columns if space.kinds[name] == "numeric"]


def is_wide(space: Space) -> bool:
    return (
        len(space.table) if space.of_columns else len(numeric(space))
    ) > WIDE_COLUMNS or "most_variable" in space.options


def has_two_sides(space: Space) -> bool:
    return space.of_columns or bool(space.measure and space.measure.takes != "any" and width(space) > 2)


def has_empty_cells(space: Space) -> bool:
    return bool(space.table[space.suited_columns].isna().any(axis=None) or np.isnan(space.values).any())


def treatments(space: Space) -> Sequence[Option]:
    assert space.measuring is not None
    if space.on_globe:
        return [each for each in TREATMENTS if each.name == "drop"]
    return TREATMENTS if space.measuring.measure.pairwise and not space.measuring.factors else TREATMENTS[:-1]


def conventions(space: Space) -> list[Option]:
    """A program's way with ties takes one merge at a time, which is too slow for a large table."""
    return [Option(None, "Default"), *(CONVENTIONS if space.n <= STEPWISE_MENU_ROWS else ())]


def divisors(space: Space) -> list[Option]:
    names = names if 1 < len(names := numeric(space)) <= MENU_COLUMNS else []
    # A column that is only called numeric may hold labels.
    names = [name for name in names if space.table[name].dtype.kind in "biuf"]
    positive = [name for name in names if type(name) in (str, int) and space.table[name].min() > 0]
    return [Option(None, "Nothing"), *(Option(name, str(name)) for name in positive)]


def counts(space: Space) -> list[Option]:
    """Of components or factors."""
    if width(space) <= 2 or space.coordinates is None:
        return [Option(None, "None")]
    some = range(2, min(width(space), space.n - 1, MENU_FACTORS) + 1)
    return [Option(None, "None"), Option("kaiser", "By Kaiser's rule"), *(Option(n, str(n)) for n in some)]


def measures(space: Space) -> list[Measure]:
    """The measures for a menu; the current one is always among them."""
    assert space.preparation is not None
    assert space.measure is not None
    numbers = _as_numbers(space)
    mostly_binary = len(_taken(space, "binary")) >= max(len(space.preparation.variables) / 2, 2)
    n, width = numbers.shape
    whole = not any((np.abs(some - np.rint(some)) > 0).any() for some in (numbers[:1], numbers))
    requirements = {each for measure in MEASURES if not measure.on_globe for each in measure.requires}
    broken = {requirement for requirement in requirements if width and requirement.broken(numbers).any()}

    def suits(measure: Measure) -> bool:
        if measure.on_globe:
            pair = None if space.of_columns else pair_among(space.table, space.options)
            return pair is not None and are_degrees(space.table, pair)
        if measure.takes == "binary":
            return mostly_binary
        if measure.takes == "any":
            return not space.of_columns and (whole or measure.name != "hamming")
        if measure.group == "Counts" and (not whole or (numbers < 0).any()):
            return False
        if measure.name == "mahalanobis":
            return 1 < width < n - 1
        # With the fewest variables that it can take, a measure has next to nothing to tell.
        enough = width > (measure.fewest_variables if measure.requires else 0)
        return enough and broken.isdisjoint(measure.requires)

    offered = [measure for measure in MEASURES if measure is space.measure or suits(measure)]
    return offered if space.measure in MEASURES else [space.measure, *offered]


def transforms(space: Space) -> list[Any]:
    """The rungs that every numeric variable can take, starting with none."""
    assert space.preparation is not None
    is_number = [space.kinds[name] == "numeric" for name in space.preparation.variables]
    values = space.values.T if space.of_columns else space.values
    least = np.fmin.reduce(np.fmin.reduce(values)[is_number], initial=np.inf)
    greatest = np.fmax.reduce(np.fmax.reduce(values)[is_number], initial=0)
    unchanged, *rungs = (
        rung
        for rung in TRANSFORMS
        if not rung.refuses(least) and (rung is not ANTILOG or greatest <= LARGEST_EXPONENT)
    )
    return [unchanged, Option("auto", "Suggested for each"), *rungs]


def _taken(space: Space, takes: Takes) -> list[Hashable]:
    """The chosen columns that such a measure can take; if there are none, all that it can take."""
    kinds = without(space.roles.open_kinds, space.options.get("ignore", ()))
    usable = usable_columns(space.table, kinds, takes, codes_of(space.options))
    chosen = set(space.options.get("columns", ()))
    return [name for name in usable if name in chosen] or usable


def _as_numbers(space: Space) -> Floats:
    """The items as a measure for numbers would get them, before any scaling."""
    if space.measure and space.measure.takes == "numbers" and not space.on_globe:
        return space.values
    columns = _taken(space, "numbers")
    ordinal = set(of_kind(space.kinds, "ordinal"))
    levels = {name: levels_of(space.roles.typed(space.table[name])) for name in columns if name in ordinal}
    values = encode(space.table.iloc[space.used_rows], space.row_names[space.used_rows], columns, levels)
    return values.T if space.of_columns and columns else values
