"""A few lines of Python that give a partition's labels again."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.given import GivenPartition
from clusterwidgets.analysis.methods.hierarchical import hierarchical
from clusterwidgets.analysis.methods.imported import IMPORTED, WITHOUT_TABLE
from clusterwidgets.analysis.methods.registry import KEYWORDS
from clusterwidgets.analysis.results.assignment import are_own_labels
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.export.literals import Script, Source
from clusterwidgets.export.sharing import narrowed

# Up to this many rows that are left out, or kept, are simply listed.
LISTED_ROWS = 12


def code_for(
    partition: Partition,
    names: Mapping[int, str] | None = None,
    data: str = "df",
    earlier: Sequence[Partition] = (),
    shared: bool = False,
) -> str:
    """Code that leaves the clusters in `part` and `labels` and, with names, in `named_labels`.

    Args:
        data: What the table is called.
        earlier: Results of the same table, oldest first. Where the rows or the starting clusters come
            from one of them, the code says so rather than list them.
        shared: For a report, which must hold no value from a row or a column that is left out.
    """
    writer = _Writer(data, partition.space if shared else None)
    if shared and not isinstance(partition.options.get("case_weights"), Hashable):
        # An earlier step would need the weights of all its rows.
        earlier = ()
    writer.write(partition, "part", [each for each in earlier if _same_table(each.space, partition.space)])
    lines = writer.script.lines
    lines.append("labels = part.labels")
    if names:
        lines.append(f"names = {writer.script.literal(names)}")
        lines.append("named_labels = labels.cat.rename_categories(lambda n: names.get(n, str(n)))")
    return str(writer.script)


def _same_table(first: Space, second: Space) -> bool:
    return first.index.equals(second.index)


def _all_members(partition: Partition) -> Ints:
    return partition.space.on_input(partition.members, -1)


class _Writer:
    def __init__(self, data: str, shared: Space | None) -> None:
        self.data, self.shared, self.script = data, shared, Script()
        self.steps: dict[Partition, str] = {}

    def write(self, partition: Partition, target: str, earlier: list[Partition]) -> None:
        if isinstance(partition, FittedPartition):
            self._fitted(partition, target, earlier)
        elif partition.tree is not None and partition.cut:
            self._cut(partition, target, earlier)
        else:
            raise ValueError("These clusters come with no method that could be run again. Save their table.")

    def _step(self, partition: Partition, earlier: list[Partition]) -> str:
        if partition not in self.steps:
            target = self.steps[partition] = f"step{len(self.steps) + 1}"
            self.write(partition, target, earlier[: earlier.index(partition)] if partition in earlier else [])
        return self.steps[partition]

    def _cut(self, partition: Partition, target: str, earlier: list[Partition]) -> None:
        tree = partition.tree
        assert tree is not None
        keywords = self._keywords(tree.options, tree.space, earlier)
        if tree.method is IMPORTED:
            self.script.lines.append("# linkage is the matrix or the model that you imported.")
            bare = WITHOUT_TABLE in tree.remarks
            keywords = {"names": tree.space.names} if bare else keywords
            keywords.pop("method", None)
            self.script.call(
                "tree", "cw.from_linkage", ["linkage"] if bare else ["linkage", self.data], keywords
            )
        else:
            self.script.call("tree", "cw.hierarchical", [self.data], {"method": tree.method.name, **keywords})
        self.script.call(target, "tree.cut", [], partition.cut)

    def _fitted(self, partition: FittedPartition, target: str, earlier: list[Partition]) -> None:
        options, space, family = partition.options, partition.space, partition.entry
        keywords = self._keywords(options, space, earlier)
        if isinstance(start := options.get("start"), pd.Series):
            keywords["start"] = self._start(start, space, earlier)
        if isinstance(partition, GivenPartition):
            self._given(partition, target, keywords)
        else:
            self.script.call(target, f"cw.{family.function}", [self.data], keywords)

        # The clusters may have been renumbered, which only a fresh run shows.
        fresh = partition.again()
        theirs, mine = (_all_members(each) for each in (fresh, partition))
        if np.array_equal(theirs, mine):
            return
        order = np.arange(partition.k + 1)
        order[mine[mine > 0]] = theirs[mine > 0]
        if sorted(order) != list(range(fresh.k + 1)) or not np.array_equal(
            order[mine[mine >= 0]], theirs[mine >= 0]
        ):
            raise ValueError(
                f"Running {family.label} again does not give these clusters. Keep them with save instead."
            )
        renumbering = f"{target} = {target}.reordered({self.script.literal(order[1:] - 1)})"
        self.script.lines.append(f"{renumbering}  # numbered as on screen")

    def _given(self, partition: GivenPartition, target: str, keywords: dict[str, Any]) -> None:
        model, k = partition.model, keywords.pop("k", None)
        labels = self.script.literal(model.column)
        if model.estimator or model.column is None:
            labels = "estimator" if model.estimator else "given"
            self.script.lines.append(f"# {labels} is what you passed to from_labels.")
        self.script.call(target, "cw.from_labels", [self.data, labels], keywords)
        if k is not None:
            self.script.call(target, f"{target}.refit", [], {"k": k})

    def _keywords(self, options: Mapping[str, Any], space: Space, earlier: list[Partition]) -> dict[str, Any]:
        # In the order of their descriptions, whatever order they were chosen in.
        keywords = {name: options[name] for name in KEYWORDS if name in options}
        if keywords.pop("exclude", None) is not None and len(space.excluded_rows):
            keywords["exclude"] = self._exclusion(options["exclude"], space, earlier)
        for key in ("case_weights", "hold_out"):
            if isinstance(given := keywords.get(key), pd.Series) and space.table.index.is_unique:
                by_row = key == "case_weights" or given.dtype == bool
                if by_row and space.table.index.isin(given.index).all():
                    keywords[key] = given = given.reindex(space.table.index)
                if given.name in space.table and space.table[given.name].equals(given):
                    keywords[key] = Source(f"{self.data}[{self.script.literal(given.name)}]")
        return _discreet(keywords, self.shared) if self.shared else keywords

    def _exclusion(self, given: Any, space: Space, earlier: list[Partition]) -> Any:
        left_out = np.isin(np.arange(len(space.table)), space.excluded_rows)
        is_named = isinstance(given, list) and not all(isinstance(entry, bool | np.bool_) for entry in given)
        if is_named and not self.shared:
            return given
        kept = np.flatnonzero(~left_out)
        for before in [] if space.of_columns else reversed(earlier):
            members = _all_members(before)
            if members[kept[0]] >= 0 and np.array_equal(members != members[kept[0]], left_out):
                return Source(f"{self._step(before, earlier)}.labels != {members[kept[0]]}")
        if len(space.excluded_rows) <= max(LISTED_ROWS, len(kept)):
            return {"positions": space.excluded_rows}
        return self.script.uses("np", f"~np.isin(np.arange(len({self.data})), {self.script.literal(kept)})")

    def _start(self, start: pd.Series, space: Space, earlier: list[Partition]) -> Source:
        for before in _possible_starts(start, space, earlier):
            if before.labels.equals(start):
                return Source(self._step(before, earlier))
        cells = self.script.literal(start.astype(object).where(start.notna(), None))
        own = ', "category", "cluster"' if are_own_labels(start) else ""
        index = self.script.literal(space.index) if space.of_columns else f"{self.data}.index"
        return self.script.uses("pd", f"pd.Series({cells}, {index}{own})")


def _discreet(keywords: dict[str, Any], space: Space) -> dict[str, Any]:
    orders = {name: order for name, order in keywords.get("order", {}).items() if name in space.variables}
    shown = narrowed(space, ()).levels if orders else {}
    if any(shown.get(name) != space.levels.get(name) for name in orders):
        raise ValueError("It would name a category that no clustered row is in. Use Copy as code.")
    keywords = keywords | {"order": orders}
    if not orders:
        del keywords["order"]
    if space.case_weights is not None and not isinstance(keywords.get("case_weights"), Hashable):
        keywords["case_weights"] = space.on_input(space.case_weights, 1)
    return keywords


def _possible_starts(start: pd.Series, space: Space, earlier: list[Partition]) -> Iterator[Partition]:
    yield from earlier
    if start.name == "cluster":
        with suppress(ValueError):
            yield hierarchical(space.table, **space.options).cut(start.nunique())
