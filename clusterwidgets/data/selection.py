"""The variables and rows that remain, as each step of preparing a table leaves some out."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterwidgets.data.gaps import comparable, placeable, too_empty
from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.refusals import IMPUTE, Refusal, Remedy
from clusterwidgets.data.standardize import Floats, are_constant, means, variances, vary_by_rounding

# Text files keep 15 digits of a number, which is fewer than the machine does.
PRECISION = 1e-14


class Selection:
    """`values` are in original units, and `derived` as the steps so far have made them."""

    def __init__(
        self,
        variables: list[Hashable],
        left_out: dict[Hashable, str],
        count: int,
        advice: str,
        remedies: Sequence[Remedy],
    ) -> None:
        """The advice and the remedies are for when no variable is left."""
        self.variables, self.left_out, self.rows = variables, left_out, np.arange(count)
        self.advice, self.remedies, self._has_gaps = advice, remedies, True
        self.values = self.derived = np.empty((0, len(variables)))

    def leave_out(self, reasons: Mapping[int, str]) -> None:
        if reasons:
            self.left_out.update({self.variables[position]: reason for position, reason in reasons.items()})
            kept = [position for position in range(len(self.variables)) if position not in reasons]
            self.variables = [self.variables[position] for position in kept]
            self._keep(kept, axis=1)
        if not self.variables:
            why = listed(f"{quoted(name)} ({reason})" for name, reason in self.left_out.items())
            raise Refusal(f"No column can be clustered on: {why}. {self.advice}", *self.remedies)

    def _keep(self, positions: Any, axis: int) -> None:
        same = self.derived is self.values
        self.values = self.values.take(positions, axis)
        self.derived = self.values if same else self.derived.take(positions, axis)
        self.rows = self.rows[positions] if axis == 0 else self.rows

    @property
    def is_complete(self) -> bool:
        # No later step makes a gap, so a table is searched for one only until none is found.
        self._has_gaps = self._has_gaps and (len(self.derived) < 2 or bool(np.isnan(self.derived.min())))
        return not self._has_gaps

    def leave_out_sparse(self, missing: str, asked_for: Collection[Hashable]) -> None:
        optional = np.array([name not in asked_for for name in self.variables])
        self.leave_out(too_empty(np.isnan(self.derived), missing, optional))

    def keep_placeable(self, missing: str) -> None:
        empty = np.isnan(self.derived)
        rows = np.flatnonzero(comparable(empty) if missing == "pairwise" else placeable(empty, missing))
        if len(rows) < 2:
            emptiest = self.variables[int(empty.sum(axis=0).argmax())]
            raise Refusal(
                f"Clustering needs at least 2 complete rows, and this table has {len(rows)} of "
                f"{len(empty):,}. Column {quoted(emptiest)} has the most empty cells.",
                *([IMPUTE] if placeable(empty, "impute").sum() > 1 else []),
            )
        if len(rows) < len(empty):
            self._keep(rows, axis=0)

    def level_rounding(self, frame: pd.DataFrame, exact: Collection[Hashable]) -> list[Hashable]:
        """Make constant what varies only by rounding, which any scaling would blow up; and name it."""
        precision: Any = PRECISION
        if np.dtype(np.float32) in set(frame.dtypes.tolist()):
            is_single = frame[self.variables].dtypes == np.float32
            precision = np.where(is_single, np.finfo(np.float32).eps, PRECISION)
        found = np.flatnonzero(vary_by_rounding(self.derived, precision))
        if columns := [position for position in found if self.variables[position] not in exact]:
            some, self.derived = self.derived[:, columns], self.derived.copy()
            self.derived[:, columns] = np.where(np.isnan(some), np.nan, np.nanmedian(some, axis=0))
        return [self.variables[position] for position in columns]

    def leave_out_constants(self) -> None:
        self.leave_out(dict.fromkeys(np.flatnonzero(are_constant(self.derived)).tolist(), "constant"))

    def keep_most_variable(self, count: int, staying: Collection[Hashable]) -> None:
        ranked = [each for each in _by_variance(self.derived).tolist() if self.variables[each] not in staying]
        self.leave_out(dict.fromkeys(sorted(ranked[count:]), f"not among the {count:,} most variable"))

    def keep_most_variable_rows(self, count: int) -> NDArray[np.intp]:
        """Gives the others."""
        ranked, before = _by_variance(self.derived.T), self.rows
        self._keep(np.sort(ranked[:count]), axis=0)
        return before[np.sort(ranked[count:])]


def _by_variance(values: Floats) -> NDArray[np.intp]:
    """The columns' positions, from the most variable to the least."""
    return np.argsort(-variances(values, means(values)), kind="stable")
