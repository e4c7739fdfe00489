"""From a table to the numbers that are clustered, by steps that can be replayed on new rows.

In order: choose and encode the columns, divide, drop incomplete rows, shift, transform, keep the most
variable columns, impute, code presence, and standardise.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterwidgets.data.derivation import Derivation, by_variable
from clusterwidgets.data.encoding import Unfit, encode, levels_of
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.refusals import (
    IMPUTE,
    Refusal,
    Remedy,
    leaving_out,
    without_remedies,
)
from clusterwidgets.data.roles import BINARY_KINDS, CATEGORY_KINDS
from clusterwidgets.data.standardize import (
    NONE,
    Floats,
    Scaling,
    Standardization,
    are_constant,
    means,
    variances,
)
from clusterwidgets.data.variables import (
    Kinds,
    Takes,
    of_kind,
    too_empty,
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

    @property
    def standardization(self) -> Standardization:
        return self.scaling.standardization

    def positions(self, names: list[Hashable]) -> NDArray[np.intp]:
        wanted = set(names)
        return np.flatnonzero([name in wanted for name in self.variables] if wanted else [])

    @without_remedies()
    def replay(self, frame: pd.DataFrame) -> tuple[Floats, NDArray[np.bool_]]:
        """New rows as prepared items, and which of them have cells enough to be placed."""
        require_columns(frame, self.variables, "The clustering")
        names, variables, steps = frame.index, self.variables, self.derivation
        levels = dict(self.levels)
        for name in self.unordered:  # A category that is new gets a code of its own.
            known = set(levels[name])
            levels[name] = levels[name] + [level for level in levels_of(frame[name]) if level not in known]
        values = steps.divide(encode(frame, names, variables, levels), variables, frame, names)
        derived = steps.transform(steps.shift(values, variables), variables, names)
        items = replace(self, levels=levels).complete(derived, names)
        return self.scaling.apply(items), placeable(np.isnan(values), self.recipe.missing)

    def complete(self, derived: Floats, names: pd.Index) -> Floats:
        """Impute and code presence; then lay the items out as rows."""
        if self.fill is not None:
            derived = np.where(np.isnan(derived), self.fill, derived)
        if self.flagged:
            columns = self.positions(self.flagged)
            flags = self.recipe.codes.of_table(derived[:, columns], self.flagged, self.levels)
            if not self.recipe.codes.given:
                self._require_understood(np.isnan(flags) & ~np.isnan(derived[:, columns]), derived, names)
            derived = derived.copy()
            derived[:, columns] = flags
        return np.ascontiguousarray(derived.T) if self.recipe.of_columns else derived

    def _require_understood(self, unread: NDArray[np.bool_], derived: Floats, names: pd.Index) -> None:
        if unread.any():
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


class _Selection:
    """The variables that remain, in original units and as derived so far."""

    def __init__(self, variables: list[Hashable], left_out: dict[Hashable, str], takes: Takes) -> None:
        self.variables, self.left_out, self.takes = variables, left_out, takes
        self.values = self.derived = np.empty((0, len(variables)))

    def leave_out(self, reasons: Mapping[int, str]) -> None:
        if reasons:
            self.left_out.update({self.variables[position]: reason for position, reason in reasons.items()})
            kept = [position for position in range(len(self.variables)) if position not in reasons]
            self.variables = [self.variables[position] for position in kept]
            self.keep(kept, axis=1)
        if not self.variables:
            why = listed(f"{quoted(name)} ({reason})" for name, reason in self.left_out.items())
            if self.takes == "binary":
                raise Refusal(f"No column can be clustered on: {why}. Give columns of 1 and 0.", SAY_PRESENT)
            raise Refusal(f"No column can be clustered on: {why}. Give a numeric column that varies.")

    def keep(self, positions: Any, axis: int) -> None:
        same = self.derived is self.values
        self.values = self.values.take(positions, axis)
        self.derived = self.values if same else self.derived.take(positions, axis)


def prepare(frame: pd.DataFrame, names: pd.Index, kinds: Kinds, recipe: Recipe) -> Prepared:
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
    chosen = _Selection(variables, why_left_out(kinds, variables, offered, recipe.takes), recipe.takes)
    chosen.left_out.update({name: "the divisor" for name in dividing if name in chosen.left_out})
    weights = weights_by_variable(recipe.weights, frame, variables)
    chosen.leave_out(
        {i: "weight 0" for i, name in enumerate(variables if weights else ()) if weights.get(name) == 0}
    )

    levels = _levels(frame, kinds, chosen.variables, recipe.takes)
    steps = Derivation(divisors, by_variable("shift", recipe.shift, frame, kinds, variables))
    chosen.values = encode(frame, names, chosen.variables, levels)
    chosen.derived = steps.divide(chosen.values, chosen.variables, frame, names)
    rows = _keep_rows(chosen, recipe)
    names = names[rows]
    shifted = steps.shift(chosen.derived, chosen.variables)
    wanted = by_variable("transform", recipe.transform, frame, kinds, variables)
    steps = steps.with_transforms(wanted, shifted, chosen.variables)
    chosen.derived = steps.transform(shifted, chosen.variables, names)
    _keep_informative(chosen, recipe, levels)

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
        _typical(chosen.derived, variables, levels, {*unordered, *flagged})
        if recipe.missing == "impute"
        else None,
        Scaling(NONE, None),
    )
    items = preparation.complete(chosen.derived, names)
    each_item_alone = recipe.by_rows != recipe.of_columns
    scaling = Scaling(recipe.standardization, None if each_item_alone else recipe.standardization.fit(items))
    preparation = replace(preparation, scaling=scaling)
    return Prepared(preparation, rows, chosen.values, scaling.apply(items), chosen.left_out, offered)


def _levels(
    frame: pd.DataFrame, kinds: Kinds, variables: list[Hashable], takes: Takes
) -> dict[Hashable, list[Any]]:
    if takes == "numbers":
        ordinal = set(of_kind(kinds, "ordinal"))
        return {name: levels_of(frame[name]) for name in variables if name in ordinal} if ordinal else {}
    levels = {name: levels_of(frame[name]) for name in variables if kinds[name] != "numeric"}
    for name, found in levels.items():
        if takes == "any" and kinds[name] in BINARY_KINDS and frame[name].nunique() > 2:
            cause = f"{quoted(name)} is called binary, but it holds {listed(map(quoted, found))}."
            raise Refusal(cause, Remedy("Call it nominal", types={name: "nominal"}))
    return levels


def placeable(empty: NDArray[np.bool_], missing: str) -> NDArray[np.bool_]:
    if not empty.any():
        return np.ones(len(empty), bool)
    return np.logical_not(empty.any(axis=1) if missing == "drop" else empty.all(axis=1))


def _keep_rows(chosen: _Selection, recipe: Recipe) -> NDArray[np.intp]:
    if len(chosen.derived) > 1 and not np.isnan(chosen.derived.min()):
        return np.arange(len(chosen.derived))
    empty, dropping = np.isnan(chosen.derived), recipe.missing == "drop"
    if recipe.columns is None or not dropping:
        optional = [name not in recipe.include for name in chosen.variables]
        chosen.leave_out(reasons := too_empty(empty, costs_rows=np.logical_and(dropping, optional)))
        empty = np.isnan(chosen.derived) if reasons else empty
    rows = np.flatnonzero(placeable(empty, recipe.missing))
    if len(rows) < 2:
        emptiest = chosen.variables[int(empty.sum(axis=0).argmax())]
        raise Refusal(
            f"Clustering needs at least 2 complete rows, and this table has {len(rows)} of {len(empty):,}. "
            f"Column {quoted(emptiest)} has the most empty cells.",
            *([IMPUTE] if len(empty) > 1 and dropping and not empty.all() else []),
        )
    if len(rows) < len(empty):
        chosen.keep(rows, axis=0)
    return rows


def _keep_informative(chosen: _Selection, recipe: Recipe, levels: Mapping[Hashable, Any]) -> None:
    drops = recipe.drops_constants
    if drops or (drops is None and not (recipe.missing == "pairwise" and np.isnan(chosen.derived).any())):
        chosen.leave_out(dict.fromkeys(np.flatnonzero(are_constant(chosen.derived)).tolist(), "constant"))
    if (count := recipe.most_variable) is not None:
        # Category codes have no variance to compare, so those variables all stay, as do added ones.
        staying = {*levels, *(() if recipe.columns else recipe.include)}
        numeric = np.flatnonzero([name not in staying for name in chosen.variables])
        by_variance = numeric[
            np.argsort(-variances(chosen.derived, means(chosen.derived))[numeric], kind="stable")
        ]
        chosen.leave_out(
            dict.fromkeys(np.sort(by_variance[count:]).tolist(), f"not among the {count:,} most variable")
        )


def _typical(
    values: Floats, variables: list[Hashable], levels: Mapping[Hashable, Any], unordered: set[Hashable]
) -> Floats:
    """The mean of a number, the median of an ordinal, and the commonest value of a category."""
    typical = means(values)
    for position, name in enumerate(variables):
        if name in unordered or name in levels:
            column = values[:, position]
            found, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            median = np.searchsorted(counts.cumsum(), counts.sum() / 2)
            typical[position] = found[counts.argmax() if name in unordered else median]
    return typical
