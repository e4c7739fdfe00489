"""Words that answer on a scale, and so are clustered as its steps."""

from collections.abc import Hashable, Sequence
from typing import Any

from clusterwidgets.data.presence import Codes
from clusterwidgets.data.roles.evidence import BATTERY, Column
from clusterwidgets.data.scales import MOST_STEPS, is_non_answer, order_of, scale_of

Orders = dict[Hashable, list[Any]]


def scales_among(columns: Sequence[Column]) -> Orders:
    """Items of one scale get all its steps, though some item may lack one, so that their codes agree."""
    texts = [each for each in columns if each.stored == "nominal" and len(each.levels) <= MOST_STEPS]
    found = {each.key: scale for each in texts if (scale := scale_of(frozenset(each.levels)))}
    wholes = sorted(dict.fromkeys(found.values()), key=len, reverse=True)
    widest = {}
    for scale in wholes:
        steps = frozenset(scale)
        for other in wholes[:MOST_STEPS]:
            if len(steps.intersection(other)) >= min(len(scale), 2) and scale_of(steps.union(other)):
                steps = steps.union(other)
        widest[scale] = scale_of(steps) or scale
    return {key: list(widest[scale]) for key, scale in found.items() if len(widest[scale]) > 2}


def yes_or_no_among_ratings(columns: Sequence[Column], scales: Orders) -> Orders:
    """Where most columns are answers, those of yes and no count like the rest."""
    ratings = sum(
        each.key in scales or each.stored == "ordinal" or (each.is_small and not each.is_flag)
        for each in columns
    )
    found = {}
    for each in columns if ratings >= BATTERY else ():
        if each.stored == "nominal" and each.key not in scales and len(each.levels) <= 3:
            levels = [level for level in each.levels.tolist() if not is_non_answer(level)]
            if sorted(flags := Codes().of_levels(levels).tolist()) == [0, 1]:
                found[each.key] = levels[::-1] if flags[0] else levels
    answers = ratings + len(found) + sum(each.is_flag for each in columns)
    return found if 2 * answers > len(columns) else {}


def known_order(column: Column) -> list[Any] | None:
    """For a column that is said to be ordinal. The alphabet's is no order."""
    if column.cells.dtype == "category":
        # Categories that follow a file's codes, or that are not sorted, were put in order by someone.
        listed = column.cells.cat.categories
        if not listed.is_monotonic_increasing or column.value_labels:
            return list(order_of(listed) or listed)
    if not any(isinstance(level, str) for level in column.levels):
        return sorted(column.levels.tolist())
    found = order_of(column.levels)
    return list(found) if found else column.levels.tolist() if len(column.levels) < 2 else None
