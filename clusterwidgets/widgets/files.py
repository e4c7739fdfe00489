"""The explorer's methods that give a table, code or a file."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwidgets.data.writing import FilePath, format_of, write_bytes
from clusterwidgets.export.figures import Figure
from clusterwidgets.export.report.files import REPORT_FORMATS, REPORT_TITLE
from clusterwidgets.export.table import labelled_table, save_table
from clusterwidgets.widgets.exporting import PAGE_TITLE
from clusterwidgets.widgets.figures import figure_of, save_figure
from clusterwidgets.widgets.hub import Hub
from clusterwidgets.widgets.lifetime import Transient
from clusterwidgets.widgets.saved_state import save_state
from clusterwidgets.widgets.state import State


class Exportable(Transient):
    _hub: Hub

    @property
    def _state(self) -> State:
        return self._hub.state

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
