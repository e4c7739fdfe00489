"""The table's columns, under the labels that their file gives them."""

from collections.abc import Hashable, Iterable, Mapping

from clusterwidgets.analysis.describing.labels import Labels
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.messages import title
from clusterwidgets.data.vectors import parts_among
from clusterwidgets.export.report.blocks import Table, cells

TYPES = {"numeric": "Number", "ordinal": "Ordered", "nominal": "Category", "binary": "Yes or no"}
TYPES |= {"asymmetric": "Present or absent", "output": "Earlier result"}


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
