"""The variables as the checks see them: divided and transformed if that was asked, but not standardised."""

from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.derivation import Derivation
from clusterwidgets.data.messages import counted, listed, title
from clusterwidgets.data.standardize import are_constant
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.boxes import BoxSummary, box_summary
from clusterwidgets.engine.multivariate.correlations import Structure, structure, z_scores

# Inverting the correlations of more variables than this takes minutes.
MOST_INVERTED = 3000


class Variables:
    """The table's used rows by its used columns, also where it is the columns that are clustered."""

    def __init__(self, space: Space) -> None:
        self.space = space
        # A report puts a file's labels in place of the names.
        self.title_of: Callable[[Hashable], str] = title
        preparation, rows = space.preparation, space.used_rows
        self.names: list[Hashable] = preparation.variables if preparation else []
        self.levels = preparation.levels if preparation else {}
        self.steps = preparation.derivation if preparation else Derivation()
        self.row_names = space.row_names[rows]
        self.original, self.values = space.values.T if space.of_columns else space.values, space.derived
        unordered = (
            {name for name in preparation.unordered if len(self.levels[name]) > 2} if preparation else ()
        )
        self.has_order = np.array([name not in unordered for name in self.names], bool)
        self.is_number = np.array([name not in self.levels for name in self.names], bool)

    def index(self, columns: Ints | slice = slice(None)) -> pd.Index:
        return pd.Index(self.names, name="variable", tupleize_cols=False)[columns]

    def title(self, column: int) -> str:
        """A variable's name, with what was done to it."""
        name = self.names[column]
        steps = self.steps.describe([name])
        text = self.title_of(name)
        return f"{text} ({', '.join(steps)})" if steps else text

    def case(self, row: int, value: str) -> str:
        """A used row's name with a number of its own; a bare row number would read as another value."""
        name = str(self.row_names[row])
        return f"{'row ' if name.isdigit() else ''}{name} ({value})"

    def titles(self, columns: Ints) -> str:
        return listed(map(self.title, columns.tolist()))

    @cached_property
    def distinct(self) -> Ints:
        rises = np.diff(np.sort(self.values, axis=0), axis=0) > 0
        return rises.sum(axis=0) + ~np.isnan(self.values).all(axis=0)

    @cached_property
    def quantities(self) -> Ints:
        """The numeric columns of more than two values: those that can be skewed or have outliers."""
        return np.flatnonzero(self.is_number & (self.distinct > 2))

    @cached_property
    def correlated(self) -> Ints:
        """The columns that have correlations: those that vary and have an order."""
        return np.flatnonzero(self.has_order & (self.distinct > 1))

    @cached_property
    def z(self) -> Floats:
        return z_scores(self.values[:, self.correlated])

    @cached_property
    def boxes(self) -> dict[int, BoxSummary]:
        return {
            column: box_summary(self.values[:, column]) for column in np.flatnonzero(self.is_number).tolist()
        }

    @cached_property
    def complete(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.z).any(axis=1))

    @cached_property
    def why_no_structure(self) -> str | None:
        n, width = len(self.complete), len(self.correlated)
        if not width:
            return "they need numeric variables that vary"
        if n < width + 2:
            have = f"{counted(n, 'complete row')} for {counted(width, 'variable')}"
            return f"they need at least two more rows than variables, and there are {have}"
        if width > MOST_INVERTED:
            return f"they are worked out for at most {MOST_INVERTED:,} variables"
        if n < len(self.z) and (constant := are_constant(self.z[self.complete])).any():
            return f"the complete rows do not differ on {self.titles(self.correlated[constant])}"
        return None

    @cached_property
    def structure(self) -> Structure | None:
        if self.why_no_structure:
            return None
        return structure(self.z if len(self.complete) == len(self.z) else z_scores(self.z[self.complete]))
