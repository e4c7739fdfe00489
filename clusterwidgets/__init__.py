"""Cluster analysis that you can see and touch in Jupyter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterwidgets.analysis.checking import Check, check
from clusterwidgets.analysis.checking.skew import suggest_transforms
from clusterwidgets.analysis.choosing.best_k import best_k
from clusterwidgets.analysis.choosing.elbow import elbow
from clusterwidgets.analysis.comparing.compare import compare
from clusterwidgets.analysis.inputs.distances import distances, proximities
from clusterwidgets.analysis.methods import registry as _registry  # noqa: F401  (it lets results find their methods)
from clusterwidgets.analysis.methods.blocks import block_clustering
from clusterwidgets.analysis.methods.density.fitting import density
from clusterwidgets.analysis.methods.given import from_labels
from clusterwidgets.analysis.methods.hierarchical import hierarchical
from clusterwidgets.analysis.methods.imported import from_linkage
from clusterwidgets.analysis.methods.kmeans.fitting import kmeans
from clusterwidgets.analysis.methods.kmedoids import kmedoids
from clusterwidgets.analysis.methods.mixture import mixture
from clusterwidgets.analysis.methods.q_factors import q_factors
from clusterwidgets.analysis.methods.twostep.fitting import twostep
from clusterwidgets.analysis.reduction.embedding import umap
from clusterwidgets.analysis.reduction.pca import PCA, pca
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.app.load import load
from clusterwidgets.data import datasets
from clusterwidgets.data.reading import read_table
from clusterwidgets.version import __version__ as __version__

if TYPE_CHECKING:
    from clusterwidgets.app.estimator import Clusterer
    from clusterwidgets.widgets.comparisons import ComparisonTable, Tanglegram
    from clusterwidgets.widgets.elbow import ElbowChart
    from clusterwidgets.widgets.explorer import ClusterExplorer, explore
    from clusterwidgets.widgets.views import (
        AnovaTable,
        Biplot,
        BoxPlots,
        ClusterDescriptions,
        Controls,
        Correlogram,
        CrosstabView,
        DataHeatmap,
        Dendrogram,
        DiscriminantView,
        DistanceHeatmap,
        Distributions,
        Findings,
        FusionPlot,
        GeoMap,
        IciclePlot,
        ImportancePlot,
        LinkageGallery,
        Members,
        MethodOutput,
        ParallelCoordinates,
        ProfileHeatmap,
        ProfileTable,
        RowStars,
        RowTable,
        Schedule,
        ScreePlot,
        SilhouettePlot,
        StabilityPlot,
        StarPlots,
        StepByStep,
        VoteChart,
    )

__all__ = [
    "PCA",
    "AnovaTable",
    "Biplot",
    "BoxPlots",
    "Check",
    "ClusterDescriptions",
    "ClusterExplorer",
    "Clusterer",
    "ComparisonTable",
    "Controls",
    "Correlogram",
    "CrosstabView",
    "DataHeatmap",
    "Dendrogram",
    "DiscriminantView",
    "DistanceHeatmap",
    "Distributions",
    "ElbowChart",
    "Findings",
    "FusionPlot",
    "GeoMap",
    "IciclePlot",
    "ImportancePlot",
    "LinkageGallery",
    "Members",
    "MethodOutput",
    "ParallelCoordinates",
    "Partition",
    "ProfileHeatmap",
    "ProfileTable",
    "RowStars",
    "RowTable",
    "Schedule",
    "ScreePlot",
    "SilhouettePlot",
    "StabilityPlot",
    "StarPlots",
    "StepByStep",
    "Tanglegram",
    "Tree",
    "VoteChart",
    "best_k",
    "block_clustering",
    "check",
    "compare",
    "datasets",
    "density",
    "distances",
    "elbow",
    "explore",
    "from_labels",
    "from_linkage",
    "hierarchical",
    "kmeans",
    "kmedoids",
    "load",
    "mixture",
    "pca",
    "proximities",
    "q_factors",
    "read_table",
    "suggest_transforms",
    "twostep",
    "umap",
]


def __getattr__(name: str) -> Any:
    """Widgets load on first use, so that a script never pays for Jupyter's libraries, or scikit-learn."""
    if name == "Clusterer":
        return import_module(f"{__name__}.app.estimator").Clusterer
    if name in __all__:
        for module in ("explorer", "views", "comparisons", "elbow"):
            if found := getattr(import_module(f"{__name__}.widgets.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
