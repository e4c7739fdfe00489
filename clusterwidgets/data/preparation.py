"""From a table to the numbers that are clustered, by steps that can be replayed on new rows.

In order: choose and encode the columns, divide, drop incomplete rows, shift, transform, keep the most
variable ones, fill gaps, code presence, and standardise.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from clusterwidgets.data.derivation import Derivation, by_variable
from clusterwidgets.data.encoding import Unfit, encode, levels_in_order, levels_of
from clusterwidgets.data.estimation import Estimator, fit_estimator
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.gaps import placeable, typical
from clusterwidgets.data.kinds import BINARY_KINDS, CATEGORY_KINDS
from clusterwidgets.data.messages import listed, quoted, title
from clusterwidgets.data.new_rows import (
    TOO_FEW_CELLS,
    UNSEEN,
    Faults,
    missing_codes_of,
    read_codes,
    read_numbers,
    with_columns,
    without_codes,
)
from clusterwidgets.data.originals.original import SETTLED
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.refusals import (
    Refusal,
    Remedy,
    leaving_out,
)
from clusterwidgets.data.selection import Selection
from clusterwidgets.data.standardize import (
    NONE,
    Floats,
    Scaling,
    Standardization,
)
from clusterwidgets.data.variables import (
    Kinds,
    Takes,
    of_kind,
    usable_columns,
    why_left_out,
    without,
)
from clusterwidgets.data.weights import weights_by_variable

SAY_PRESENT = Remedy("Say which value means present", present=...)


@dataclass(frozen=True)
class Recipe:
    """What to do to a table, with every default settled."""

    columns: list[Hashable] | None
    takes: Takes
    codes: Codes
    missing: str
    standardization: Standardization
    by_rows: bool
    of_columns: bool
    # Whether a constant column is left out; None means only if no cell is empty, as it then adds nothing.
    drops_constants: bool | None
    per: Any = None
    shift: Any = None
    transform: Any = None
    most_variable: int | None = None
    weights: Any = None
    # Without `columns`: those to add to the usable ones, however empty, and those to take from them.
    include: tuple[Hashable, ...] = ()
    ignore: tuple[Hashable, ...] = ()
    # The steps of ordinal columns, as in `Roles`; and the columns whose every digit the user vouches for.
    orders: dict[Hashable, list[Any] | None] = field(default_factory=dict)
    exact: tuple[Hashable, ...] = ()
    # Whether a row is left out for sharing no filled cell with a fuller one.
    needs_shared_cells: bool = False

    @property
    def scales_each_item(self) -> bool:
        """Whether an item is standardised by its own values, and not by all items'."""
        return self.by_rows != self.of_columns


