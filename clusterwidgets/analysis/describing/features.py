"""The columns that clusters are described by: the variables, the annotations, and any that are added."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.places import wrapped
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.cluster_names import Named
from clusterwidgets.data.encoding import encode, levels_of
from clusterwidgets.data.frames import as_frame, names_among
from clusterwidgets.data.kinds import CATEGORY_KINDS
from clusterwidgets.data.listing import in_listing_order
from clusterwidgets.data.messages import did_you_mean, listed, quoted
from clusterwidgets.data.refusals import Refusal, Remedy
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.tidying import tidied
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.describing.copies import copies_among
from clusterwidgets.engine.describing.moments import Groups

# "variables", "annotations", "all", or the names of columns.
On = str | Iterable[Hashable] | None


@dataclass(frozen=True)
class Features:
    """One row for each clustered item. Names may repeat, so columns are known by position."""

    names: pd.Index
    # Numbers in original units, categories coded 1, 2, ..., and NaN for empty.
    values: Floats
    # The categories of each coded column, and which columns have an order and so a mean.
    levels: dict[int, list[Any]]
    ordered: np.ndarray
    # Which columns had a hand in the clustering, and so cannot vouch for it.
    clustered: np.ndarray

    @cached_property
    def numeric(self) -> Ints:
        return np.flatnonzero(self.ordered)

    @cached_property
    def nominal(self) -> list[int]:
        return np.flatnonzero(~self.ordered).tolist()

    @cached_property
    def numbers(self) -> Floats:
        """The ordered columns. A level counts as its position, unless the levels are numbers."""
        if not self.levels:
            return self.values
        numbers = self.values.take(self.numeric, axis=1)
        for place, column in enumerate(self.numeric.tolist()):
            if (levels := self.levels.get(column)) and all(isinstance(level, Real) for level in levels):
                codes = np.fmax(numbers[:, place], 0).astype(np.intp)
                numbers[:, place] = np.array([np.nan, *levels], float)[codes]
        return numbers

    @property
    def roles(self) -> np.ndarray:
        return np.where(self.clustered, "descriptive", "validation")

    def take(self, columns: Ints) -> "Features":
        if np.array_equal(columns, np.arange(len(self.names))):
            return self
        levels = {new: self.levels[old] for new, old in enumerate(columns.tolist()) if old in self.levels}
        values = self.values.take(columns, axis=1)
        return Features(self.names[columns], values, levels, self.ordered[columns], self.clustered[columns])

    def beside(self, other: "Features") -> "Features":
        if not (len(self.names) and len(other.names)):
            return self if len(self.names) else other
        return Features(
            _index([*self.names, *other.names]),
            np.hstack([self.values, other.values]),
            {**self.levels, **{len(self.names) + column: found for column, found in other.levels.items()}},
            np.append(self.ordered, other.ordered),
            np.append(self.clustered, other.clustered),
        )


def _index(names: list[Hashable]) -> pd.Index:
    return pd.Index(names, name="variable", tupleize_cols=False)


class Clusters(Named, Protocol):
    space: Space
    members: Ints


def groups_of(part: Clusters) -> Groups:
    weights = part.space.case_weights
    counts_cases = weights is None or part.space.convention == "spss" or part.space.options["frequencies"]
    return Groups(part.members, part.k, weights, counts_cases)


def central_places(part: Clusters) -> Floats:
    space = part.space
    assert space.measuring is not None
    return space.measuring.centres(space.values, part.members, part.k, space.case_weights)


def with_whole_clusters(features: Features, part: Clusters) -> Features:
    """Longitudes are counted around each cluster's centre, so that the map's edge parts none."""
    space = part.space
    if not (space.on_globe and space.variables[1] in features.names):
        return features
    least = 0 if space.values[:, 1].max() > 180 else -180
    middles = np.append(np.nan, wrapped(central_places(part)[:, 1], least))
    values, columns = features.values.copy(), names_among(features.names, space.variables[1:])
    values[:, columns] = wrapped(values[:, columns], middles[part.members, None] - 180)
    return replace(features, values=values)


def features_of(space: Space, on: On = None, data: Any = None) -> Features:
    """`on` defaults to the columns of `data`, if given, and else to the variables."""
    on = ("variables" if data is None else "data") if on is None else on
    word = on if isinstance(on, str) else None
    if word == "variables":
        found = _variables(space)
    else:
        found = _added(space, data)
        if word != "data" or data is None:
            found = _annotations(space, found.names).beside(found)
        if word == "annotations":
            found = found.take(np.flatnonzero(~found.clustered))
        elif word != "data" or data is None:
            found = _variables(space).beside(
                found.take(np.flatnonzero(~names_among(found.names, space.variables)))
            )
            found = found if word == "all" else found.take(_positions(found.names, on))
    if not len(found.names):
        cause = (
            "These clusters come from precomputed distances, so they have no variables"
            if not space.variables
            else "There is no column of numbers or categories that was not clustered on"
        )
        raise Refusal(f"{cause}.", Remedy(f"A table that describes the {space.item_noun}s", data=...))
    return _listed(found)


def _listed(features: Features) -> Features:
    """With months and the like in their own order. Of two categories, the second stands for "present"."""
    values, levels = features.values, dict(features.levels)
    for column in features.nominal:
        if len(levels[column]) > 2:
            codes, levels[column] = in_listing_order(values[:, column], levels[column])
            if levels[column] != features.levels[column]:
                values = values.copy(order="F") if values is features.values else values
                values[:, column] = codes
    return replace(features, values=values, levels=levels)


def _positions(names: pd.Index, on: Any) -> Ints:
    wanted = list(dict.fromkeys(on)) if isinstance(on, Iterable) and not isinstance(on, str) else [on]
    for name in wanted:
        if name not in names:
            raise ValueError(
                f"on names {quoted(name)}, which is no column of numbers or categories."
                f'{did_you_mean(name, names)} Give "variables", "annotations", "all", '
                f"or some of {listed(map(quoted, names), 12)}."
            )
    if not wanted:
        raise ValueError("on is empty. Name at least one column.")
    return names.get_indexer_for(_index(wanted))


def _variables(space: Space) -> Features:
    names, values = space.variables, space.values
    levels = {column: space.levels[name] for column, name in enumerate(names) if name in space.levels}
    ordered = np.ones(len(names), bool)
    if space.preparation and not space.of_columns:
        flagged = space.preparation.positions(space.preparation.flagged)
        ordered[space.preparation.positions(space.preparation.unordered)] = ordered[flagged] = False
        # Numbers that stand for present and absent are categories.
        if uncoded := [column for column in flagged.tolist() if column not in levels]:
            values = values.copy(order="F")
            for column in uncoded:
                codes, found = pd.factorize(values[:, column], sort=True)
                levels[column] = [int(level) if level % 1 == 0 else level for level in found.tolist()]
                values[:, column] = np.where(codes < 0, np.nan, codes + 1)
    return Features(_index(names), values, levels, ordered, np.ones(len(names), bool))


def shaped_the_clusters(space: Space) -> set[Hashable]:
    """The columns that were clustered on or divided by, and earlier cluster results."""
    divisors = space.preparation.derivation.divisors.values() if space.preparation else ()
    return {*space.variables, *divisors, *(name for name, kind in space.kinds.items() if kind == "output")}


def _annotations(space: Space, replaced: pd.Index) -> Features:
    table = space.annotations
    return _of_table(space, table, {name: space.kinds[name] for name in table if name not in replaced})


def _added(space: Space, data: Any) -> Features:
    table = pd.DataFrame(index=space.rows) if data is None else aligned(space, data, "data")
    roles = roles_of(table, {}, holds_variables=False)
    for name in roles.orders:
        table[name] = roles.typed(table[name]).array
    return _of_table(space, table, roles.kinds)


def aligned(space: Space, data: Any, argument: str) -> pd.DataFrame:
    """The rows of another table that go with the clustered items: by index, or else in order."""
    table = tidied(as_frame(data), {"tidy": space.options["tidy"]})[0]
    if isinstance(data, pd.DataFrame | pd.Series) and not table.index.equals(space.index):
        for keys in (space.index, space.names):
            if table.index.is_unique and keys[space.rows].isin(table.index).all():
                return table.loc[keys[space.rows]]
        if not table.index.equals(pd.RangeIndex(len(table))):
            raise ValueError(
                f"The index of {argument} does not name every clustered {space.item_noun} once. "
                "Give it the table's index, or reset_index(drop=True) to match by position."
            )
    if len(table) != len(space.index):
        raise ValueError(
            f"{argument} has {len(table):,} rows. Give one for each of the {len(space.index):,} "
            f"{space.item_noun}s."
        )
    return table.iloc[space.rows]


def _of_table(space: Space, table: pd.DataFrame, kinds: dict[Hashable, str]) -> Features:
    names = [name for name, kind in kinds.items() if kind in ("numeric", *CATEGORY_KINDS)]
    levels = {name: levels_of(table[name]) for name in names if kinds[name] != "numeric"}
    # Nothing was clustered on these cells, so an infinite one is passed over rather than refused.
    finite = table[names].replace([np.inf, -np.inf], np.nan)
    values = encode(finite, space.names[space.rows], names, levels) if names else np.empty((space.n, 0))
    involved = shaped_the_clusters(space)
    return Features(
        _index(names),
        values,
        {column: levels[name] for column, name in enumerate(names) if name in levels},
        np.array([kinds[name] in ("numeric", "ordinal") for name in names], bool),
        np.array([name in involved for name in names], bool)
        | copies_among(values, space.values, [name in levels for name in names]),
    )
