"""What is known of one column: its name, its values, its file's account of it, and the columns beside it."""

from collections import Counter
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.roles.names import Name
from clusterwidgets.data.standardize import Floats

FIRST_ROWS = 100
# Identifiers may repeat here and there.
DISTINCT_SHARE = 0.9
# A rating, or a small count, lies within these.
SMALL = (-5, 10)
# This many columns on one scale are the items of a questionnaire.
BATTERY = 3
# A longer label is a question, and not a name.
LABEL_WORDS = 4


class Column:
    def __init__(
        self, key: Hashable, cells: pd.Series, stored: str, attrs: Mapping[Any, Any], among: "Company"
    ) -> None:
        self.key, self.cells, self.stored, self.among = key, cells, stored, among
        label, self.value_labels, self.role = (
            found.get(key) if isinstance(found := attrs.get(each), Mapping) else None
            for each in ("variable_labels", "value_labels", "roles")
        )
        self.name = Name.of(key)
        labelled = Name.of(label) if isinstance(label, str) else self.name
        # What the file calls a column counts as a second name.
        self.names = [self.name, labelled] if 0 < len(labelled.words) <= LABEL_WORDS else [self.name]

    def is_named(self, what: str) -> bool:
        return any(getattr(name, what) for name in self.names)

    @property
    def is_number(self) -> bool:
        return self.stored == "numeric"

    @cached_property
    def numbers(self) -> Floats:
        values = self.cells.to_numpy(float, na_value=np.nan)
        return values[np.isfinite(values)]

    @cached_property
    def is_whole(self) -> bool:
        # The first rows settle it for nearly every measurement.
        if not self.is_number or np.modf(self.cells.iloc[:FIRST_ROWS].to_numpy(float, na_value=0))[0].any():
            return False
        return len(self.numbers) > 0 and bool((self.numbers == np.rint(self.numbers)).all())

    @cached_property
    def levels(self) -> Any:
        found = pd.unique(self.numbers) if self.is_number else np.asarray(self.cells.unique(), object)
        return found[~pd.isna(found)]

    @cached_property
    def count(self) -> int:
        return len(self.numbers) if self.is_number else int(self.cells.count())

    @cached_property
    def span(self) -> tuple[float, float]:
        return (self.numbers.min(), self.numbers.max()) if self.count else (np.nan, np.nan)

    def lies_in(self, least: float, greatest: float) -> bool:
        return self.is_number and least <= self.span[0] and self.span[1] <= greatest

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) >= max(DISTINCT_SHARE * self.count, 2)

    @property
    def repeats(self) -> bool:
        return 2 * len(self.levels) <= self.count

    @property
    def is_flag(self) -> bool:
        return self.is_whole and self.lies_in(0, 1)

    @property
    def is_small(self) -> bool:
        return self.is_whole and self.lies_in(*SMALL)

    @property
    def is_mostly_zero(self) -> bool:
        """As counts of words are, whichever the word."""
        return self.is_number and 2 * int(np.count_nonzero(self.numbers)) < self.count

    @property
    def is_run(self) -> bool:
        """Whether it holds just 0, 1, 2, ... or 1, 2, 3, ..."""
        return (
            self.is_whole and self.span[0] in (0, 1) and len(self.levels) == self.span[1] - self.span[0] + 1
        )

    @cached_property
    def steps(self) -> Floats:
        return np.diff(self.numbers)

    @property
    def is_in_battery(self) -> bool:
        return self.is_small and self.among.scales[self.span[1]] >= BATTERY


class Company:
    """The columns that are judged together."""

    def __init__(self, frame: pd.DataFrame, stored: Mapping[Hashable, str], attrs: Mapping[Any, Any]) -> None:
        self.columns = [Column(key, frame[key], kind, attrs, self) for key, kind in stored.items()]
        self.keys = stored.keys()

    @cached_property
    def small(self) -> list[Column]:
        return [column for column in self.columns if column.is_small and len(column.levels) > 1]

    @cached_property
    def scales(self) -> Counter[float]:
        """How many columns of small whole numbers end at each value."""
        return Counter(column.span[1] for column in self.small)

    @cached_property
    def has_ranks(self) -> bool:
        """Whether some column with no other role holds 1 to n in another order."""
        return any(
            each.is_run
            and len(each.levels) == each.count
            and (each.steps < 0).any()
            and not (each.name.is_identifier or each.name.may_be_identifier)
            for each in self.columns
        )
