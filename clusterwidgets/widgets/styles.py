"""Names and colours. Each belongs to a set of rows, so it shows whenever those rows are a cluster."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.cluster_names import by_number, checked_names
from clusterwidgets.engine.arrays import Ints

# "row" and a bit for each of the table's; or "variable" and the columns' names, which outlast their places.
Rows = tuple[str, bytes]
# The Jaccard similarity at which a bootstrap counts a cluster as recovered.
LEAST_OVERLAP = 0.75


@dataclass(frozen=True)
class Style:
    name: str | None = None
    color: str | None = None


def is_color(text: Any) -> bool:
    return re.fullmatch(r"#[0-9a-fA-F]{6}", str(text)) is not None


def rows_of(partition: Partition, number: int) -> Rows:
    space, chosen = partition.space, partition.members == number
    if space.of_columns:
        return "variable", json.dumps(sorted(map(str, space.index[space.rows[chosen]]))).encode()
    return "row", np.packbits(space.on_input(chosen, False)).tobytes()


def _items_of(rows: Rows, space: Space) -> Ints | None:
    """Their positions among the clustered items, if all of them are clustered here."""
    if (rows[0] == "variable") != space.of_columns:
        return None
    if space.of_columns:
        names = json.loads(rows[1])
        mask, count = np.isin([*map(str, space.index)], names), len(names)
    else:
        mask = np.unpackbits(np.frombuffer(rows[1], np.uint8), count=len(space.index)).view(bool)
        count = int(mask.sum())
    return items if len(items := np.flatnonzero(mask[space.rows])) == count > 0 else None


@dataclass(frozen=True)
class Styles:
    by_rows: Mapping[Rows, Style] = field(default_factory=dict)

    def within(self, space: Space) -> Iterator[tuple[Ints, Style]]:
        """Those whose rows are all clustered here, with their positions among the clustered items."""
        for rows, style in self.by_rows.items():
            if (items := _items_of(rows, space)) is not None:
                yield items, style

    def by_number(self, partition: Partition) -> dict[int, Style]:
        members, found = partition.members, {}
        for items, style in self.within(partition.space):
            if (number := int(members[items[0]])) and np.array_equal(
                items, np.flatnonzero(members == number)
            ):
                found[number] = style
        return dict(sorted(found.items()))

    def named(self, partition: Partition, names: Any) -> "Styles":
        """These names in place of those that the clusters have."""
        wanted = checked_names(names, partition.k)
        titles = [wanted.get(number) or str(number) for number in range(1, partition.k + 1)]
        # A name that other rows have would meet its twin once they are a cluster too.
        freed = {
            rows: replace(style, name=None) if style.name in titles else style
            for rows, style in self.by_rows.items()
        }
        changed = dict.fromkeys(self.by_number(partition)) | wanted
        return Styles(freed)._with(partition, "name", changed)

    def carried(self, before: Partition, after: Partition) -> "Styles":
        """After a change of settings, a cluster that has nearly the rows of a named one takes its name."""
        if not (before.names and after.space.index.equals(before.space.index)):
            return self
        earlier = before.space.on_input(before.members, 0)[after.space.rows]
        shown = {number: style.name for number, style in self.by_number(after).items() if style.name}
        names = {}
        for number, name in before.names.items():
            shared = np.bincount(after.members[earlier == number], minlength=1)
            heir = int(shared.argmax())
            either = np.count_nonzero(before.members == number) + np.count_nonzero(after.members == heir)
            is_alike = shared[heir] >= LEAST_OVERLAP * (either - shared[heir])
            if heir and is_alike and heir not in shown and name not in shown.values():
                names[heir] = name
        return self._with(after, "name", names)

    def colored(self, partition: Partition, colors: Any, usual: Sequence[str]) -> "Styles":
        """These colours for some clusters; None brings back the usual one."""
        given = (
            dict.fromkeys(self.by_number(partition))
            if colors is None
            else by_number("colors", colors, partition.k)
        )
        for number, color in given.items():
            if color is not None and not is_color(color):
                raise ValueError(f"Cluster {number}'s colour must be written like '#1f77b4', not {color!r}.")
        chosen = {
            number: color and color.lower() != usual[number - 1] and color.lower()
            for number, color in given.items()
        }
        return self._with(partition, "color", chosen)

    def _with(self, partition: Partition, part: str, values: Mapping[int, Any]) -> "Styles":
        styles = dict(self.by_rows)
        for number, value in values.items():
            rows = rows_of(partition, number)
            styles[rows] = replace(styles.get(rows, Style()), **{part: value or None})
        return Styles({rows: style for rows, style in styles.items() if style != Style()})
