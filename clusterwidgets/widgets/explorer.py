"""`ClusterExplorer`, and `explore`, which makes one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
import traitlets

from clusterwidgets.analysis.methods.registry import KEYWORDS, AnyOptions
from clusterwidgets.analysis.results.scoring import Scoring
from clusterwidgets.data.keywords import spelled_out
from clusterwidgets.data.messages import require_different_titles
from clusterwidgets.data.writing import FilePath, format_of, write_bytes
from clusterwidgets.export.figures import Figure
from clusterwidgets.export.report.files import REPORT_FORMATS, REPORT_TITLE
from clusterwidgets.export.table import labelled_table, save_table
from clusterwidgets.widgets.exporting import PAGE_TITLE
from clusterwidgets.widgets.figures import figure_of, save_figure
from clusterwidgets.widgets.hub import Hub
from clusterwidgets.widgets.lifetime import Transient, script
from clusterwidgets.widgets.linking import link_selection
from clusterwidgets.widgets.messages import only_rows, refinement
from clusterwidgets.widgets.saved_state import save_state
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


class ClusterExplorer(Transient):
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

    @property
    def _state(self) -> State:
        return self._hub.state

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

    def table(self, *, statistics: bool | None = None) -> pd.DataFrame:
        """The input table with `cluster`, any `cluster_name`, `cluster_silhouette` and `cluster_distance`.

        Parameters:
            statistics: Whether to add the last two, which are slow for large tables. By default, up to
                20,000 rows.

        Returns:
            A copy.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.explore(cw.datasets.usarrests()).table().columns[-3:].tolist()
            ['cluster', 'cluster_silhouette', 'cluster_distance']
        """
        state = self._state
        return labelled_table(state.partition, state.names, statistics=statistics)

    def save_table(self, path: FilePath, *, statistics: bool | None = None) -> Path:
        """Write `table()` to a .csv, .xlsx or .sav file.

        A workbook also gets sheets of sizes, profiles, tests, cross-tables and the method.

        Parameters:
            path: Its ending gives the format.
            statistics: As in `table`.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> path = cw.explore(cw.datasets.usarrests()).save_table("clusters.xlsx")
        """
        state = self._state
        return save_table(state.partition, path, state.names, statistics=statistics, colors=state.colors)

    def save_figure(
        self,
        path: FilePath,
        view: Any = "explorer",
        *,
        width: float | None = None,
        height: float | None = None,
        dpi: float | None = None,
        caption: bool = True,
        **choices: Any,
    ) -> Path:
        """Write the first screen, or any view, as a figure for a page. It needs the extra `figures`.

        Parameters:
            path: A .svg, .png or .pdf file.
            view: A name such as "dendrogram", "biplot" or "clustermap"; or a view's class or widget.
            width, height: In pixels, of which 96 make an inch. By default, what it takes to name everything.
            dpi: For a PNG. By default 300, or down to 192 for a figure that is wider than a page.
            caption: Whether a line on the method stands under it.
            **choices: The view's keywords, such as `title`. The others are as on screen.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> path = ex.save_figure("tree.pdf", view="dendrogram", horizontal=True)
        """
        return save_figure(path, self._state, dpi, view, width, height, caption, **choices)

    def _picture(self) -> Callable[[], Figure]:
        return partial(figure_of, self._state, width=1080)

    def save_newick(self, path: FilePath) -> Path:
        """Write the tree in Newick's format.

        Parameters:
            path: Any name.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> path = cw.explore(cw.datasets.usarrests()).save_newick("tree.nwk")
        """
        return write_bytes(path, self._hub.snapshot().newick)

    def code(self, data: str = "df") -> str:
        """Python code that gives `labels` again.

        Parameters:
            data: What the table is called.

        Returns:
            The source.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.explore(cw.datasets.usarrests(), k=4).code().splitlines()[3]
            'part = tree.cut(k=4)'
        """
        return self._hub.snapshot().code(data)

    def save_html(
        self, path: FilePath, *, title: str = PAGE_TITLE, annotations: Iterable[Any] | None = None
    ) -> Path:
        """Write one offline page, in which the cut still drags and the views stay linked.

        It holds the clustered rows' names and variables, and the annotations that are on show.

        Parameters:
            path, title: The .html file, and its heading.
            annotations: The annotations to show, in place of those on screen; [] for none.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> path = cw.explore(cw.datasets.usarrests()).save_html("clusters.html")
        """
        format_of(path, ("html", "htm"))
        return write_bytes(path, lambda: self._hub.snapshot().page(title, annotations))

    def report(
        self,
        path: FilePath,
        *,
        title: str = REPORT_TITLE,
        annotations: Iterable[Any] | None = None,
        code: bool = False,
    ) -> Path:
        """Write a report to hand in: the data, method, choice of k, profiles, figures and stability.

        Parameters:
            path, title: The .html or .docx file, and its heading. Word needs the extra `figures`.
            annotations: The other columns to profile and show; [] for none. By default, those that separate
                the clusters are profiled, and those on screen are shown.
            code: Whether to end with the Python that gives these clusters.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> path = cw.explore(cw.datasets.usarrests()).report("report.html")
        """
        format = format_of(path, REPORT_FORMATS)
        return write_bytes(path, lambda: self._hub.snapshot().report(format, title, annotations, code))

    def save(self, path: FilePath, *, annotations: bool = True) -> Path:
        """Write the analysis for `cw.load` to open: its rows, cut, names, colours, selection and picture.

        Parameters:
            path: Any name; .cw is usual.
            annotations: False leaves out the columns that the clusters do not depend on.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.load(cw.explore(cw.datasets.usarrests(), k=4).save("analysis.cw")).k
            4
        """
        save_state(path, self._hub.snapshot().state, annotations)
        return Path(path).expanduser()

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
