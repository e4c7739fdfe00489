"""Numeric variables re-expressed: divided by another column, shifted, and moved along Tukey's ladder."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.encoding import LARGEST_VALUE, encode, require_moderate
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.new_rows import Faults, read_numbers
from clusterwidgets.data.refusals import Refusal, Remedy, without_remedies
from clusterwidgets.data.standardize import Floats
from clusterwidgets.data.transforms import UNCHANGED, Transform, suggest, transform_of


@dataclass(frozen=True)
class Derivation:
    """Each step, by the variable it applies to."""

    divisors: dict[Hashable, Hashable] = field(default_factory=dict)
    shifts: dict[Hashable, float] = field(default_factory=dict)
    transforms: dict[Hashable, Transform] = field(default_factory=dict)

    def divide(
        self, values: Floats, variables: list[Hashable], frame: pd.DataFrame, names: pd.Index
    ) -> Floats:
        if not self.divisors:
            return values
        values = values.copy()
        for divisor, columns in _positions(self.divisors, variables).items():
            require_columns(frame, [divisor], "per")
            with without_remedies():
                amounts = encode(frame, names, [divisor], {})
            if (amounts == 0).any():
                zeros = names[amounts[:, 0] == 0].tolist()
                cause = f"Nothing can be divided by {quoted(divisor)}, which is 0 in row {quoted(zeros[0])}."
                raise Refusal(cause, Remedy("Leave such rows out", exclude=zeros))
            with np.errstate(over="ignore"):
                values[:, columns] /= amounts
        require_moderate(values, names, variables, "That is after dividing; check the divisor.")
        return values

    def shift(self, values: Floats, variables: list[Hashable]) -> Floats:
        return values + [self.shifts.get(name, 0.0) for name in variables] if self.shifts else values

    def transform(self, values: Floats, variables: list[Hashable], names: pd.Index) -> Floats:
        if not self.transforms:
            return values
        values = values.copy()
        for rung, columns in _positions(self.transforms, variables).items():
            some = values[:, columns]
            if (refused := rung.refuses(some)).any():
                row, column = np.argwhere(refused)[0]
                name = quoted(variables[columns[column]])
                raise Refusal(
                    f"The transform {rung.label} needs {rung.describe_domain()}, and "
                    f"{name} is {some[row, column]:g} in row {quoted(names[row])}.",
                    Remedy("Use the transform that suits each variable", transform="auto"),
                    Remedy("Add a constant first", shift=...),
                )
            with np.errstate(over="ignore"):
                values[:, columns] = rung.apply(some)
        require_moderate(values, names, variables, "That is after its transform; choose a milder one.")
        return values

    def replay(
        self,
        values: Floats,
        variables: list[Hashable],
        frame: pd.DataFrame,
        faults: Faults,
        settled: dict[str, Any],
    ) -> Floats:
        """All three steps on new rows, of which one that cannot take a step stops no other."""
        if not (self.divisors or self.shifts or self.transforms):
            return values
        values = values.copy()
        with np.errstate(all="ignore"):
            for divisor, columns in _positions(self.divisors, variables).items():
                amounts = read_numbers(frame, [divisor], faults, settled)
                faults.note_cells(amounts == 0, [divisor], "is 0 and so cannot divide")
                values[:, columns] /= amounts
            values = self.shift(values, variables)
            for rung, columns in _positions(self.transforms, variables).items():
                fault = f"is outside the {rung.describe_domain()} that {rung.label} needs"
                faults.note_cells(rung.refuses(values[:, columns]), [variables[i] for i in columns], fault)
                values[:, columns] = rung.apply(values[:, columns])
        faults.note_cells(np.abs(values) > LARGEST_VALUE, variables, "is too large to compute with")
        return values

    def with_transforms(
        self, wanted: Mapping[Hashable, Any], values: Floats, variables: list[Hashable]
    ) -> "Derivation":
        """`wanted` holds names, powers, or "auto" for the suggestion from these values."""
        chosen = {}
        for request, columns in _positions(wanted, variables).items():
            rungs = (
                suggest(values[:, columns]) if request == "auto" else [transform_of(request)] * len(columns)
            )
            chosen.update(
                {variables[i]: rung for i, rung in zip(columns, rungs, strict=True) if rung is not UNCHANGED}
            )
        return replace(self, transforms=chosen)

    def describe(self, variables: Sequence[Hashable]) -> list[str]:
        steps = [
            *((f"per {name}", found) for name, found in _positions(self.divisors, variables).items()),
            *((f"plus {amount:g}", found) for amount, found in _positions(self.shifts, variables).items()),
            *((rung.label, found) for rung, found in _positions(self.transforms, variables).items()),
        ]
        return [
            step
            if len(found) == len(variables)
            else f"{step} ({listed((str(variables[i]) for i in found), 3)})"
            for step, found in steps
        ]


def by_variable(
    keyword: str, wanted: Any, frame: pd.DataFrame, kinds: Mapping[Hashable, str], variables: list[Hashable]
) -> dict[Hashable, Any]:
    """A keyword's one value for every numeric variable, or its mapping from column to value."""
    if wanted is None:
        return {}
    if isinstance(wanted, Mapping):
        found = {name: value for name, value in wanted.items() if value is not None}
        require_columns(frame, found, keyword)
    else:
        found = dict.fromkeys((name for name in variables if kinds[name] == "numeric"), wanted)
    for name, value in found.items():
        if not isinstance(value, Hashable):
            raise ValueError(f"{keyword} takes one value, or a dict from column to value, not {value!r}.")
        if kinds[name] != "numeric":
            raise Refusal(f"applies to numeric columns, and {quoted(name)} is {kinds[name]}.", about=keyword)
        if keyword == "shift" and not (isinstance(value, Real) and math.isfinite(value)):
            raise Refusal(f"must be a number, or one for each of some columns, not {value!r}.", about=keyword)
    return found


def _positions(by_name: Mapping[Hashable, Any], variables: Sequence[Hashable]) -> dict[Any, list[int]]:
    """The positions of the variables that share each value, so that a step runs once for all of them."""
    groups: dict[Any, list[int]] = {}
    for position, name in enumerate(variables if by_name else ()):
        if name in by_name:
            groups.setdefault(by_name[name], []).append(position)
    return groups
