"""The columns and rows that the browser does not hold, by name."""

import heapq
import unicodedata
from collections.abc import Hashable
from typing import Any

import numpy as np
from pandas.api.types import is_any_real_numeric_dtype

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.binning import commonest
from clusterwidgets.data.kinds import CATEGORY_KINDS
from clusterwidgets.data.messages import listed, quoted, title
from clusterwidgets.payload.columns import COLORS_APART, annotation_column, numeric_column
from clusterwidgets.payload.scene import Scene, remembered

MOST_CATEGORIES = 24
MOST_ABSENT = 4
REASONS = {
    "exclude": "Left out on request",
    "keep_totals": "Left out for adding up other rows",
    "most_variable": "Left out for varying least",
    "missing": "Left out for empty cells",
}


@remembered()
def _others(scene: Scene) -> dict[str, Hashable]:
    space = scene.space
    is_number: dict[Hashable, bool] = dict(
        zip(space.table.columns, map(is_any_real_numeric_dtype, space.table.dtypes), strict=True)
    )
    names = space.describing_columns
    return {title(name): name for name in names if is_number[name] or space.kinds[name] in CATEGORY_KINDS}


def column_names(scene: Scene) -> dict[str, Any]:
    """All that can be an axis."""
    return {"variables": [*map(title, scene.space.variables)], "others": list(_others(scene))}


def column(scene: Scene, name: str) -> dict[str, Any]:
    space = scene.space
    if name not in _others(scene):
        return scene.variable([*map(title, space.variables)].index(name))
    found = space.roles.typed(space.table[_others(scene)[name]].iloc[space.rows])
    if space.kinds[found.name] in CATEGORY_KINDS:
        codes, levels = commonest(found, MOST_CATEGORIES)
        values = np.where(codes < 0, np.nan, codes + 1)
    else:
        values, levels = found.to_numpy(float, na_value=np.nan), None
    if not np.isfinite(values).any():
        raise ValueError(f"{quoted(name)} is empty in the rows that are clustered. Choose another column.")
    return numeric_column(name, np.where(np.isfinite(values), values, np.nan)[scene.items], levels)


def annotations(scene: Scene, names: list[str]) -> dict[str, Any]:
    """Any columns as strips or colours. One that the scene lacks is passed over."""
    columns, held = colorable_columns(scene), len(scene.packed["json"]["annotations"])
    table, rows = scene.space.table, scene.space.rows
    found = [scene.space.roles.typed(table[columns[name]].iloc[rows]) for name in names if name in columns]
    return {
        "annotations": [
            annotation_column(each, scene.items, COLORS_APART * (held + place))
            for place, each in enumerate(found)
        ]
    }


def colorable_columns(scene: Scene) -> dict[str, Hashable]:
    space = scene.space
    return (
        {} if space.of_columns or not space.variables else {title(name): name for name in space.table.columns}
    )


def plain(text: str) -> str:
    """As in `draw/finder.ts`."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text)
    return "".join(each for each in letters if not unicodedata.category(each).startswith("M")).lower()


@remembered()
def _absent(scene: Scene) -> list[tuple[str, Any, Any, list[str]]]:
    """In groups: the keyword that governs them, their positions, and their names as they are and plain."""
    space = scene.space
    undrawn = np.setdiff1d(np.arange(scene.n), scene.items)
    groups: list[tuple[str, Any, Any]] = [("sample", undrawn, space.names[space.rows[undrawn]])]
    if space.of_columns:
        groups += [("column", list(space.left_out), list(space.left_out))]
    else:
        groups += [
            (keyword, rows, space.row_names[rows]) for keyword, (_, rows) in space.rows_left_out.items()
        ]
    return [(*group, [plain(str(name)) for name in group[2]]) for group in groups]


def absent_rows(scene: Scene, part: Partition, text: str) -> dict[str, Any]:
    """Those whose names hold every word of the text, the exact ones first, and why each is not on screen."""
    space, wanted, groups = scene.space, plain(text), _absent(scene)
    words = wanted.split()
    found = [
        (name != wanted, group, place)
        for group, (*_, names) in enumerate(groups)
        for place, name in enumerate(names)
        if all(word in name for word in words)
    ]

    def reason(keyword: str, position: Any) -> str:
        if keyword == "column":
            return f"Left out: {space.left_out[position]}"
        if keyword == "sample":
            where = f"In cluster {number}" if (number := part.members[position]) else "In no cluster"
            return f"{where}, but not in the sample that is drawn"
        if keyword == "missing" and space.preparation:
            cells = space.table.iloc[position][space.preparation.variables]
            if empty := cells.index[cells.isna()].tolist():
                return f"{REASONS[keyword]}: {listed(map(title, empty), 3)}"
        return REASONS[keyword]

    rows = []
    for _, group, place in heapq.nsmallest(MOST_ABSENT, found):
        keyword, positions, names, _plain_names = groups[group]
        rows.append({"name": str(names[place]), "reason": reason(keyword, positions[place])})
    return {"rows": rows, "count": len(found)}
