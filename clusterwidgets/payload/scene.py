"""Everything the browser needs to draw one result, and to cut it without asking again.

The browser holds rows in leaf order; a row's place in that order is its slot. Past `ALL_ROWS` it holds
only the top of the tree and a sample of rows.
"""

import itertools
from collections.abc import Callable, Hashable
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.choices import same
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.reduction.pca import components_of
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.replay import can_replay
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.listing import in_listing_order
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.multivariate.components import Components
from clusterwidgets.engine.multivariate.embedding import umap_is_installed
from clusterwidgets.engine.validity.squares import explained_shares
from clusterwidgets.payload.columns import COLORS_APART, annotation_column, numeric_column, title
from clusterwidgets.payload.header import describe_header
from clusterwidgets.payload.outline import FlatOutline, Outline, SubclusterOutline, TreeOutline
from clusterwidgets.payload.packing import Packed, pack
from clusterwidgets.payload.palette import CLUSTER_COLORS
from clusterwidgets.payload.places import places_in
from clusterwidgets.payload.series import series_in

ALL_ROWS = 120_000
SAMPLED_ROWS = 50_000
MOST_VARIABLES = 64
MOST_ANNOTATIONS = 12
VARIABLE_CELLS = 3_000_000
# Components past this many cells are sent when an axis asks for them.
COMPONENT_CELLS = 300_000
TILE_SIDE = 1024

Answer = TypeVar("Answer", bound=Callable[..., Any])

_generations = itertools.count(1)


