"""`hierarchical`: from a table to a tree."""

from dataclasses import replace
from numbers import Real
from typing import Annotated, Any, Unpack

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.auto import AUTO, best_linkage
from clusterwidgets.analysis.results.family import Family
from clusterwidgets.analysis.results.linkages import PARAMETERS, default_method, job_for, works_by_centres
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import (
    SWITCH,
    Keyword,
    Option,
    Options,
    described,
    explained_by_docstrings,
    number,
    one_of,
    satisfying,
    spelled_out,
)
from clusterwidgets.data.messages import choose
from clusterwidgets.data.refusals import (
    Conflict,
    Refusal,
    Remedy,
)
from clusterwidgets.engine.linkage import METHODS, Method
from clusterwidgets.engine.linkage.agglomerate import exact_minutes
from clusterwidgets.engine.linkage.job import CUSTOMARY_BETA, CUSTOMARY_GINI, Merges
from clusterwidgets.engine.linkage.ordering import MOST_ORDERED_ROWS, optimally_ordered
from clusterwidgets.engine.runtime.memory import TooLarge

# The menu offers an approximate tree from this many cells, and a call does from this many minutes.
APPROXIMATE_CELLS = 2_000_000
PATIENT_MINUTES = 3

_ORDERS = one_of(Option("default", "As merged"), Option("optimal", "Optimal"))


@explained_by_docstrings
class OrderOptions(TableOptions, total=False):
    leaf_order: Annotated[
        str | None, Keyword("Leaf order", _ORDERS, "default", shown=lambda tree: tree.n <= MOST_ORDERED_ROWS)
    ]
    """The optimal one turns the branches so that like rows stand side by side. It takes up to 5,000 rows."""


@explained_by_docstrings
class TreeOptions(OrderOptions, total=False):
    method: Annotated[str | None, Keyword("Linkage", one_of(*METHODS, AUTO))]
    """Default: Ward, unsquared ("ward.D") for Gower, correlations and binary measures; average for a matrix
    or a function; under a convention, that program's. "auto" takes the one that suits the table."""
    beta: Annotated[
        float | None,
        Keyword(
            "Beta",
            satisfying(
                lambda beta: type(beta) is not bool and isinstance(beta, Real) and (-1 <= float(beta) < 1),
                "a number from -1 to below 1",
                "number",
            ),
            shown=lambda tree: tree.method.name == "flexible",
            now=lambda tree: tree.options.get("beta", CUSTOMARY_BETA),
        ),
    ]
    """For the flexible linkage: from -1 (compact clusters) to below 1 (chains). Default: -0.25."""
    gini: Annotated[
        float | None,
        Keyword(
            "Gini threshold",
            number(0, 1),
            shown=lambda tree: tree.method.name == "genie",
            now=lambda tree: tree.options.get("gini", CUSTOMARY_GINI),
        ),
    ]
    """For Genie, how unequal the clusters' sizes may grow: from 0 to 1 (single linkage). Default: 0.3."""
    approximate: Annotated[
        bool | None,
        Keyword(
            "Approximate",
            SWITCH,
            shown=lambda tree: (
                "approximate" in tree.options
                or (tree.space.values.size >= APPROXIMATE_CELLS and works_by_centres(tree.method, tree.space))
            ),
            now=lambda tree: bool(tree.options.get("approximate")),
        ),
    ]
    """For many long rows, such as embeddings: let the lowest merges join clusters that are near, but not
    always nearest. Default: exact; where that may take minutes, only if this is False."""


@spelled_out()
def hierarchical(data: Any, **options: Unpack[TreeOptions]) -> Tree:
    """Cluster the rows of a DataFrame or array into a tree.

    Parameters:
        data: The table, or a square matrix with `metric="precomputed"`. It is never changed.
        **options: How to build the tree, and how to prepare and measure the table.

    Returns:
        The tree, to be cut into clusters.

    Examples:
        >>> import clusterwidgets as cw
        >>> tree = cw.hierarchical(cw.datasets.usarrests(), method="complete")
        >>> tree.cut(4).sizes.tolist()
        [21, 11, 8, 10]
    """
    return TREES(data, options)


class _MatrixTooLarge(Refusal, TooLarge):
    pass


def _fit(space: Space, keywords: Options) -> Tree:
    reasons: list[str] = []
    if keywords["method"] == AUTO.name:
        best, *reasons = best_linkage(space)
        keywords = Options({**keywords, "method": best.name}, keywords.defaults)
    # A default method is not recorded, so that it follows the measure when the tree is built again.
    method = choose(METHODS, keywords["method"] or default_method(space), "method")
    for name, owner in PARAMETERS.items():
        if name in keywords and method.name != owner:
            use = Remedy(f"Use the {owner} linkage", method=owner)
            giving_way: dict[str, Any] = {name: None}
            raise Conflict(f"applies only to the {owner} linkage.", use, about=name, **giving_way)
    require_leaf_order(keywords["leaf_order"], space)
    _require_pace(keywords["approximate"], method, space)
    try:
        merges = method.build(job_for(space, method, keywords))
    except TooLarge as error:
        if works_by_centres(method, space) or not (others := _by_centres_instead(space)):
            raise
        cause = f"{error.need} Cluster a sample, or use a linkage that needs no matrix."
        raise _MatrixTooLarge(cause, *others) from None
    return Tree(space, method, in_leaf_order(merges, keywords["leaf_order"], space), keywords, reasons)


def _by_centres_instead(space: Space) -> list[Remedy]:
    usual = (method for method in METHODS if method.name in ("ward", "ward.D", "average"))
    fitting = (method for method in usual if works_by_centres(method, space))
    return [Remedy(f"Use {method.label} linkage", method=method.name) for method in fitting]


def _require_pace(approximate: bool | None, method: Method, space: Space) -> None:
    if approximate and not works_by_centres(method, space):
        setting = "under a convention" if space.convention else "on these distances"
        cause = f"needs clusters that have centres, and {method.label} linkage {setting} has none."
        exact = Remedy("", approximate=None)
        raise Conflict(cause, *_by_centres_instead(space), exact, about="approximate", approximate=None)
    minutes = exact_minutes(space.distances) if approximate is None else 0
    if minutes >= PATIENT_MINUTES and works_by_centres(method, space):
        raise Refusal(
            f"The exact tree of {space.describe_size()} may take {minutes:,.0f} minutes on two cores.",
            Remedy("Build an approximate tree", approximate=True),
            Remedy("Wait for the exact tree", approximate=False),
        )


def require_leaf_order(leaf_order: str, space: Space) -> None:
    if leaf_order == "optimal" and space.n > MOST_ORDERED_ROWS:
        cause = f"takes up to {MOST_ORDERED_ROWS:,} rows, and this tree has {space.n:,}."
        raise Conflict(cause, about="leaf_order", given=leaf_order, leaf_order=None)


def in_leaf_order(merges: Merges, leaf_order: str | None, space: Space) -> Merges:
    if leaf_order != "optimal":
        return merges
    return replace(merges, linkage=optimally_ordered(merges.linkage, space.distances))


TREES = Family("hierarchical", "a tree", "", "hierarchical", _fit, described(TreeOptions))
