"""Which columns and rows are used, why the others are not, and how to change that.

The explorer's header and the dashboard show the same, and `js/src/draw/roles.ts` draws it.
"""

from collections.abc import Collection, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.data.gaps import placeable
from clusterwidgets.data.messages import counted, title
from clusterwidgets.data.refusals import ESTIMATE, IMPUTE, Remedy
from clusterwidgets.data.roles import Roles, roles_of
from clusterwidgets.data.scales import MOST_STEPS, is_non_answer
from clusterwidgets.data.tidying import tidied
from clusterwidgets.data.variables import of_kind

NAMED_ROWS = 500
# Only this many columns of categories come with their levels.
ORDERABLE_COLUMNS = 500


def describe_columns(
    table: pd.DataFrame, roles: Roles, used: Collection[Hashable], reasons: Mapping[Hashable, str]
) -> list[dict[str, Any]]:
    """`levels` are those of a column that can be put in order, from least to most if it has one."""
    worded = (name for name in of_kind(roles.kinds, "nominal", "ordinal") if roles.stated[name] != "numeric")
    levels = {name: _levels(table[name], roles) for name in [*worded][:ORDERABLE_COLUMNS]}
    described = table.attrs.get("variable_labels", {})
    return [
        {
            "name": title(name),
            "description": described.get(name) or "",
            "used": name in used,
            "reason": reasons.get(name, ""),
            "canBeUsed": kind not in ("other", "weight"),
            "isVariable": kind not in ("other", "weight", "output", "identifier") and name != roles.naming,
            "levels": [*map(str, levels.get(name, ()))],
            "isOrdered": kind == "ordinal" and roles.orders.get(name, ()) is not None,
        }
        for name, kind in roles.kinds.items()
    ]


def _levels(column: pd.Series, roles: Roles) -> list[Any]:
    """Those that have no place yet follow in the order in which they occur."""
    if len(found := column.dropna().unique()) > MOST_STEPS:
        return []
    typed = roles.typed(column)
    placed = typed.cat.categories.tolist() if typed.dtype == "category" else []
    levels = placed + [level for level in found.tolist() if level not in placed and not is_non_answer(level)]
    return levels if 1 < len(levels) <= MOST_STEPS else []


def with_order(analysis: Analysis, column: int, places: list[int] | None) -> Analysis:
    """`places` rearranges the levels as they were described. None takes the column for unordered."""
    table, choices = tidied(analysis.table, analysis.choices)[0], analysis.choices
    name = table.columns[column]
    change = {key: {k: v for k, v in choices.get(key, {}).items() if k != name} for key in ("order", "types")}
    usual = roles_of(table, {**choices, **change})
    is_ordinal = usual.kinds[name] == "ordinal"
    if places is None:
        change["types"] |= {name: "nominal"} if is_ordinal else {}
    else:
        levels = _levels(table[name], roles_of(table, choices))
        order = [levels[place] for place in places]
        change["order"] |= {} if is_ordinal and order == _levels(table[name], usual) else {name: order}
    return analysis.changed(change)


def describe_rows(space: Space) -> list[dict[str, Any]]:
    """Each group of rows that is left out, and the totals even if they are not."""
    return [
        {
            "keyword": keyword,
            "text": text,
            "names": [*map(str, space.row_names[rows[:NAMED_ROWS]])],
            "count": len(rows),
            "remedy": remedy.label if (remedy := _remedy(space, keyword)) else None,
        }
        for keyword, (text, rows) in _groups(space).items()
    ]


def _groups(space: Space) -> dict[str, tuple[str, Any]]:
    totals = np.setdiff1d(space.roles.totals, space.unwanted_rows)
    kept = {"keep_totals": (f"{counted(len(totals), 'row')} of totals kept", totals)} if len(totals) else {}
    return space.rows_left_out | kept


def with_rows(analysis: Analysis, space: Space, keyword: str) -> Analysis:
    """After the button of one of those groups."""
    remedy = _remedy(space, keyword)
    if remedy is ESTIMATE and space.measure and space.measure.missing == "drop" and not space.convention:
        # That is the default here, and so no choice.
        return analysis.changed({"missing": None})
    return analysis.changed(remedy.change if remedy else {})


def _remedy(space: Space, keyword: str) -> Remedy | None:
    if keyword == "keep_totals":
        is_kept = space.options[keyword]
        return Remedy("Leave out" if is_kept else "Put back", keep_totals=not is_kept)
    if keyword != "missing":
        return Remedy("Put back", **{keyword: None})
    assert space.preparation is not None
    if space.on_globe:
        return None
    steps = space.preparation
    filled = space.table[steps.variables].iloc[space.incomplete_rows].notna().to_numpy()
    if steps.recipe.missing == "drop" and placeable(~filled, "estimate").any():
        return ESTIMATE
    return IMPUTE if steps.recipe.missing in ("drop", "estimate") and filled.any() else None


def other_notes(space: Space, notes: list[str]) -> list[str]:
    """Without those that the lists of columns and rows say better."""
    listed = ("Not clustered", *(text for text, _ in space.rows_left_out.values()))
    return [note for note in notes if not note.startswith(listed)]