@dataclass(frozen=True)
class Preparation:
    """The fitted steps. `levels` lists the categories of each variable that is coded 1, 2, ..."""

    recipe: Recipe
    variables: list[Hashable]
    levels: dict[Hashable, list[Any]]
    # The variables whose codes have no order, and those that are measured as 1 or 0.
    unordered: list[Hashable]
    flagged: list[Hashable]
    derivation: Derivation
    weights: Floats | None
    # What stands in for each variable's empty cells, under missing="impute".
    fill: Floats | None
    scaling: Scaling
    # Under missing="estimate", once there is a gap to fill.
    estimator: Estimator | None = None
    # The columns that vary only by rounding.
    levelled: list[Hashable] = field(default_factory=list)
    # How the table's cells were read, as its `attrs` have it.
    missing_codes: dict[Hashable, list[Any]] = field(default_factory=dict)
    settled: dict[str, Any] = field(default_factory=dict)

    @property
    def standardization(self) -> Standardization:
        return self.scaling.standardization

    def positions(self, names: list[Hashable]) -> NDArray[np.intp]:
        wanted = set(names)
        return np.flatnonzero([name in wanted for name in self.variables] if wanted else [])

    @property
    def columns(self) -> list[Hashable]:
        """The columns that new rows must have."""
        return [*dict.fromkeys([*self.variables, *self.derivation.divisors.values()])]

    def replay(self, frame: pd.DataFrame, faults: Faults | None = None) -> tuple[Floats, NDArray[np.bool_]]:
        """New rows as prepared items, and which can be placed. Without `faults`, a bad cell is an error."""
        noted = faults or Faults(len(frame))
        items = self.finish(*self.read(with_columns(frame, self.columns), noted)[1:], noted)
        if faults is None and (cause := noted.in_words(frame.index, 1)[1]):
            raise ValueError(f"A cell cannot be used: {cause}.")
        return items, noted.sound

    def read(self, frame: pd.DataFrame, faults: Faults) -> tuple[Floats, Floats, dict[Hashable, list[Any]]]:
        """New rows in original units and as derived, and the levels with any new ones."""
        variables, levels, unordered = self.variables, dict(self.levels), set(self.unordered)
        numeric = [name for name in variables if name not in levels]
        frame = without_codes(frame, self.missing_codes) if self.missing_codes else frame
        values = numbers = read_numbers(frame, numeric, faults, self.settled)
        if levels:
            values = np.empty((len(frame), len(variables)))
            values[:, self.positions(numeric)] = numbers
        for position, name in enumerate(variables if levels else ()):
            if name in levels:
                known, is_scale = levels[name], name not in unordered or name in self.recipe.orders
                named = frame.attrs.get("value_labels", {}).get(name, {})
                values[:, position], levels[name] = read_codes(frame[name], known, named, is_scale)
                # A new category differs from all the others, but a new step has no place among them.
                if name not in unordered:
                    faults.note(values[:, position] > len(known), f"{title(name)} {UNSEEN}")
        derived = self.derivation.replay(values, variables, frame, faults, self.settled)
        faults.note(~placeable(np.isnan(values), self.recipe.missing), TOO_FEW_CELLS)
        # Any one value will do for a row that has no place, and this one needs no estimate.
        return (
            values,
            derived if faults.sound.all() else np.where(faults.sound[:, None], derived, 1.0),
            levels,
        )

    def finish(self, derived: Floats, levels: dict[Hashable, list[Any]], faults: Faults) -> Floats:
        def note(unread: NDArray[np.bool_]) -> None:
            faults.note_cells(unread, self.flagged, "means neither present nor absent")

        return self.scaling.apply(replace(self, levels=levels).complete(derived, note))

    def category_positions(self) -> tuple[list[int], list[int]]:
        """Those of the variables that hold codes without an order, and with one."""
        unordered = [*self.unordered, *self.flagged]
        ordered = set(self.levels).difference(unordered)
        return self.positions(unordered).tolist(), self.positions(list(ordered)).tolist()

    def filled(self, derived: Floats) -> Floats:
        if self.estimator:
            return self.estimator.fill(derived)
        return derived if self.fill is None else np.where(np.isnan(derived), self.fill, derived)

    def complete(self, derived: Floats, on_unread: Callable[[NDArray[np.bool_]], None]) -> Floats:
        """Fill gaps and code presence; then lay the items out as rows."""
        derived = self.filled(derived)
        if self.flagged:
            columns = self.positions(self.flagged)
            flags = self.recipe.codes.of_table(derived[:, columns], self.flagged, self.levels)
            if not self.recipe.codes.given:
                on_unread(np.isnan(flags) & ~np.isnan(derived[:, columns]))
            derived = derived.copy()
            derived[:, columns] = flags
        return np.ascontiguousarray(derived.T) if self.recipe.of_columns else derived

    def _require_understood(self, derived: Floats, names: pd.Index, unread: NDArray[np.bool_]) -> None:
        if unread.any():
            derived = self.filled(derived)
            row, column = np.argwhere(unread)[0]
            name = self.flagged[column]
            code = derived[row, self.variables.index(name)]
            value = quoted(self.levels[name][int(code) - 1]) if name in self.levels else f"{code:g}"
            raise Unfit(
                f"Column {quoted(name)} holds {value} in row {quoted(names[row])}, which is neither 1 nor 0.",
                leaving_out(name),
                SAY_PRESENT,
            )


@dataclass(frozen=True)
class Prepared:
    preparation: Preparation
    # The positions of the table's rows that are used, and their variables in original units.
    rows: NDArray[np.intp]
    values: Floats
    # The items as the measure gets them: the rows, or the columns.
    items: Floats
    # Each column that is not clustered on, with the reason; and all that the measure could take.
    left_out: dict[Hashable, str]
    usable: list[Hashable]
    # Where columns are clustered: the rows that are not among the most variable.
    unvaried: NDArray[np.intp]
    # The preparation with its estimator, which a complete table needs only for new rows.
    for_gaps: Callable[[], Preparation]


