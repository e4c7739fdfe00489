"""A result as others may see it: with nothing of the rows and columns that are not on show."""

import copy
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import title
from clusterwidgets.data.scales import scale_of


def with_numbered_rows(space: Space) -> Space:
    """A row that is left out goes by its number, not its name."""
    if len(space.used_rows) == len(space.row_names):
        return space
    names = space.row_names.to_numpy(object, copy=True)
    unused = np.delete(np.arange(len(names)), space.used_rows)
    names[unused] = [f"row {position + 1:,}" for position in unused.tolist()]
    options = copy.copy(space.options)
    if "exclude" in options:
        options["exclude"] = {"positions": space.excluded_rows.tolist()}
    return replace(space, options=options, row_names=pd.Index(names, tupleize_cols=False))


def narrowed(space: Space, annotations: Collection[str | None]) -> Space:
    """Only these annotations, and only the categories that some clustered row is in."""
    left_out = {name: why for name, why in space.left_out.items() if title(name) in annotations}
    space = replace(with_numbered_rows(space), left_out=left_out)
    table, orders, shown = space.table.copy(deep=False), dict(space.roles.orders), space.annotations
    for name, column in shown.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            steps = _shown_steps(column.cat.categories.tolist(), column.cat.codes.to_numpy() + 1)
            held = (
                column.cat.rename_categories(steps)
                if column.cat.ordered
                else column.cat.remove_unused_categories()
            )
            codes = space.on_input(held.cat.codes.to_numpy(), -1)
            table[name] = pd.Categorical.from_codes(codes, held.cat.categories, held.cat.ordered)
            orders.pop(name, None)
    space = replace(space, table=table, roles=replace(space.roles, orders=orders))
    return _with_held_levels(space) if space.levels else space


def _with_held_levels(space: Space) -> Space:
    assert space.preparation is not None
    values, levels = space.values.copy(), dict[Hashable, list[Any]]()
    for place, name in enumerate(space.variables):
        if name in space.preparation.unordered:
            held = np.unique(values[:, place][~np.isnan(values[:, place])])
            levels[name] = [space.levels[name][int(code) - 1] for code in held]
            codes = pd.Index(held).get_indexer(pd.Index(values[:, place])) + 1.0
            values[:, place] = np.where(codes, codes, np.nan)
        elif name in space.levels:
            levels[name] = _shown_steps(space.levels[name], values[:, place])
    return replace(space, values=values, preparation=replace(space.preparation, levels=levels))


def _shown_steps(levels: list[Any], codes: np.ndarray) -> list[Any]:
    """A step that no row is on keeps its place, but its name only if that is a common scale's."""
    held = set(pd.unique(codes).tolist())
    if held.issuperset(range(1, len(levels) + 1)) or scale_of(frozenset(levels)):
        return levels
    return [level if step in held else f"(step {step})" for step, level in enumerate(levels, 1)]


def seen_in(space: Space, partition: Partition) -> Partition:
    """The same clusters of a `narrowed` space. Of what they have worked out, they keep only bare numbers."""
    seen = copy.copy(partition)
    for name, value in vars(partition).items():
        if hasattr(type(partition), name) and isinstance(value, pd.DataFrame):
            delattr(seen, name)
    seen.space = space
    return seen
