"""`ClusterExplorer`, and `explore`, which makes one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd
import traitlets

from clusterwidgets.analysis.methods.registry import KEYWORDS, AnyOptions
from clusterwidgets.analysis.results.scoring import Scoring
from clusterwidgets.data.keywords import spelled_out
from clusterwidgets.data.messages import require_different_titles
from clusterwidgets.widgets.files import Exportable
from clusterwidgets.widgets.hub import Hub
from clusterwidgets.widgets.lifetime import script
from clusterwidgets.widgets.linking import link_selection
from clusterwidgets.widgets.messages import only_rows, refinement
from clusterwidgets.widgets.state import State
from clusterwidgets.widgets.view_choices import OF_EXPLORER, encoded, in_display, with_choices


class StateTrait(traitlets.TraitType):
    """An observable attribute that stores nothing: it reads the state, and setting it is an action."""

    def __init__(
        self, read: Callable[[State], Any], act: Callable[[State, Any], State] | None = None
    ) -> None:
        super().__init__(read_only=act is None)
        self.read = read
        self.act = act

    def get(self, obj: Any, cls: Any = None) -> Any:
        value = self.read(obj._state)
        return list(value) if isinstance(value, list) else value

    def set(self, obj: Any, value: Any) -> None:
        act = self.act
        assert act is not None
        obj._hub.act(lambda state: act(state, value))


def _choice(name: str) -> StateTrait:
    def choose(state: State, value: Any) -> State:
        chosen = encoded("explorer", {name: value}, state.scene)
        return replace(state, display=with_choices(state.display, chosen))

    return StateTrait(lambda state: OF_EXPLORER[name].read(in_display(state.display)), choose)


class ClusterExplorer(Exportable):
    """A clustering with a cut to drag, and linked views that follow it. Make one with `explore`.

    Every attribute below can be observed, and all but the last two can be set.

    Attributes:
        k, height: The cut. Set either, and the other follows. `height` is None without a straight cut.
        min_size: Clusters of a tree with fewer rows than this are set aside as noise, labelled 0.
        names, colors: By cluster number. Each stays with the rows that it was given to.
        selection: The positions of the selected rows. Set a list, an array or a boolean mask.
        hovered: The position of the row under the pointer, or None.
        x, y, color_by: The biplot's axes and the rows' colours, as in `Biplot`.
        strips, height_scale, horizontal, boxes: How the tree is drawn, as in `Dendrogram`.
        partition, tree: What is on screen. `tree` is None for methods that build none.
    """

    k = StateTrait(lambda state: state.cut.k, State.at_k)
    height = StateTrait(lambda state: state.cut.height, State.at_height)
    min_size = StateTrait(lambda state: state.cut.min_size, State.with_min_size)
    names = StateTrait(lambda state: state.names, State.named)
    colors = StateTrait(lambda state: state.colors, State.colored)
    selection = StateTrait(lambda state: state.selection, State.select)
    hovered = StateTrait(lambda state: state.hovered, State.hover)
    x, y, color_by = map(_choice, ("x", "y", "color_by"))
    strips, height_scale, horizontal, boxes = map(_choice, ("strips", "height_scale", "horizontal", "boxes"))
    partition = StateTrait(lambda state: state.partition)
    tree = StateTrait(lambda state: state.scene.tree)

    _bundle = traitlets.Unicode().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)
    _scores = traitlets.Dict().tag(sync=True)
    _cut = traitlets.Dict().tag(sync=True)
    _selection = traitlets.Dict().tag(sync=True)
    _hover = traitlets.Dict().tag(sync=True)
    _display = traitlets.Dict().tag(sync=True)
    _edits_seen = traitlets.Int().tag(sync=True)
    _progress = traitlets.Any(None, allow_none=True).tag(sync=True)
    _status = traitlets.Dict().tag(sync=True)

    def __init__(self, state: State) -> None:
        self._hub = Hub(state, self, self._announce)
        super().__init__(_bundle=script("explorer"), **self._hub.first_traits())
        self.on_msg(type(self)._receive)
        self._hub.complete_scores(only_if_affordable=True)

    def _receive(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._hub.receive(content, buffers)

    def send_state(self, key: Any = None) -> None:
        if key is None:
            super().send_state()
        else:
            self._hub.pacer.add([key] if isinstance(key, str) else key)

    def _announce(self, old: State, new: State) -> None:
        for name, trait in self.traits().items():
            if isinstance(trait, StateTrait) and (
                name in self._trait_notifiers or traitlets.All in self._trait_notifiers
            ):
                before, after = trait.read(old), trait.read(new)
                # An observer may itself have changed the state, and has then announced the newer value.
                if before != after == trait.read(self._state):
                    self.notify_change(
                        traitlets.Bunch(name=name, old=before, new=after, owner=self, type="change")
                    )

    @property
    def labels(self) -> pd.Series:
        """The cluster of each row as the screen shows it, on the table's index."""
        return self._state.partition.labels

    @property
    def named_labels(self) -> pd.Series:
        """`labels` with each cluster's name, or its number as text where it has none."""
        labels, names = self.labels, self.names
        titles = [names.get(number, str(number)) for number in labels.cat.categories]
        require_different_titles(titles, names.values())
        return labels.cat.rename_categories(titles)

    def predict(self, new_rows: Any) -> pd.Series:
        """The cluster of each new row, among those on screen: `partition.predict`.

        Parameters:
            new_rows: A table with the variables, one row, or a Dask DataFrame.

        Returns:
            Labels on the new rows' index.

        Examples:
            >>> import clusterwidgets as cw
            >>> df = cw.datasets.usarrests()
            >>> cw.explore(df, k=2).predict(df.loc[["Florida", "Iowa"]]).tolist()
            [2, 1]
        """
        return self._state.partition.predict(new_rows)

    def score(self, new_rows: Any) -> Scoring:
        """`predict` with reasons, flags and a comparison with the clustered rows: `partition.score`.

        Parameters:
            new_rows: A table with the variables.

        Returns:
            The `table` of rows, and the `shares` and `profiles` before and now.

        Examples:
            >>> import clusterwidgets as cw
            >>> df = cw.datasets.usarrests()
            >>> cw.explore(df, k=2).score(df.head(2).assign(Murder=[9, 90])).table["cluster_far"].tolist()
            [False, True]
        """
        return self._state.partition.score(new_rows)

    @spelled_out(KEYWORDS)
    def configure(self, **change: Unpack[AnyOptions]) -> None:
        """Change keywords of `explore`, as the menus do. On an error nothing changes.

        These must apply. One that was chosen earlier and no longer does waits, and applies again when it can.

        Parameters:
            **options: Each one's default takes an earlier choice back.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=3)
            >>> ex.configure(method="kmeans", ignore=["UrbanPop"])
            >>> ex.k, ex.partition.variables
            (3, ['Murder', 'Assault', 'Rape'])
        """
        self._hub.jobs.cancel("configure", "scores")
        self._hub.act(self._state.changing(change))

    def split(self, cluster: int) -> None:
        """Split one cluster into its two branches, and leave the others as they are.

        Parameters:
            cluster: Its number.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> ex.split(1)
            >>> ex.k
            5
        """
        self._hub.act(lambda state: state.split(cluster))

    def merge(self, *clusters: int) -> None:
        """Join clusters that make up one branch of the tree.

        Parameters:
            *clusters: Their numbers.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> ex.merge(1, 3)
            >>> ex.k
            3
        """
        self._hub.act(lambda state: state.merge(clusters))

    def recluster(self, rows: Any = None, *, cluster: int | None = None) -> None:
        """Cluster only some of the rows.

        The variables are standardised anew, and the other rows get a missing label. `undo` goes back.

        Parameters:
            rows: Positions, or a mask. Default: the selection.
            cluster: Or one cluster's number.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> ex.recluster(cluster=1)
            >>> ex.tree.n
            19
        """
        self.configure(**only_rows(self._state, rows, cluster))

    def refine(self) -> None:
        """Run k-means from the clusters on screen.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> ex.refine()
            >>> ex.partition.converged
            True
        """
        self.configure(**refinement(self._state))

    def link_selection(self, other: Any) -> Callable[[], None]:
        """Share the selection, both ways, with a jupyter-scatter `Scatter` of the same rows.

        Parameters:
            other: A `Scatter`, another explorer, or any widget whose `selection` holds row positions.

        Returns:
            The function that ends the link.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> unlink = ex.link_selection(cw.explore(ex.tree))
        """
        return link_selection(self, other)

    def make_exact(self) -> None:
        """Replace a large tree's estimated silhouettes by exact ones, in the background."""
        self._hub.complete_scores()

    def wait(self) -> None:
        """Block until all background work has ended."""
        self._hub.jobs.wait()

    def undo(self) -> None:
        """Take back the last change of the cut, the names, the colours or the settings."""
        self._hub.undo()

    def redo(self) -> None:
        """Make the change that `undo` took back."""
        self._hub.redo()

    def close(self) -> None:
        """Remove the explorer from every page, and free its table."""
        if hasattr(self, "_hub"):
            self._hub.close()
        super().close()

    def __repr__(self) -> str:
        return repr(self._state.partition)


@spelled_out(KEYWORDS)
def explore(data: Any, **options: Unpack[AnyOptions]) -> ClusterExplorer:
    """Open the explorer on a table, a `Tree`, a `Partition` or a fitted `Clusterer`.

    By default a tree opens where its clusters stand best apart. `method="auto"` chooses the linkage too.

    Parameters:
        data: What to explore. A table is never changed.
        **options: The method, where to cut, the method's own keywords, and those of the table.

    Returns:
        The widget. Its `labels` are those on screen.

    Examples:
        >>> import clusterwidgets as cw
        >>> ex = cw.explore(cw.datasets.iris(), k=3)
        >>> ex.labels.value_counts().tolist()
        [71, 49, 30]
    """
    return ClusterExplorer(State.opening(data, options))
