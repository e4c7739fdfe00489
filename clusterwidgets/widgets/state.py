"""The explorer's one state. Each action returns a new state or raises, so a failed one loses nothing."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.methods.borrowed import last_step
from clusterwidgets.analysis.results.family import CUT
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.frames import in_row_order
from clusterwidgets.data.keywords import checked, whole_number
from clusterwidgets.engine.branch_cuts import common_ancestor, toggled
from clusterwidgets.engine.partitioning.matching import matching_order
from clusterwidgets.payload.outline import Cut
from clusterwidgets.payload.palette import CLUSTER_COLORS, cluster_color
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import prepared
from clusterwidgets.widgets.styles import Style, Styles

Action = Callable[["State"], "State"]


def _digest(result: Tree | Partition) -> str:
    """Equal for equal clusters, or for trees with the same nodes whatever their heights and leaf order."""
    shape = np.sort(result.linkage[:, :2]) if isinstance(result, Tree) else result.members
    content = result.space.item_noun.encode() + result.space.rows.tobytes() + shape.tobytes()
    return blake2b(content, digest_size=16).hexdigest()


def _filled(colors: list[str | None]) -> tuple[str, ...]:
    unused = (color for color in CLUSTER_COLORS if color not in colors)
    return tuple(color or next(unused, cluster_color(number)) for number, color in enumerate(colors, start=1))


@dataclass(frozen=True)
class State:
    scene: Scene
    cut: Cut
    partition: Partition
    # The scene's, with the choice of a cut as it now stands.
    analysis: Analysis
    styles: Styles = field(default_factory=Styles)
    # By digest: each cut that was edited branch by branch, until a straight one is chosen; and the colours of
    # each flat partition that has been shown. Both apply again when that result returns.
    edited: Mapping[str, Cut] = field(default_factory=dict)
    shades: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    selection: list[int] = field(default_factory=list)
    hovered: int | None = None
    # How a page shows it: `js/src/model/picture.ts` describes this.
    display: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(scene: Scene) -> "State":
        """Cut as its analysis says."""
        choices, outline = scene.analysis.choices, scene.outline
        if isinstance(scene.result, Partition):
            cut = Cut(*outline.locate(scene.result.k, None))
        else:
            k = min(choices.get("k") or next(iter(scene.scores["suggested"]), 2), outline.tips)
            cut = Cut(*outline.locate(k, None), min_size=min(choices.get("min_size", 1), scene.n))
        # A height only places the line within k's gap.
        height = None if outline.kind == "flat" else choices.get("height")
        if height is not None and outline.hierarchy.k_at(height) == cut.k:
            cut = replace(cut, height=height)
        return State(scene, cut, outline.partition(cut), scene.analysis)

    @staticmethod
    def opening(data: Any, options: Mapping[str, Any]) -> "State":
        """Of an analysis; or of a table or a result, with these keywords of `explore`."""
        if hasattr(data, "get_params"):
            if not hasattr(data := last_step(getattr(data, "best_estimator_", data)), "partition_"):
                raise ValueError(
                    "Only a fitted Clusterer opens by itself. Pass cw.from_labels(df, estimator)."
                )
            data = data.partition_
        if not isinstance(data, Tree | Partition):
            attempt = data if isinstance(data, Analysis) else Analysis(data).changed(options)
            analysis, result = attempt.derived()
            return State.of(prepared(Scene(result, analysis))).cut_by(options)
        source = data.tree or data if isinstance(data, Partition) else data
        state = State.of(prepared(Scene(source)))
        if isinstance(data, Partition) and data.tree:
            nodes = tuple(data.cut.get("nodes", ()))
            cut = Cut(
                len(nodes) or data.cut["k"], data.height, nodes or None, None, data.cut.get("min_size", 1)
            )
            state = state.with_cut(cut)
        if isinstance(data, Partition):
            state = state.named(data.names)
        return state.changing(options)(state) if options else state

    def changing(self, change: Mapping[str, Any]) -> Action:
        """Do the slow part of a change of keywords now. The action that it gives is quick."""
        only_cuts = all(name in CUT and not CUT[name].is_default(value) for name, value in change.items())
        if only_cuts and self.scene.outline.kind != "flat":
            return lambda state: state.cut_by(change)
        return self.deriving(self.analysis.changed(change))

    def deriving(self, attempt: Analysis) -> Action:
        analysis, result = attempt.derived(self.scene.space)
        scene = prepared(Scene(result, analysis, self.scene))
        return lambda state: state._followed_by(scene, attempt.required)

    def _followed_by(self, scene: Scene, changed: Collection[str]) -> "State":
        cuts_anew = "k" in changed or "height" in changed
        if scene.tree:
            # The line may have moved while the tree was being built.
            moved = {name: self.analysis.choices.get(name) for name in CUT if name not in changed}
            scene.analysis = scene.analysis.changed(moved, required=False)
        state = State.of(scene)
        state = replace(state, edited={} if cuts_anew else self.edited, shades=self._all_shades())
        if scene.outline.kind == "flat":
            colors = state.shades.get(_digest(state.partition)) or self._colors_for(state.partition)
            state = replace(state, cut=replace(state.cut, colors=colors))
        elif scene.tree and state.edited and (edited := state.edited.get(_digest(scene.tree))):
            state = state.with_cut(replace(edited, min_size=state.cut.min_size), chosen=False)
        just_chosen = {name: value for name, value in scene.analysis.choices.items() if name in changed}
        state = state.styled(self.styles)
        if isinstance(scene.result, Partition) and (own := scene.result.names):
            # Labels that were given as text name their clusters, whichever rows are left in.
            kept = {number: name for number, name in own.items() if name not in state.names.values()}
            state = state.named(kept | state.names)
        state = state.cut_by(just_chosen)
        start: Any = just_chosen.get("start")
        if self.partition.labels.equals(start) and state.partition.k == self.partition.k:
            # Refined clusters are the same ones, however many rows have moved.
            state = state.named(self.names)
        return state.styled(state.styles.carried(self.partition, state.partition)).seen_like(self)

    def _all_shades(self) -> Mapping[str, tuple[str, ...]]:
        if self.scene.outline.kind != "flat":
            return self.shades
        return {**self.shades, _digest(self.partition): tuple(self._usual_colors())}

    def _colors_for(self, other: Partition) -> tuple[str, ...] | None:
        """Its numbers are its method's own, but each cluster takes the colour that its rows mostly have."""
        if not (other.k and other.space.index.equals(self.scene.space.index)):
            return None
        now = self.scene.space.on_input(self.partition.members, 0)[other.space.rows]
        colors = dict(enumerate(self._usual_colors()))
        return _filled([*map(colors.get, np.argsort(matching_order(other.members, now, other.k)).tolist())])

    def cut_by(self, keywords: Mapping[str, Any]) -> "State":
        """Those of `CUT` among these keywords must be met."""
        state, given = self, checked(CUT, {name: keywords[name] for name in CUT if name in keywords})
        if "k" in given and "height" in given:
            raise ValueError("Give either k or height, not both.")
        if "k" in given and self.scene.outline.kind != "flat":
            state = state.at_k(given["k"])
        if "height" in given:
            state = state.at_height(given["height"])
        return state.with_min_size(given["min_size"]) if "min_size" in given else state

    def with_cut(self, cut: Cut, chosen: bool = True) -> "State":
        state = self
        if cut != self.cut:
            state = replace(self, cut=cut, partition=self.scene.outline.partition(cut)).styled(self.styles)
        if not chosen:
            return state
        edited = {**self.edited, _digest(self.scene.result): cut} if cut.nodes else {}
        is_placed = cut.height != self.scene.outline.locate(cut.k, None)[1]
        made = {
            "min_size": self.analysis.choices.get("min_size", cut.min_size),
            "k": cut.k,
            "height": cut.height if is_placed else None,
        }
        return replace(state, edited=edited, analysis=self.analysis.changed(made, required=False))

    def at_k(self, k: Any, height: float | None = None) -> "State":
        """A height, if given, only places the line within k's gap."""
        if self.scene.outline.kind == "flat":
            is_met = k == self.cut.k and (k == self.analysis.choices.get("k") or not self.partition.takes_k)
            return self if is_met else self.changing({"k": whole_number("k", k)})(self)
        k, middle = self.scene.outline.locate(whole_number("k", k, most=self.scene.n), None)
        if height is None and k == self.cut.k and self.cut.nodes is None:
            return self.with_cut(self.cut)
        return self.with_cut(Cut(k, middle if height is None else height, min_size=self.cut.min_size))

    def at_height(self, height: Any) -> "State":
        return self.with_cut(Cut(*self.scene.outline.locate(None, height), min_size=self.cut.min_size))

    def with_min_size(self, size: Any) -> "State":
        self.tree("A minimum cluster size")
        size = whole_number("min_size", size, most=self.scene.n)
        state = self.with_cut(replace(self.cut, min_size=size), chosen=False)
        return replace(state, analysis=self.analysis.changed({"min_size": size}, required=False))

    def tree(self, job: str) -> Tree:
        if self.scene.tree is None:
            raise ValueError(f"{job} needs a hierarchical tree. Choose a linkage as the method first.")
        return self.scene.tree

    def toggle(self, node: int) -> "State":
        """Undo one merge of the tree, or restore it."""
        tree, outline = self.tree("Editing branches"), self.scene.outline
        if node not in outline.nodes[outline.tips :]:
            raise ValueError("That cluster has no branches to split it by.")
        whole = replace(self.cut, min_size=1)
        before = outline.cluster_nodes(whole).tolist()
        shown = dict(zip(self.cluster_nodes, self._usual_colors(), strict=True))
        after = toggled(tree.hierarchy, before, node)
        colors = _filled([None if old is None else shown.get(before[old]) for _, old in after])
        return self.with_cut(
            Cut(len(after), None, tuple(each for each, _ in after), colors, self.cut.min_size)
        )

    def split(self, number: int) -> "State":
        return self.toggle(self._node(number))

    def merge(self, numbers: tuple[int, ...]) -> "State":
        nodes = sorted({self._node(number) for number in numbers})
        if len(nodes) < 2:
            raise ValueError("Give at least two clusters to merge.")
        merged = self.toggle(common_ancestor(self.tree("Merging clusters").hierarchy, nodes))
        if merged.partition.k != self.partition.k - len(nodes) + 1:
            raise ValueError(
                f"Clusters {numbers} are not one branch of the tree: other clusters lie under it too."
            )
        return merged

    @property
    def cluster_nodes(self) -> list[int]:
        return self.scene.outline.cluster_nodes(self.cut).tolist()

    def _node(self, number: Any) -> int:
        return self.cluster_nodes[whole_number("The cluster's number", number, most=self.partition.k) - 1]

    def _usual_colors(self) -> list[str]:
        if self.cut.nodes is None or self.cut.colors is None:
            return list(self.cut.colors or map(cluster_color, range(1, self.partition.k + 1)))
        return list(
            map(dict(zip(self.cut.nodes, self.cut.colors, strict=True)).__getitem__, self.cluster_nodes)
        )

    @cached_property
    def styles_by_number(self) -> dict[int, Style]:
        return self.styles.by_number(self.partition)

    @property
    def colors(self) -> dict[int, str]:
        chosen = {number: style.color for number, style in self.styles_by_number.items() if style.color}
        return {**dict(enumerate(self._usual_colors(), start=1)), **chosen}

    @property
    def names(self) -> dict[int, str]:
        return {number: style.name for number, style in self.styles_by_number.items() if style.name}

    def styled(self, styles: Styles) -> "State":
        """The partition carries the names of its clusters, so that whatever it gives shows them."""
        names = {number: style.name for number, style in styles.by_number(self.partition).items()}
        return replace(self, styles=styles, partition=self.partition.with_names(names))

    def named(self, names: Any) -> "State":
        return self.styled(self.styles.named(self.partition, names))

    def colored(self, colors: Any) -> "State":
        return replace(self, styles=self.styles.colored(self.partition, colors, self._usual_colors()))

    def select(self, rows: Any) -> "State":
        return replace(self, selection=self.positions("selection", [] if rows is None else rows))

    def hover(self, row: int | None) -> "State":
        return replace(self, hovered=None if row is None else self.positions("hovered", [row])[0])

    def positions(self, name: str, rows: Any) -> list[int]:
        n = len(self.scene.space.index)
        if isinstance(rows, pd.Series) and pd.api.types.is_bool_dtype(rows):
            rows = in_row_order(rows, self.scene.space.index, name).to_numpy(bool, na_value=False)
        positions = np.asarray(list(rows) if isinstance(rows, set) else rows)
        if positions.dtype == bool and positions.shape == (n,):
            return np.flatnonzero(positions).tolist()
        if positions.size and (
            positions.dtype.kind not in "iu" or positions.min() < 0 or positions.max() >= n
        ):
            raise ValueError(
                f"{name} takes row positions from 0 to {n - 1}, or a mask of {n} booleans. "
                "For row names, use df.index.get_indexer(names)."
            )
        return np.unique(positions).tolist()

    def seen_like(self, other: "State") -> "State":
        """With the other's selection and picture, as far as they fit."""
        same_items = self.scene.space.index.equals(other.scene.space.index)
        display = other.display if self.scene is other.scene else {**other.display, "zoom": None}
        return replace(self, selection=other.selection if same_items else [], hovered=None, display=display)
