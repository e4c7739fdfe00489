"""Each of the explorer's views as a widget of its own, linked to it in the browser."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets

from clusterwidgets.data.writing import FilePath
from clusterwidgets.export.figures import Figure
from clusterwidgets.widgets.explorer import ClusterExplorer
from clusterwidgets.widgets.figures import figure_of, saved_place
from clusterwidgets.widgets.lifetime import Transient
from clusterwidgets.widgets.view_choices import choices_of, encoded

_OF_ANY_WIDGET = ("layout", "tooltip", "tabbable")


class ChoiceTrait(traitlets.TraitType):
    """An observable attribute that stores nothing: it reads and writes the view's `_chosen`."""

    name: str

    def get(self, obj: Any, cls: Any = None) -> Any:
        return choices_of(obj.name)[self.name].read(obj._chosen)

    def set(self, obj: Any, value: Any) -> None:
        changed = obj._chosen | encoded(obj.name, {self.name: value}, obj.explorer._state.scene)
        if choices_of(obj.name)[self.name].read(changed) != self.get(obj):
            obj._chosen = changed


class View(Transient):
    """A view of an explorer, which need not itself be displayed. `layout.height` sets its height.

    Its choices are keywords, and traits that follow its menus. None stands for the default.
    """

    name: ClassVar[str]

    explorer = anywidget.WidgetTrait().tag(sync=True)
    _name = traitlets.Unicode().tag(sync=True)
    _chosen = traitlets.Dict().tag(sync=True)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "name" not in vars(cls):
            return
        choices = choices_of(cls.name)
        for name in choices:
            setattr(cls, name, trait := ChoiceTrait(allow_none=True))
            trait.class_init(cls, name)
        lines = "".join(f"\n    {name}: {choice.help}" for name, choice in choices.items())
        cls.__doc__ = f"{inspect.cleandoc(cls.__doc__ or '')}\n\nAttributes:{lines}"

    def __init__(self, explorer: ClusterExplorer, **choices: Any) -> None:
        state = require_explorer(explorer)._state
        options = {name: choices.pop(name) for name in _OF_ANY_WIDGET if name in choices}
        saved = state.display.get("views", {}).get(saved_place(self.name), {})
        chosen = saved | encoded(self.name, choices, state.scene)
        super().__init__(explorer=explorer, _name=self.name, _chosen=chosen, **options)

    @traitlets.observe("_chosen")
    def _announce(self, change: Any) -> None:
        self.explorer._hub.single_views[saved_place(self.name)] = change.new
        for name, choice in choices_of(self.name).items():
            old, new = (
                choice.read(each if isinstance(each, dict) else {}) for each in (change.old, change.new)
            )
            if old != new:
                self.notify_change(traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change"))

    def save_figure(self, path: FilePath, **options: Any) -> Path:
        """Write this view, with its choices, as a figure.

        Parameters:
            path, **options: As for the explorer's `save_figure`.

        Returns:
            The file that was written.

        Examples:
            >>> import clusterwidgets as cw
            >>> ex = cw.explore(cw.datasets.usarrests(), k=4)
            >>> path = cw.Biplot(ex, x="Murder", y="Rape").save_figure("biplot.svg")
        """
        return self.explorer.save_figure(path, self, **options)

    def _picture(self) -> Callable[[], Figure] | None:
        return None if self.name == "controls" else partial(figure_of, self.explorer._state, self)

    def __repr__(self) -> str:
        return repr(self.explorer)


def require_explorer(explorer: object) -> ClusterExplorer:
    if not isinstance(explorer, ClusterExplorer):
        raise ValueError(f"A view needs an explorer, not a {type(explorer).__name__}. Pass cw.explore(...).")
    return explorer


class Controls(View):
    """The explorer's menus and read-outs."""

    name = "controls"


class Dendrogram(View):
    """The tree with its cut line, strips and rail."""

    name = "dendrogram"


class DistanceHeatmap(View):
    """Distances between rows in leaf order, with the clusters outlined."""

    name = "heatmap"


class ParallelCoordinates(View):
    """Rows and cluster means across the variables, in original units. A sequence of columns gives curves."""

    name = "parallel"


class Biplot(View):
    """Rows on two principal components or variables, with loading arrows."""

    name = "biplot"


class SilhouettePlot(View):
    """Each row's silhouette width, by cluster."""

    name = "silhouette"


class Schedule(View):
    """The agglomeration schedule, which follows the cut."""

    name = "schedule"


class FusionPlot(View):
    """The heights of the last merges, and the jump that each cut spans."""

    name = "fusion"


class IciclePlot(View):
    """Cluster membership for a range of k."""

    name = "icicle"


class DataHeatmap(View):
    """The clustermap: rows by variables, with a tree, strips and gaps between clusters on each side."""

    name = "matrix"


class RowTable(View):
    """The table's own rows and columns, with each row's cluster and silhouette, to sort and search."""

    name = "rows"


class GeoMap(View):
    """The rows at their latitude and longitude, or as a GeoDataFrame's shapes."""

    name = "map"


class StepByStep(View):
    """A small tree merge by merge: the matrix, the pair that joins, and the update with its numbers."""

    name = "steps"


class Findings(View):
    """What the checks found, with buttons that leave rows and variables out."""

    name = "findings"


class Distributions(View):
    """A box plot and a summary of each variable."""

    name = "distributions"


class Correlogram(View):
    """Correlations in cluster order with their significance, KMO, VIF and Bartlett's test."""

    name = "correlations"


class ScreePlot(View):
    """Eigenvalues with four rules for how many to keep, beside the loadings."""

    name = "components"


class ClusterDescriptions(View):
    """Each cluster in one line of words."""

    name = "descriptions"


class ProfileHeatmap(View):
    """Cluster means, coloured by their standardised differences from the overall mean."""

    name = "differences"


class ProfileTable(View):
    """Means, medians, spread or category shares by cluster, in original units."""

    name = "statistics"


class BoxPlots(View):
    """Each variable's box plots by cluster."""

    name = "cluster-boxes"


class StarPlots(View):
    """A star for each cluster's means."""

    name = "cluster-stars"


class RowStars(View):
    """A star for each row, or for each selected row."""

    name = "row-stars"


class Members(View):
    """Each cluster's most typical and most doubtful members."""

    name = "members"


class ImportancePlot(View):
    """How well each variable tells the clusters apart, overall or for one cluster."""

    name = "importance"


class AnovaTable(View):
    """The descriptive analysis of variance."""

    name = "anova"


class CrosstabView(View):
    """Clusters against an annotation, with chi-square and a correspondence map."""

    name = "crosstab"


class DiscriminantView(View):
    """Discriminant analysis with its cross-validated confusion table."""

    name = "discriminant"


class MethodOutput(View):
    """The tables of a method other than a hierarchy: its history, centres, criteria and tests."""

    name = "outputs"


class VoteChart(View):
    """The indices' vote on the number of clusters, and each index's curve. A click sets the cut."""

    name = "vote"


class LinkageGallery(View):
    """Small trees of the linkages, ranked by cophenetic correlation. A click switches to one."""

    name = "linkages"


class StabilityPlot(View):
    """How well clusters and branches survive a disturbance of the table, and the rows that waver."""

    name = "stability"
