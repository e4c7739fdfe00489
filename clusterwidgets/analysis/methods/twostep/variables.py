"""Which columns TwoStep clusters on, and how a table becomes the rows that its engine takes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.defaults import REDUCTIONS, needs_complete_rows
from clusterwidgets.analysis.inputs.keywords import of_table
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import row_blocks
from clusterwidgets.data.frames import as_frame, require_columns
from clusterwidgets.data.keywords import Options
from clusterwidgets.data.kinds import CATEGORY_KINDS
from clusterwidgets.data.new_rows import UNSEEN, Faults, read_codes
from clusterwidgets.data.places import place_columns
from clusterwidgets.data.preparation import Preparation
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.refusals import Conflict, Remedy
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.standardize import NONE, Scaling, are_constant, means, ranges, variances
from clusterwidgets.data.tidying import tidied
from clusterwidgets.data.variables import chosen_columns, natural_family, of_kind, without
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.twostep.features import Layout


def settled_options(data: Any, given: Options) -> dict[str, Any]:
    """The variables that TwoStep takes. Rows are compared by Gower's measure if some are categorical."""
    if given["missing"] == "pairwise":
        raise needs_complete_rows("TwoStep")
    table, options = tidied(as_frame(data), given)[0], of_table(given)
    kinds, columns = roles_of(table, options).open_kinds, chosen_columns(table, options)
    kinds = dict(
        without({name: kinds[name] for name in columns} if columns else kinds, options.get("ignore", ()))
    )
    if options.get("convention"):
        options = {"standardize": "z", "missing": "drop", **options}
    if given["distance"] == "euclidean" or any(map(options.get, REDUCTIONS)):
        return {**options, "metric": "euclidean"} if given["distance"] == "euclidean" else options

    types: dict[Hashable, str] = {}
    numeric = of_kind(kinds, "numeric")
    if numeric and natural_family(table, dict.fromkeys(numeric, "numeric"), None, Codes()) == "binary":
        types = {name: "nominal" for name in numeric if name not in (options.get("types") or ())}
    if types:
        options["types"] = {**(options.get("types") or {}), **types}
    if not of_kind(kinds | types, *CATEGORY_KINDS):
        # It works on the numbers themselves, even where a tree would measure them on the globe.
        as_numbers = not options.get("convention") and place_columns(table, numeric)
        return {**options, "metric": "euclidean"} if as_numbers else options
    # The log-likelihood distance is the same at any scale, and Gower's measure has a scaling of its own.
    options.pop("standardize", None)
    return {**options, "metric": "gower", "missing": options.get("missing") or "estimate"}


class Unseen:
    """Holds the place of a category that no row was in, and whose name a saved model has no need of."""

    def __repr__(self) -> str:
        return "(unseen)"


