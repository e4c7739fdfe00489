"""The columns and rows that the browser does not hold, by name."""

import unicodedata
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
from pandas.api.types import is_any_real_numeric_dtype

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.binning import commonest
from clusterwidgets.data.kinds import CATEGORY_KINDS
from clusterwidgets.data.messages import listed, quoted, title
from clusterwidgets.payload.columns import numeric_column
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


def _plain(text: str) -> str:
    """As in `draw/finder.ts`."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text)
    return "".join(each for each in letters if not unicodedata.category(each).startswith("M")).lower()


@remembered()
def _absent(scene: Scene) -> list[tuple[str, str, str, Any]]:
    """Each one's name, plain and as it is, the keyword that governs it, and its position."""
    space = scene.space

    def named(keyword: str, names: Any, positions: Any) -> Iterator[tuple[str, str, str, Any]]:
        for name, position in zip(map(str, names), positions, strict=True):
            yield _plain(name), name, keyword, position

    if space.of_columns:
        return [*named("column", space.left_out, space.left_out)]
    undrawn = np.setdiff1d(np.arange(scene.n), scene.items)
    return [
        *(
            each
            for key, (_, rows) in space.rows_left_out.items()
            for each in named(key, space.row_names[rows], rows)
        ),
        *named("sample", space.names[space.rows[undrawn]], undrawn),
    ]


def absent_rows(scene: Scene, part: Partition, text: str) -> dict[str, Any]:
    """Those whose names hold every word of the text, and why each is not on screen."""
    space, wanted = scene.space, _plain(text)
    words = wanted.split()
    found = [each for each in _absent(scene) if all(word in each[0] for word in words)]
    found.sort(key=lambda each: each[0] != wanted)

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

    rows = [{"name": name, "reason": reason(*why)} for _, name, *why in found[:MOST_ABSENT]]
    return {"rows": rows, "count": len(found)}
