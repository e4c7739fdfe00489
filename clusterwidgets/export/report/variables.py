"""The table's columns, under the labels that their file gives them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.binning import brief
from clusterwidgets.data.messages import title
from clusterwidgets.data.vectors import parts_among
from clusterwidgets.export.report.blocks import Table, cells

TYPES = {"numeric": "Number", "ordinal": "Ordered", "nominal": "Category", "binary": "Yes or no"}
TYPES |= {"asymmetric": "Present or absent", "output": "Earlier result"}


class Labels:
    def __init__(self, space: Space) -> None:
        attrs = space.table.attrs
        self.values: Mapping[Hashable, Mapping[Any, str]] = attrs.get("value_labels", {})
        given = {name: " ".join(str(text).split()) for name, text in attrs.get("variable_labels", {}).items()}
        self.given = {name: text for name, text in given.items() if text and name in space.kinds}
        self._space = space

    @cached_property
    def titles(self) -> dict[Hashable, str]:
        """Of the labelled columns. A label that could be taken for another column gets its name too."""
        uses = Counter(self.given.get(name) or title(name) for name in self._space.kinds)
        return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in self.given.items()}

    def title(self, name: Hashable) -> str:
        return self.titles.get(name) or title(name)

    def in_a_sentence(self, name: Hashable) -> str:
        text = self.title(name)
        return f"“{text}”" if name in self.titles and " " in text else text

    def category(self, name: Hashable, level: Any) -> Any:
        return self.values.get(name, {}).get(level, level)

    def scale(self, name: Hashable, levels: list[Any] | None, values: np.ndarray) -> str:
        """What the numbers of an averaged column stand for."""
        steps: Iterable[tuple[Any, Any]]
        if levels and any(isinstance(level, str) for level in levels):
            steps = enumerate(levels, 1)
        else:
            held = (levels or np.unique(values).tolist()) if name in self.values else []
            steps = ((code, self.values[name][code]) for code in held if code in self.values[name])
        return "; ".join(f"{brief(code)}\xa0=\xa0{text}" for code, text in steps)


def columns_of(space: Space) -> dict[Hashable, bool]:
    """The user's own columns, so a vector for its parts, and whether each was clustered on."""
    columns = space.choosable_columns if space.preparation else {}
    for holder, parts in parts_among(space.table).items() if columns else ():
        columns[holder] = max([columns.pop(part) for part in parts])
    return columns


def variables_table(space: Space, scales: Mapping[Hashable, str], names: Iterable[Hashable]) -> Table:
    """`scales` are those of the columns that are averaged."""
    labels, steps, first = Labels(space), space.preparation, dict[str, Hashable]()
    used, vectors = columns_of(space), parts_among(space.table)
    weights = (
        {} if not steps or steps.weights is None else dict(zip(steps.variables, steps.weights, strict=True))
    )
    rows = []
    for name in names:
        kind = f"vector of {len(vectors[name]):,} numbers" if name in vectors else space.kinds[name]
        scale = scales.get(name, "")
        if steps and used[name]:
            weight = [f"weight {weights[name]:g}"] if name in weights else []
            use = ", ".join(["Yes", *steps.derivation.describe([name]), *weight])
        else:
            use = f"No: {space.left_out.get(name) or 'it names the rows'}"
        if scale and first.setdefault(scale, name) != name:
            scale = f"coded as {title(first[scale])}"
        label = [labels.given.get(name, "")] if labels.given else []
        rows.append(
            cells(title(name), *label, TYPES.get(kind, kind.capitalize()) + (scale and f": {scale}"), use)
        )
    head = cells(
        "Variable", *["Label"] * bool(labels.given), "Type", "Clustered" + " on" * (not space.of_columns)
    )
    return Table("The variables", head, rows)