@dataclass(frozen=True)
class Coding:
    """From a table to the engine's rows. It needs nothing of the table that it was fitted to."""

    # Everything but the scaling, which follows: (value - shift) / divisor for each continuous variable.
    preparation: Preparation
    continuous: list[Hashable]
    shifts: Floats
    divisors: Floats
    # What turns the scaled variables into components or factors, if they are what is clustered.
    projection: Floats | None
    layout: Layout
    # The range of each continuous dimension of the layout.
    spans: Floats

    @property
    def categorical(self) -> list[Hashable]:
        return self.preparation.unordered

    @property
    def columns(self) -> list[Hashable]:
        """The columns that a table must have."""
        return self.preparation.columns

    def naming_only(self, seen: Ints) -> "Coding":
        """`seen` has a flag for each category of each variable."""
        flags, levels = iter(seen), self.preparation.levels
        return self._with_levels(
            {name: [each if next(flags) else Unseen() for each in levels[name]] for name in self.categorical}
        )

    def making_room_for(self, frame: pd.DataFrame) -> "Coding":
        """New categories take the places of unseen ones."""
        levels = {}
        for name in self.categorical:
            known, is_scale = self.preparation.levels[name], name in self.preparation.recipe.orders
            new = iter(read_codes(frame[name], known, {}, is_scale)[1][len(known) :])
            levels[name] = [next(new, each) if isinstance(each, Unseen) else each for each in known]
        return self._with_levels(levels)

    def _with_levels(self, levels: dict[Hashable, list[Any]]) -> "Coding":
        return replace(self, preparation=replace(self.preparation, levels=self.preparation.levels | levels))

    def read(self, frame: pd.DataFrame) -> tuple[Floats, np.ndarray]:
        """The rows that can be placed and hold known categories, and which of the frame's those are."""
        require_columns(frame, self.columns, "The clustering")
        rows = np.empty((len(frame), self.layout.continuous + len(self.categorical)))
        usable, count = np.empty(len(frame), bool), 0
        for block in row_blocks(frame):
            some, usable[block] = self.read_block(frame.iloc[block])
            rows[count : count + len(some)] = some
            count += len(some)
        return rows[:count], usable

    def read_block(self, frame: pd.DataFrame, faults: Faults | None = None) -> tuple[Floats, np.ndarray]:
        items, usable = self.preparation.replay(frame, faults)
        codes = items[:, self.preparation.positions(self.categorical)]
        if faults:
            faults.note_cells(codes > self.layout.categories, self.categorical, UNSEEN)
        usable &= (codes <= self.layout.categories).all(axis=1)
        if not usable.all():
            items, codes = items[usable], codes[usable]
        return _rows(self.scaled(items), codes, self.layout), usable

    def scaled(self, items: Floats) -> Floats:
        if len(self.continuous) < items.shape[1]:
            items = items.take(self.preparation.positions(self.continuous), axis=1)
        numbers = items - self.shifts
        numbers /= self.divisors
        return numbers if self.projection is None else numbers @ self.projection


def _rows(numbers: Floats, codes: Floats, layout: Layout) -> Floats:
    return (
        np.hstack([numbers, codes - 1 + layout.offsets]) if codes.shape[1] else np.ascontiguousarray(numbers)
    )


def fit_coding(space: Space, euclidean: bool) -> tuple[Coding, Floats]:
    """The coding of a space's variables, and its rows."""
    assert space.for_gaps is not None
    steps, measuring = space.for_gaps(), space.measuring
    assert measuring is not None
    if steps.weights is not None and not (euclidean or measuring.factors):
        counting = Remedy("Use Euclidean distance", distance="euclidean")
        raise Conflict(
            "The log-likelihood distance is the same whatever the weights.", counting, weights=None
        )
    is_mixed = measuring.measure.takes != "numbers"
    categorical = list(steps.levels) if is_mixed else []
    codes = space.values[:, steps.positions(categorical)]
    if np.isnan(codes).any():
        codes = steps.filled(space.derived)[:, steps.positions(categorical)]
    names, numbers, projection = steps.variables, measuring.items, None
    shifts, divisors = (np.ones(len(names)) * each for each in steps.scaling.fitted or (0.0, 1.0))
    if measuring.stretch is not None:
        divisors = divisors / measuring.stretch
    if measuring.factors:
        shifts, projection = shifts + measuring.factors.centre * divisors, measuring.factors.coefficients
    else:
        kept = ~are_constant(numbers) & [name not in categorical for name in names]
        numbers = numbers if measuring.stretch is None else numbers * measuring.stretch
        if not kept.all():
            names = [name for name, keep in zip(names, kept, strict=True) if keep]
            numbers, shifts, divisors = numbers[:, kept], shifts[kept], divisors[kept]
    if is_mixed:
        shifts = means(numbers)
        divisors = np.sqrt(variances(numbers, shifts))
        numbers = (numbers - shifts) / divisors
    if not names and not np.ptp(codes, axis=0).any():
        raise ValueError("Every variable is constant, so there is nothing to cluster. Give one that varies.")
    sizes = np.array([len(steps.levels[name]) for name in categorical], np.intp)
    layout = Layout(variances(numbers, means(numbers)), sizes, euclidean)
    # A model that is saved names no column but its own.
    orders = {name: order for name, order in steps.recipe.orders.items() if name in steps.levels}
    steps = replace(steps, recipe=replace(steps.recipe, orders=orders, exact=()), levelled=[])
    plain = replace(steps, unordered=categorical, flagged=[], weights=None, scaling=Scaling(NONE, None))
    coding = Coding(plain, names, shifts, divisors, projection, layout, ranges(numbers))
    return coding, _rows(numbers, codes, layout)
