"""Names and colours. Each belongs to a set of rows, so it shows whenever those rows are a cluster."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import require_different_titles
from clusterwidgets.engine.arrays import Ints

# "row" or "variable", and a bit for each of the table's.
Rows = tuple[str, bytes]


@dataclass(frozen=True)
class Style:
    name: str | None = None
    color: str | None = None


def is_color(text: Any) -> bool:
    return re.fullmatch(r"#[0-9a-fA-F]{6}", str(text)) is not None


def _in_table(space: Space) -> tuple[Ints, int]:
    """Each clustered item's position among the table's rows or columns, and how many of those there are."""
    columns = space.table.columns
    return (
        (columns.get_indexer(space.index), len(columns))
        if space.of_columns
        else (space.rows, len(space.table))
    )


def rows_of(partition: Partition, number: int) -> Rows:
    positions, count = _in_table(partition.space)
    mask = np.zeros(count, bool)
    mask[positions[partition.members == number]] = True
    return partition.space.item_noun, np.packbits(mask).tobytes()


@dataclass(frozen=True)
class Styles:
    by_rows: Mapping[Rows, Style] = field(default_factory=dict)

    def within(self, space: Space) -> Iterator[tuple[Ints, Style]]:
        """Those whose rows are all clustered here, with their positions among the clustered items."""
        for (noun, bits), style in self.by_rows.items():
            positions, count = _in_table(space)
            mask = np.unpackbits(np.frombuffer(bits, np.uint8), count=count).view(bool)
            if noun == space.item_noun and len(items := np.flatnonzero(mask[positions])) == mask.sum() > 0:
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
        given = {} if names is None else _by_number("names", names, partition.k)
        wanted = {number: str(name).strip() for number, name in given.items() if name}
        titles = [wanted.get(number) or str(number) for number in range(1, partition.k + 1)]
        require_different_titles(titles, wanted.values())
        # A name that other rows have would meet its twin once they are a cluster too.
        freed = {
            rows: replace(style, name=None) if style.name in titles else style
            for rows, style in self.by_rows.items()
        }
        changed = dict.fromkeys(self.by_number(partition)) | wanted
        return Styles(freed)._with(partition, "name", changed)

    def colored(self, partition: Partition, colors: Any, usual: Sequence[str]) -> "Styles":
        """These colours for some clusters; None brings back the usual one."""
        given = (
            dict.fromkeys(self.by_number(partition))
            if colors is None
            else _by_number("colors", colors, partition.k)
        )
        for number, color in given.items():
            if color is not None and not is_color(color):
                raise ValueError(f"Cluster {number}'s colour must be written like '#1f77b4', not {color!r}.")
        chosen = {
            number: color and color.lower() != usual[number - 1] and color.lower()
            for number, color in given.items()
        }
        return self._with(partition, "color", chosen)

    def _with(self, partition: Partition, part: str, by_number: Mapping[int, Any]) -> "Styles":
        styles = dict(self.by_rows)
        for number, value in by_number.items():
            rows = rows_of(partition, number)
            styles[rows] = replace(styles.get(rows, Style()), **{part: value or None})
        return Styles({rows: style for rows, style in styles.items() if style != Style()})


def _by_number(argument: str, given: Any, k: int) -> dict[int, Any]:
    """A dict or Series by cluster number, or a list with an entry for each cluster."""
    if isinstance(given, Mapping | pd.Series):
        return {whole_number("The cluster's number", key, most=k): each for key, each in given.items()}
    if not (isinstance(given, list | tuple) and len(given) == k):
        raise ValueError(f"{argument} takes a dict by cluster number, or a list of {k}, one a cluster.")
    return dict(enumerate(given, start=1))
