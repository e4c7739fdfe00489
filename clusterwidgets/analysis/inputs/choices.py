"""The user's choices: one immutable value, from which and the table every result is derived afresh."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TABLE, of_table
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.keywords import NAMES, Keywords, checked
from clusterwidgets.data.refusals import Conflict

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Choices(Mapping[str, Any]):
    """Keywords as they were chosen, oldest first. No default is among them, and none is ever dropped."""

    made: Mapping[str, Any] = field(default_factory=dict)
    # For a value such as a radius: the method and the measure whose units it is in.
    units: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.made)

    def __len__(self) -> int:
        return len(self.made)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices) and same(self.made, other.made) and self.units == other.units

    def changed(self, change: Mapping[str, Any], keywords: Keywords) -> "Choices":
        """A keyword that is given its default is no longer a choice."""
        # A list of columns starts the choice of columns anew.
        replaced = {*change, *(("include", "ignore") if change.get("columns") is not None else ())}
        kept = self.without(*replaced)
        return replace(kept, made={**kept.made, **checked(keywords, change)})

    def without(self, *names: str) -> "Choices":
        return Choices(
            *({k: v for k, v in each.items() if k not in names} for each in (self.made, self.units))
        )

    def not_in(self, units: str) -> list[str]:
        """The keywords whose values are in other units than these."""
        return [name for name, own in self.units.items() if own != units]

    def applied_in(self, space: Space, units: str, keywords: Keywords) -> "Choices":
        """New choices, tied to what they meant where they were made."""
        made = dict(self.made)
        if not isinstance(made.get("weights", {}), Mapping) and space.resolved.get("weights"):
            unweighted = {name: 0 for name, why in space.left_out.items() if why == "weight 0"}
            made["weights"] = unweighted | space.resolved["weights"]
        tied = {name: units for name in made if name in keywords and keywords[name].in_units(made[name])}
        return Choices(made, tied | dict(self.units))

    def ticking(self, used: Collection[Hashable], wanted: Collection[Hashable]) -> dict[str, Any]:
        """The change that turns the used columns into those wanted, and says nothing of the others."""
        ignored, included = self.get("ignore", []), self.get("include", [])
        was, now = set(used), set(wanted)
        on, off = [name for name in wanted if name not in was], [name for name in used if name not in now]
        return {
            "ignore": _moved(ignored, leaving=on, coming=off, unless=included),
            "include": _moved(included, leaving=off, coming=on, unless=ignored),
        }


def _moved(names: list, leaving: list, coming: list, unless: list) -> list[Hashable] | None:
    gone, settled = set(leaving), {*unless, *names}
    return [name for name in names if name not in gone] + [
        name for name in coming if name not in settled
    ] or None


def for_columns(options: Mapping[str, Any], columns: Collection[Hashable]) -> dict[str, Any]:
    """The keywords for a table that has only these columns."""
    kept, present = dict(options), set(columns)
    for name, value in of_table(options).items():
        if TABLE[name].takes is NAMES and value:
            kept[name] = [column for column in value if column in present] or None
        elif TABLE[name].takes.form in ("pairs", "lists", "by column") and isinstance(value, dict):
            kept[name] = {column: entry for column, entry in value.items() if column in present}
        elif name in ("label", "per", "case_weights") and isinstance(value, str) and value not in present:
            kept[name] = None
    return kept


def same(first: Any, second: Any) -> bool:
    """Equality of keywords and their values, which may be Series and DataFrames."""
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return first.keys() == second.keys() and all(same(first[name], second[name]) for name in first)
    if isinstance(first, pd.Series | pd.DataFrame) or isinstance(second, pd.Series | pd.DataFrame):
        return type(first) is type(second) and first.equals(second)
    return bool(first == second)


def giving_way(
    attempt: Callable[[dict[str, Any]], Result], options: Mapping[str, Any], required: Collection[str] = ()
) -> Result:
    """Attempt these keywords, oldest first. In each conflict the oldest gives way, unless it is required.

    So the checks that refuse a call are also what makes a choice wait, and no second list says when it does.
    """
    options = dict(options)
    while True:
        try:
            return attempt(options)
        except Conflict as conflict:
            name = next((name for name in options if name in conflict.giving_way), None)
            if name is None or name in required or same(options[name], conflict.giving_way[name]):
                raise
            options[name] = conflict.giving_way[name]
            if options[name] in (None, "auto"):
                del options[name]