class Scene:
    def __init__(
        self, result: Tree | Partition, analysis: Analysis | None = None, earlier: "Scene | None" = None
    ) -> None:
        """`analysis` is what gave the result. What still holds of an `earlier` scene is taken over."""
        self.result = result
        self.analysis = analysis or Analysis.of(result)
        self.tree = result if isinstance(result, Tree) else None
        self.space = result.space
        self.n = self.space.n
        self.generation = next(_generations)
        # What to call the variables that are not to go by their names.
        self.titles: dict[Hashable, str] = {}
        # Silhouette and WSS by k; see `scores.py`.
        self.scores: dict[str, Any] = {}
        # The answers that are `remembered`, and those of them that k has no part in.
        self.cache: dict[Callable, dict] = {}
        self.cache_for_any_k: dict[Callable, dict] = {}
        if earlier and earlier.space is self.space:
            self.components = earlier.components
            # A change of k alone gives a flat partition a new scene.
            if not self.tree and same(self._apart_from_k(), earlier._apart_from_k()):
                self.scores, self.cache_for_any_k = earlier.scores, earlier.cache_for_any_k
        self.shown = self.n if self.n <= ALL_ROWS else SAMPLED_ROWS
        self.outline = self._outline_of(result)
        self._shuffled = np.random.default_rng(0).choice(self.n, self.shown, replace=False)
        # For each slot, its position in leaf order and its clustered row.
        self.positions = self.sample(self.shown)
        self.items = self.outline.leaf_order[self.positions]

    def _outline_of(self, result: Tree | Partition) -> Outline:
        if isinstance(result, Tree):
            return TreeOutline(result, self.shown)
        # Within a cluster, rows follow the first component, so that neighbours are alike.
        along = self.components.scores[:, :1].sum(axis=1)
        return (SubclusterOutline if hasattr(result, "subclusters") else FlatOutline)(result, along)

    def _apart_from_k(self) -> dict[str, Any]:
        return {"chosen": self.analysis.choices.without("k"), "applied": self.result.options | {"k": None}}

    @cached_property
    def packed(self) -> Packed:
        return pack(self.describe())

    def sample(self, size: int) -> Ints:
        """Sorted positions in leaf order. Each sample contains the smaller ones."""
        return np.sort(self._shuffled[:size])

    def describe(self) -> dict[str, Any]:
        sampled = self.shown < self.n
        ids = self.space.rows[self.items]
        counts_rows = self.space.names.equals(pd.RangeIndex(len(self.space.names)))
        return {
            "generation": self.generation,
            "n": self.n,
            "noun": self.space.item_noun,
            "header": describe_header(self.result, self.analysis, self.shown),
            "palette": CLUSTER_COLORS,
            "kind": self.outline.kind,
            "tree": self.outline.describe(),
            "ids": ids,
            "positions": self.positions if sampled else None,
            "names": None if counts_rows else list(map(str, self.space.names[ids].tolist())),
            "variables": [*map(self.variable, self.shown_variables)],
            "variableCount": len(self.space.variables),
            "components": self._describe_components(),
            "annotations": self._describe_annotations(),
            "series": self._series and self._series[1],
            "hasTexts": self.space.texts is not None,
            "hasPlaces": bool(places_in(self.space)),
            "hasSteps": bool(self.tree and can_replay(self.tree)),
            "distanceLabel": f"{self.space.measure.label} distance" if self.space.measure else "Distance",
            "tile": self.tile(0, self.n),
        }

    @cached_property
    def components(self) -> Components:
        most = MOST_VARIABLES if len(self.space.variables) <= MOST_VARIABLES else 10
        return components_of(self.space, most, 10)

    @cached_property
    def _variables_by_importance(self) -> Ints:
        result = self.result
        part = result.cut(min(10, max(self.n // 4, 2))) if isinstance(result, Tree) else result
        return np.argsort(-explained_shares(self.space.values, part.members, part.k), kind="stable")

    def telling_variables(self, most: int) -> Ints:
        """All variables; of too many, those on which the first ten clusters differ most."""
        count, most = len(self.space.variables), min(most, VARIABLE_CELLS // self.shown)
        return np.arange(count) if count <= most else self._variables_by_importance[:most]

    @cached_property
    def _series(self) -> tuple[Ints, dict[str, Any]] | None:
        return series_in(self.space, VARIABLE_CELLS // self.shown)

    @property
    def is_series(self) -> bool:
        return self._series is not None

    @property
    def shown_variables(self) -> Ints:
        return self._series[0] if self._series else self.telling_variables(MOST_VARIABLES)

    @cached_property
    def schedule(self) -> pd.DataFrame:
        if self.tree is None:
            raise ValueError("Only a hierarchical tree has an agglomeration schedule.")
        return self.tree.schedule()

    def variable(self, index: int) -> dict[str, Any]:
        space = self.space
        name, values = space.variables[index], space.values[self.items, index]
        levels = space.levels.get(name)
        is_nominal = levels is not None and space.kinds.get(name) != "ordinal"
        # The codes of two levels stay, since means are taken of them.
        if levels and is_nominal and len(levels) > 2:
            values, levels = in_listing_order(values, levels)
        return {**numeric_column(self.titles.get(name) or title(name), values, levels), "nominal": is_nominal}

    def _describe_components(self) -> dict[str, Any]:
        found = self.components
        count = len(found.variances)
        arrows = None
        if found.loadings is not None and len(found.loadings) == len(self.space.variables):
            arrows = (found.loadings[self.shown_variables] * np.sqrt(found.variances)).ravel()
        return {
            "prefix": self._component_prefix,
            "umap": umap_is_installed(),
            "shares": found.variances / (found.total_variance or 1),
            "columns": [self.component(i) for i in range(min(count, max(COMPONENT_CELLS // self.shown, 2)))],
            "arrows": arrows,
        }

    @property
    def _component_prefix(self) -> str:
        return "PCo" if self.components.loadings is None else "PC"

    def component(self, index: int) -> dict[str, Any]:
        return numeric_column(
            f"{self._component_prefix}{index + 1}", self.components.scores[self.items, index]
        )

    def _describe_annotations(self) -> list[dict[str, Any]]:
        table = self.space.annotations
        kinds, names = self.space.kinds, self.space.describing_columns
        names.sort(key=lambda name: (kinds[name] != "nominal", kinds[name] == "identifier"))
        varied = itertools.islice((name for name in names if table[name].nunique() > 1), MOST_ANNOTATIONS)
        return [
            annotation_column(table[name], self.items, COLORS_APART * place)
            for place, name in enumerate(varied)
        ]

    def spaced_slots(self, start: int, end: int, side: int) -> Ints:
        """The leaves start..end: all of them if they fit in `side`, else evenly spaced ones."""
        side = min(side, end - start)
        centres = start + ((np.arange(side) + 0.5) * (end - start) / side).astype(np.intp)
        return np.minimum(np.searchsorted(self.positions, centres), self.shown - 1)

    def tile(self, start: int, end: int, side: int = TILE_SIDE) -> dict[str, Any]:
        slots = self.spaced_slots(start, end, min(side, TILE_SIDE))
        block = self.space.distances.block(self.items[slots], self.items[slots])
        above_diagonal = block[~np.tri(len(slots), dtype=bool)]
        unit = float(above_diagonal.max(initial=0)) or 1.0
        values = (above_diagonal / unit).astype(np.float32)
        return {"start": start, "end": end, "slots": slots, "unit": unit, "values": values}


def remembered(most: int = 16, any_k: bool = False) -> Callable[[Answer], Answer]:
    """Keep the latest answers of a function of a scene, by all that it is given, so that none is stale."""

    def remember(answer: Answer) -> Answer:
        @wraps(answer)
        def recalled(scene: Scene, *given: Any, **named: Any) -> Any:
            kept = (scene.cache_for_any_k if any_k else scene.cache).setdefault(answer, {})
            key = (*map(_identity, given), *sorted(named.items()))
            if (found := kept.get(key)) is None:
                found = kept[key] = answer(scene, *given, **named)
                for oldest in list(kept)[:-most]:
                    kept.pop(oldest, None)
            return found

        return cast(Answer, recalled)

    return remember


def _identity(value: Any) -> Hashable:
    """Within one scene, the same cut gives the same clusters."""
    return (value.k, repr(value.cut)) if isinstance(value, Partition) else value