def prepare(
    frame: pd.DataFrame,
    names: pd.Index,
    kinds: Kinds,
    recipe: Recipe,
    reasons: Mapping[Hashable, str] | None = None,
) -> Prepared:
    """`reasons` say why some columns are of a kind that is no variable."""
    usable = offered = usable_columns(frame, without(kinds, recipe.ignore), recipe.takes, recipe.codes)
    if recipe.include:
        usable = list(without(kinds, set(kinds).difference(usable, recipe.include)))
    if recipe.ignore:
        # An ignored column stays on offer even where, without it, the measure has become another.
        offered = [*offered, *(name for name in recipe.ignore if kinds[name] in ("numeric", *CATEGORY_KINDS))]
    divisors = by_variable("per", recipe.per, frame, kinds, recipe.columns or usable)
    dividing = set(divisors.values())
    require_columns(frame, dividing, "per")
    dividing.difference_update(recipe.include)
    divisors = {name: divisor for name, divisor in divisors.items() if name != divisor}
    variables = recipe.columns or ([name for name in usable if name not in dividing] if dividing else usable)
    left_out = why_left_out(kinds, variables, offered, recipe.takes, reasons or {})
    aside = [name for name in reasons or () if name not in recipe.ignore and is_numeric_dtype(frame[name])]
    advice, remedies = (
        "Give a numeric column that varies.",
        [Remedy("Take its numbers anyway", include=aside)],
    )
    if recipe.takes == "binary":
        advice, remedies = "Give columns of 1 and 0.", [SAY_PRESENT]
    elif variables or not aside:
        remedies = []
    chosen = Selection(variables, left_out, len(frame), advice, remedies)
    chosen.left_out.update({name: "the divisor" for name in dividing if name in chosen.left_out})
    weights = weights_by_variable(recipe.weights, frame, variables)
    chosen.leave_out(
        {i: "weight 0" for i, name in enumerate(variables if weights else ()) if weights.get(name) == 0}
    )

    levels = _levels(frame, kinds, chosen.variables, recipe)
    steps = Derivation(divisors, by_variable("shift", recipe.shift, frame, kinds, variables))
    chosen.values = encode(frame, names, chosen.variables, levels)
    chosen.derived = steps.divide(chosen.values, chosen.variables, frame, names)
    if not chosen.is_complete:
        if recipe.columns is None or recipe.missing != "drop":
            chosen.leave_out_sparse(recipe.missing, set(recipe.include))
        chosen.keep_placeable("drop" if recipe.missing == "drop" else "impute")
    shifted = steps.shift(chosen.derived, chosen.variables)
    wanted = by_variable("transform", recipe.transform, frame, kinds, variables)
    steps = steps.with_transforms(wanted, shifted, chosen.variables)
    chosen.derived = steps.transform(shifted, chosen.variables, names[chosen.rows])
    levelled = chosen.level_rounding(frame, set(recipe.exact))
    unvaried = _narrow(chosen, recipe, levels)

    variables = chosen.variables
    levels = {name: found for name, found in levels.items() if name not in chosen.left_out}
    unordered = [name for name in levels if kinds[name] != "ordinal"]
    flagged = (
        variables if recipe.takes == "binary" else [name for name in levels if kinds[name] == "asymmetric"]
    )
    preparation = Preparation(
        recipe,
        variables,
        levels,
        unordered,
        flagged,
        steps,
        np.array([weights.get(name, 1.0) for name in variables]) if weights else None,
        None,
        Scaling(NONE, None),
        levelled=levelled,
        missing_codes=missing_codes_of(frame, [*variables, *filter(None, map(divisors.get, variables))]),
        settled={key: each for key, each in frame.attrs.get(SETTLED, {}).items() if key != "text"},
    )
    derived, categories = chosen.derived, preparation.category_positions()
    estimator = cache(lambda: fit_estimator(derived, *categories) if recipe.missing == "estimate" else None)
    if recipe.missing == "impute":
        preparation = replace(preparation, fill=typical(derived, *categories))
    elif recipe.missing == "estimate" and not chosen.is_complete:
        preparation = replace(preparation, estimator=estimator())
    items = preparation.complete(
        derived, partial(preparation._require_understood, derived, names[chosen.rows])
    )
    scaling = Scaling(
        recipe.standardization, None if recipe.scales_each_item else recipe.standardization.fit(items)
    )
    preparation = replace(preparation, scaling=scaling)
    return Prepared(
        preparation,
        chosen.rows,
        chosen.values,
        scaling.apply(items),
        chosen.left_out,
        offered,
        unvaried,
        lambda: replace(preparation, estimator=estimator()),
    )


def _levels(
    frame: pd.DataFrame, kinds: Kinds, variables: list[Hashable], recipe: Recipe
) -> dict[Hashable, list[Any]]:
    takes = recipe.takes
    ordinal = set(of_kind(kinds, "ordinal"))
    coded = ordinal if takes == "numbers" else set(variables).difference(of_kind(kinds, "numeric"))
    levels = {
        name: levels_in_order(frame[name], recipe.orders) if name in ordinal else levels_of(frame[name])
        for name in (variables if coded else ())
        if name in coded
    }
    for name, found in levels.items():
        if takes == "any" and kinds[name] in BINARY_KINDS and frame[name].nunique() > 2:
            cause = f"{quoted(name)} is called binary, but it holds {listed(map(quoted, found))}."
            raise Refusal(cause, Remedy("Call it nominal", types={name: "nominal"}))
    return levels


def _narrow(chosen: Selection, recipe: Recipe, levels: Mapping[Hashable, Any]) -> NDArray[np.intp]:
    """Leave out what tells nothing or too little. Gives the rows that are not among the most variable."""
    count, unvaried, drops = recipe.most_variable, chosen.rows[:0], recipe.drops_constants
    drops = drops or (drops is None and (recipe.missing != "pairwise" or chosen.is_complete))
    if drops:
        chosen.leave_out_constants()
    if count is not None and not recipe.of_columns:
        # Category codes have no variance to compare, so those variables all stay, as do added ones.
        chosen.keep_most_variable(count, {*levels, *(() if recipe.columns else recipe.include)})
    before = len(chosen.rows)
    # Only now is it known how many cells a row has to have.
    if (recipe.missing == "estimate" or recipe.needs_shared_cells) and not chosen.is_complete:
        chosen.keep_placeable(recipe.missing)
    if count is not None and recipe.of_columns:
        unvaried = chosen.keep_most_variable_rows(count)
    if len(chosen.rows) < before:
        chosen.leave_out_sparse("impute", ())
        if drops:
            chosen.leave_out_constants()
    return unvaried
