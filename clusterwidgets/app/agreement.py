"""Whether the parts of a saved result agree, so that a damaged file is refused before it is used."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.keywords import own
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.imported import checked_linkage
from clusterwidgets.analysis.methods.registry import KEYWORDS
from clusterwidgets.analysis.methods.twostep.model import TwoStepModel
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import checked
from clusterwidgets.data.scales import is_non_answer
from clusterwidgets.engine.branch_cuts import covers_leaves
from clusterwidgets.engine.linkage.job import Merges
from clusterwidgets.engine.partitioning.mixture import FORMS

# The sizes of each model's arrays, a letter an axis: n rows, k clusters, p dimensions, and any other
# letter for a size that must be the same wherever it stands. After a colon, what the entries count up to.
# With a question mark, the array may be empty; with a star, its entries need not be finite.
SHAPES = {
    "KMeansModel": {"steps": "skp", "means": "kp", "moved": "i", "held_out": "h:n"},
    "MedoidsModel": {"medoids": "k:n"},
    "MixtureModel": {"shares": "k", "means": "kp", "tried_k": "t", "tried_bic": "tf*"},
    "DensityModel": {
        "anchors": "a:n",
        "reach": "k*",
        "core_distances": "n*",
        "strengths": "n?",
        "order": "n:n?",
        "reachability": "n?*",
        "levels": "l3*",
    },
    "BlocksModel": {"columns": "p:c", "means": "kc"},
    "QFactorsModel": {"patterns": "pq", "eigenvalues": "e"},
    "GivenModel": {"labels": "i:g"},
    "TwoStepModel": {"nodes": "k", "owners": "n"},
}
TRIED_ROWS = 12
MAY_BE_ALL_NOISE = ("DensityModel", "GivenModel")


def require(holds: Any, parts: str) -> None:
    if not holds:
        raise ValueError(f"{parts} do not fit the rest")


def _require_shapes(record: Any, shapes: Mapping[str, str], sizes: dict[str, int]) -> None:
    limits: dict[str, str] = {}
    for name, shape in shapes.items():
        array, (axes, _, limit) = getattr(record, name), shape.rstrip("?*").partition(":")
        if "?" in shape and (array is None or array.shape == (0,)):
            continue
        require(array.ndim == len(axes), f"its {name}")
        for axis, size in zip(axes, array.shape, strict=True):
            require(size == (int(axis) if axis.isdigit() else sizes.setdefault(axis, size)), f"its {name}")
        require("*" in shape or np.isfinite(array).all(), f"its {name}")
        limits |= {name: limit} if limit else {}
    for name, limit in limits.items():
        require(((getattr(record, name) >= 0) & (getattr(record, name) < sizes[limit])).all(), f"its {name}")


def require_merges(merges: Merges, space: Space) -> None:
    shapes = {"linkage": "m4", "costs": "m?*", "coefficients": "m?*", "variables": "m?"}
    _require_shapes(merges, shapes, {"m": space.n - 1})
    require(np.array_equal(checked_linkage(merges.linkage[:, :3]), merges.linkage), "its merges")
    require(merges.variables is None or merges.variables.max() < len(space.variables), "its splits")


def require_cut(cut: Partition) -> None:
    assert cut.tree is not None
    again = cut.tree.cut(**cut.cut)
    pairs = np.unique(again.members * (cut.k + 1) + cut.members)
    require(again.k == cut.k and len(pairs) == len(np.unique(cut.members)), "its labels")
    require(cut.height is None or np.isfinite(cut.height), "its height")


def require_keywords(result: Tree | Partition) -> None:
    options = own(result.options)
    if not isinstance(result, FittedPartition):
        checked(KEYWORDS, options)
        return
    # The density methods call their family the algorithm.
    if options.get("algorithm") == result.family:
        del options["algorithm"]
    checked({**KEYWORDS, **result.entry.keywords}, options)
    require(all(isinstance(note, str) for note in result.notes), "its keywords")


def require_model(model: Any, members: np.ndarray, space: Space) -> None:
    sizes = {"n": space.n, "f": len(FORMS)}
    shapes = SHAPES.get(kind := type(model).__name__, {})
    if kind == "GivenModel":
        sizes |= {"i": len(space.index), "g": len(model.names) + 1}
    if any("p" in shape for shape in shapes.values()):
        if space.measuring is None:
            raise ValueError("its method needs variables")
        item, is_as_given = space.measuring.items[:1], kind == "MixtureModel" and space.measuring.factors
        sizes["p"] = (item if is_as_given else space.measuring.locate(item)).shape[1]
    _require_shapes(model, shapes, sizes)
    k = sizes.get("k", members.max())
    # The sample of a Dask DataFrame may lack a cluster.
    is_filled = kind == "TwoStepModel" or np.bincount(members, minlength=k + 1)[1:].all()
    require(members.max() <= k and is_filled and (members.any() or kind in MAY_BE_ALL_NOISE), "its labels")
    if kind == "KMeansModel":
        require(sizes["s"] == sizes["i"] + 1, "its iterations")
    elif kind == "QFactorsModel":
        require(k <= sizes["q"] <= sizes["e"], "its factors")
    elif kind == "MixtureModel":
        (form,) = (form for form in FORMS if form.name == model.covariance)
        _require_shapes(model, {"covariances": "kpp" if form.correlated else "kp"}, sizes)
        spreads = (
            np.linalg.cholesky(model.covariances).diagonal(0, 1, 2) if form.correlated else model.covariances
        )
        require(sizes["t"] and (spreads > 0).all() and (model.shares > 0).all(), "its covariances")
    elif kind == "TwoStepModel":
        _require_twostep(model, space, sizes)


def _require_twostep(model: TwoStepModel, space: Space, sizes: dict[str, int]) -> None:
    coding, layout, tips = model.coding, model.layout, len(model.summary.leaves)
    sizes |= {"w": layout.width, "v": len(coding.continuous), "m": tips - 1, "o": sizes["k"] + 1}
    _require_shapes(model.summary, {"leaves": "lw", "noise": "xw"}, sizes)
    _require_shapes(model, {"linkage": "m4", "sizes": "o?"}, sizes)
    require(tips == 1 or np.array_equal(checked_linkage(model.linkage[:, :3]), model.linkage), "its merges")
    require(model.nodes.min() >= 0 and covers_leaves(model.hierarchy, model.nodes), "its clusters")
    require(model.owners is not None and -1 <= model.owners.min() <= model.owners.max() < tips, "its leaves")
    _require_shapes(layout, {"variances": "d", "categories": "g"}, sizes)
    _require_shapes(coding, {"shifts": "v", "divisors": "v", "projection": "vd?", "spans": "d"}, sizes)
    require(coding.divisors.all() and (layout.variances > 0).all(), "its scales")
    require(
        (model.summary.leaves[:, 0] >= 1).all() and (layout.squares(model.summary.leaves) >= 0).all(),
        "its sums",
    )
    steps = coding.preparation
    require(
        [len(steps.levels[name]) for name in coding.categorical] == [*layout.categories], "its categories"
    )
    for name in coding.categorical:
        held = space.table[name].iloc[space.rows].dropna().unique().tolist()
        require(all(map(is_non_answer, set(held).difference(steps.levels[name]))), "its categories")
    # The steps of preparation are too many to check one by one, so they are tried: on rows, and on gaps.
    model.predict(space.table.iloc[space.rows[:: max(space.n // TRIED_ROWS, 1)]])
    steps.filled(np.full((1, len(steps.variables)), np.nan))
    require(model.rules.criterion in model.criteria and model.rules.max_k > 0, "its rules")
