"""The table as every method sees it: which items and variables count, and how far apart items are.

Items are the things clustered: the table's rows or, with `of="columns"`, its columns. In that case
the variables are its rows.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.measuring import Measuring
from clusterwidgets.data.case_weights import describe_case_weights
from clusterwidgets.data.exclusion import excluded_mask
from clusterwidgets.data.gaps import TREATED
from clusterwidgets.data.keywords import Options
from clusterwidgets.data.kinds import KINDS, numbers_stored_as_text
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.data.preparation import Preparation
from clusterwidgets.data.roles import Roles
from clusterwidgets.data.roles.texts import text_among
from clusterwidgets.data.standardize import NONE, are_constant
from clusterwidgets.data.tidying import with_cells
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.measures import Measure
from clusterwidgets.engine.measures.proximity import Proximity
from clusterwidgets.engine.measures.source import Distances

# The key of a table's `attrs` that marks it as a sample, and says of how many rows.
SAMPLED_FROM = "sampled_from"


@dataclass(frozen=True)
class Space:
    # A private copy of the input, and the keywords it came with: enough to build the space again.
    table: pd.DataFrame
    options: Options
    # What each item is called on screen, and the positions of the items that are clustered.
    names: pd.Index
    rows: Ints
    distances: Distances
    # The variables of `rows`, in original units and as they are clustered. Distances alone have neither.
    values: Floats
    coordinates: Floats | None = None
    preparation: Preparation | None = None
    measuring: Measuring | None = None
    proximity: Proximity = field(default_factory=Proximity)
    # These describe the table, whichever way it is clustered: its columns, and then its rows.
    roles: Roles = field(default_factory=Roles)
    left_out: dict[Hashable, str] = field(default_factory=dict)
    usable_columns: list[Hashable] = field(default_factory=list)
    row_names: pd.Index = field(default_factory=lambda: pd.Index([]))
    used_rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    total_rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    unvaried_rows: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    # Gives the preparation for new rows that have empty cells.
    for_gaps: Callable[[], Preparation] | None = None
    # How many cases each clustered row stands for; None if one each.
    case_weights: Floats | None = None
    # The columns that `table` has tidied, as they came.
    untidied: dict[Hashable, pd.Series] = field(default_factory=dict)

    @cached_property
    def own_table(self) -> pd.DataFrame:
        """With the user's own cells, to export, to save, and to derive other results from."""
        return with_cells(self.table, self.untidied)

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def kinds(self) -> dict[Hashable, str]:
        return self.roles.kinds

    @property
    def measure(self) -> Measure | None:
        return self.measuring.measure if self.measuring else None

    @property
    def on_globe(self) -> bool:
        """Then the coordinates are points in 3-D, and not one column a variable."""
        return self.measure is not None and self.measure.on_globe

    @property
    def convention(self) -> str | None:
        return self.options.get("convention")

    @property
    def ceiling(self) -> float | None:
        """Where the measure is a similarity, its value is this less the distance."""
        return float(self.proximity.own_values(np.zeros(1))[0]) if self.proximity.is_similarity else None

    @property
    def of_columns(self) -> bool:
        return self.preparation is not None and self.preparation.recipe.of_columns

    @property
    def item_noun(self) -> str:
        return "variable" if self.options.get("of") == "columns" else "row"

    @property
    def index(self) -> pd.Index:
        return self.names if self.of_columns else self.table.index

    @cached_property
    def variables(self) -> list[Hashable]:
        if self.of_columns:
            return self.row_names[self.used_rows].tolist()
        return self.preparation.variables if self.preparation else []

    @property
    def derived(self) -> Floats:
        """The table's used rows by its used columns, divided and transformed, and with their gaps."""
        values = self.values.T if self.of_columns else self.values
        if self.preparation is None:
            return values
        steps, variables, names = (
            self.preparation.derivation,
            self.preparation.variables,
            self.row_names[self.used_rows],
        )
        if steps.divisors:
            values = steps.divide(values, variables, self.table.iloc[self.used_rows], names)
        return steps.transform(steps.shift(values, variables), variables, names)

    @property
    def levels(self) -> dict[Hashable, list[Any]]:
        """The category labels of each variable that is coded 1, 2, ..."""
        return self.preparation.levels if self.preparation and not self.of_columns else {}

    @property
    def annotations(self) -> pd.DataFrame:
        """The columns that are not clustered on, for each clustered item."""
        if self.of_columns:
            return pd.DataFrame(index=self.index)
        table = self.table[list(self.left_out)].iloc[self.rows]
        for name in [name for name in self.left_out if self.kinds[name] in ("nominal", "ordinal")]:
            table[name] = self.roles.typed(table[name]).array
        return table

    @property
    def describing_columns(self) -> list[Hashable]:
        """The annotations that can colour or cross the clusters. Names of rows and free text cannot."""
        roles = self.roles

        def describes(name: Hashable) -> bool:
            if roles.kinds[name] == "identifier":
                return roles.stated[name] == "numeric" and name != roles.naming
            return roles.kinds[name] != "other" and roles.stated[name] != "output"

        return [] if self.of_columns else [*filter(describes, self.left_out)]

    @cached_property
    def excluded_rows(self) -> Ints:
        """The positions of the table's rows that `exclude` leaves out."""
        return np.flatnonzero(excluded_mask(self.options.get("exclude"), self.row_names, self.table.index))

    @cached_property
    def incomplete_rows(self) -> Ints:
        """The positions of the table's rows that are left out for their empty cells."""
        return np.delete(np.arange(len(self.table)), np.concatenate([self.used_rows, self.unwanted_rows]))

    @cached_property
    def unwanted_rows(self) -> Ints:
        """The positions of the rows that are left out, whether or not they have empty cells."""
        return np.unique(np.concatenate([self.excluded_rows, self.total_rows, self.unvaried_rows]))

    @property
    def rows_left_out(self) -> dict[str, tuple[str, Ints]]:
        """Under the keyword that governs them: some rows in words, and their positions."""
        allows_gaps = self.preparation and self.preparation.recipe.missing != "drop"
        found: dict[str, tuple[str, str, Any]] = {
            "exclude": ("row", " on request", self.excluded_rows),
            "keep_totals": (
                "row",
                " for adding up others",
                np.setdiff1d(self.total_rows, self.excluded_rows),
            ),
            "most_variable": ("row", " for varying least", self.unvaried_rows),
            "missing": (
                "incomplete row",
                " for a missing vector, or one of another length"
                if self.roles.vectors and self.is_embedding
                else " for too few cells" * bool(allows_gaps),
                self.incomplete_rows if self.preparation else [],
            ),
        }
        return {
            keyword: (f"{counted(len(rows), noun)} left out{why}", rows)
            for keyword, (noun, why, rows) in found.items()
            if len(rows)
        }

    @cached_property
    def _numbers_as_text(self) -> list[Hashable]:
        meant = {*(self.options.get("types") or ()), self.options.get("label")}
        return [name for name in numbers_stored_as_text(self.table, self.kinds) if name not in meant]

    @property
    def choosable_columns(self) -> dict[Hashable, bool]:
        """Every column, and whether it is a variable."""
        used = set(self.preparation.variables if self.preparation else ())
        return {name: name in used for name in self.kinds}

    @property
    def suited_columns(self) -> list[Hashable]:
        """The variables, and the other columns that the measure would take as they are."""
        usable = set(self.usable_columns)
        return [name for name, used in self.choosable_columns.items() if used or name in usable]

    @cached_property
    def resolved(self) -> dict[str, Any]:
        """What the defaults came to, as keywords that give these variables whatever the defaults are."""
        steps, measure = self.preparation, self.measure
        if not (steps and measure):
            return {}
        variables, transforms = steps.variables, steps.derivation.transforms
        found = {
            "columns": variables,
            "types": {
                name: self.kinds[name]
                for name in variables
                if self.kinds[name] in KINDS and name not in steps.levelled
            },
            "order": {
                name: steps.levels[name]
                for name in steps.recipe.orders
                if name in steps.levels and self.kinds[name] == "ordinal"
            },
            "label": False if self.roles.naming is None else self.roles.naming,
            "keep_totals": True,
            "tidy": None if self.options["tidy"] else False,
            "exclude": {"positions": self.unwanted_rows.tolist()} if len(self.unwanted_rows) else None,
            "metric": self.options["metric"] if callable(self.options["metric"]) else measure.name,
            "standardize": steps.standardization.name,
            "missing": steps.recipe.missing,
            "frequencies": self.options["frequencies"] or None,
            "transform": {name: transforms[name].spelling for name in variables if name in transforms}
            or None,
            "weights": None
            if steps.weights is None
            else dict(zip(variables, steps.weights.tolist(), strict=True)),
        }
        return found | dict.fromkeys(("include", "ignore", "most_variable"))

    def pinned(self, **change: Any) -> dict[str, Any]:
        """The keywords, with no default left open."""
        return {**self.options, **as_pins(self.resolved, self.options), **change}

    def take(self, picked: Ints) -> "Space":
        """Some of the clustered items, in this order, prepared and measured as before."""
        measuring, rows = self.measuring, self.rows[picked]
        return replace(
            self,
            rows=rows,
            used_rows=rows if self.preparation and not self.of_columns else self.used_rows,
            distances=self.distances.take(picked),
            values=self.values[picked],
            coordinates=None if self.coordinates is None else self.coordinates[picked],
            measuring=measuring and replace(measuring, items=measuring.items[picked]),
            case_weights=None if self.case_weights is None else self.case_weights[picked],
        )

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        return {}

    def remembered(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """Work that a method's next fit in this space can use again."""
        if key not in self.memo:
            self.memo[key] = make()
        return self.memo[key]

    def on_input(self, by_row: np.ndarray, fill: float) -> np.ndarray:
        """Spread one value a clustered item over all input items."""
        spread = np.full((len(self.index), *by_row.shape[1:]), fill, by_row.dtype)
        spread[self.rows] = by_row
        return spread

    def describe_size(self) -> str:
        across = counted(len(self.variables), "row" if self.of_columns else "variable")
        return counted(self.n, self.item_noun) + (f" × {across}" if self.variables else "")

    def describe_measure(self) -> str:
        altered = ["absolute values"] * (self.proximity.absolute and self.proximity.is_similarity)
        altered += [word for word, keyword in _ALTERATIONS.items() if self.options[keyword]]
        if not (self.measuring and self.preparation):
            given = "similarities" if self.options.get("similarity") else "distances"
            return ", ".join([f"precomputed {given}", *altered])
        steps, measure, factors = self.preparation, self.measuring.measure, self.measuring.factors
        powers = [f"{key}={self.options[key]:g}" for key in ("p", "r") if key in measure.keywords]
        parts = [f"{measure.label} distance", *powers, *altered, *steps.derivation.describe(steps.variables)]
        if measure.on_globe:
            parts[0] += " in km"
        elif measure.takes == "numbers":
            parts.append(steps.standardization.label.lower() + (" by row" if steps.recipe.by_rows else ""))
        if steps.weights is not None:
            parts.append("weighted variables")
        if factors:
            kept = counted(
                len(factors.variances), "varimax factor" if factors.rotated else "principal component"
            )
            parts.append(f"{kept} ({factors.variances.sum() / factors.total_variance:.0%} of the variance)")
        return ", ".join(parts)

    @property
    def is_embedding(self) -> bool:
        return bool(self.roles.scores) and self.roles.scores.issuperset(self.variables)

    @property
    def keeps_spreads(self) -> bool:
        """Whether the variables are left unscaled for being scores on one scale."""
        return self.is_embedding and self.preparation is not None and self.preparation.standardization is NONE

    @cached_property
    def texts(self) -> pd.Series | None:
        """What the clustered rows are an embedding of: a column, or else the index. Gaps are empty."""
        if not self.is_embedding:
            return None
        table, name = self.table, self.roles.text
        if name is None:
            table = pd.DataFrame({"names": self.table.index.to_flat_index()})
            name = text_among(table, ["names"]) if table["names"].dtype.kind == "O" else None
        return None if name is None else table[name].iloc[self.rows].astype(object).fillna("").astype(str)

    @property
    def shows_texts(self) -> bool:
        """False in a shared result that may count their words, but not quote them."""
        return self.texts is not None and self.roles.text in (None, *self.left_out, self.roles.naming)

    def naming_rows(self, text: str, rows: Ints, most: int = 6) -> str:
        names = [*map(str, self.row_names[rows[:most]])]
        return f"{text}: {listed(names + [''] * (len(rows) - len(names)), most)}."

    def describe_left_out(self) -> list[str]:
        weights = self.case_weights
        notes = [] if weights is None else [describe_case_weights(self.table, self.options, weights)]
        if whole := self.table.attrs.get(SAMPLED_FROM):
            notes.append(f"Views and statistics use a sample: {len(self.table):,} of {whole:,} rows.")
        notes += [self.naming_rows(*each) for each in self.rows_left_out.values()]
        if not self.preparation:
            return notes
        recipe = self.preparation.recipe
        if recipe.missing != "drop" and (empty := int(np.isnan(self.values).sum())):
            notes.append(f"{counted(empty, 'empty cell')} {TREATED[recipe.missing]}.")
        if recipe.by_rows and recipe.standardization.needs_spread:
            flat = self.used_rows[are_constant(self.values if self.of_columns else self.values.T)]
            if len(flat):
                notes.append(
                    self.naming_rows(
                        f"{counted(len(flat), 'row')} with one value throughout, so no shape to compare", flat
                    )
                )
        if self.keeps_spreads:
            notes.append("The variables are component scores or an embedding, so they keep their spreads.")
        if self.texts is not None and len(blank := self.rows[(self.texts.str.strip() == "").to_numpy()]):
            notes.append(
                self.naming_rows(f"{counted(len(blank), 'row')} with no text, clustered all the same", blank)
            )
        if others := {name: why for name, why in self.left_out.items() if name not in self.roles.vectors}:
            columns = listed(f"{name} ({reason})" for name, reason in others.items())
            notes.append(f"{'Not clustered' if self.of_columns else 'Not clustered on'}: {columns}.")
        tidy = [name for name in self.preparation.variables if name in self.untidied] if self.untidied else []
        for done, is_number in (("Text read as numbers", True), ("Like spellings taken as one", False)):
            if names := [str(name) for name in tidy if (self.table[name].dtype.kind in "if") is is_number]:
                notes.append(f"{done}: {listed(names)}.")
        if texts := self._numbers_as_text:
            notes.append(
                f"Stored as text that does not all read as numbers: {listed(map(str, texts))}. "
                "Convert them to numbers to cluster on them."
            )
        return notes


def as_pins(resolved: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """What the defaults came to, beside what these keywords say of the other columns."""
    return {
        **resolved,
        **{key: {**(options.get(key) or {}), **resolved.get(key, {})} for key in ("types", "order")},
    }


_ALTERATIONS = {"reversed": "reverse", "measure rescaled 0 to 1": "rescale"}
