"""A TwoStep model from its XML."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import numpy as np

from clusterwidgets.analysis.methods.imported import checked_linkage
from clusterwidgets.analysis.methods.twostep.model import TwoStepModel
from clusterwidgets.analysis.methods.twostep.rules import KEYWORDS, rules_of
from clusterwidgets.analysis.methods.twostep.variables import Coding, Unseen
from clusterwidgets.analysis.methods.twostep.xml_writing import ROOT, VERSION, parsed
from clusterwidgets.analysis.saving import archive
from clusterwidgets.analysis.saving.scalars import read_scalar
from clusterwidgets.data.derivation import Derivation
from clusterwidgets.data.estimation import Estimator
from clusterwidgets.data.keywords import checked
from clusterwidgets.data.preparation import Preparation, Recipe
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.standardize import NONE, Scaling
from clusterwidgets.data.transforms import transform_of
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.branch_cuts import covers_leaves
from clusterwidgets.engine.twostep.features import Layout
from clusterwidgets.engine.twostep.summary import Summary


def _values(element: Any) -> dict[str, Any]:
    return {key: read_scalar(parsed(text)) for key, text in element.attrib.items()}


def read_model(path: Path) -> TwoStepModel:
    from defusedxml.ElementTree import parse

    archive.require_room(path, archive.TEXT_SWELLING * path.stat().st_size)
    with path.open("rb") as file, archive.reporting_damage(path, ParseError):
        root: Any = parse(file, forbid_dtd=True).getroot()
        if root.tag != ROOT:
            raise archive.not_ours(path)
        archive.require_version(path, _values(root).get("version"), VERSION)
        return _model(root)


def _model(root: Any) -> TwoStepModel:
    settings = _values(root.find("settings"))
    rules = rules_of(
        checked(KEYWORDS, {name: settings.get(name) for name in KEYWORDS}), settings.get("convention")
    )
    coding = _coding(root, settings["missing"], settings["distance"] == "euclidean")
    layout = coding.layout
    leaves, noise, clusters = (
        _features(root.findall(path), layout) for path in ("tree/leaf", "tree/outlier", "clusters/cluster")
    )
    merges = [_numbers(merge, "left", "right", "distance") for merge in root.findall("hierarchy/merge")]
    linkage = checked_linkage(np.array(merges)) if merges else np.empty((0, 4))
    nodes = np.array([_values(cluster)["node"] for cluster in root.findall("clusters/cluster")], np.intp)
    if has_tree := root.find("tree") is not None:
        threshold = float(_numbers(root.find("tree"), "threshold")[0])
    else:
        leaves, threshold = clusters[np.argsort(nodes)], rules.limits.threshold
    model = TwoStepModel(coding, rules, Summary(leaves, noise, threshold), linkage, nodes, has_tree=has_tree)
    if len(leaves) != model.hierarchy.n or nodes.min() < 0 or not covers_leaves(model.hierarchy, nodes):
        raise ValueError("its clusters do not cover its sub-clusters")
    if not np.allclose(model.clusters, clusters, 1e-9, 1e-9 * np.abs(leaves[:, 1:]).max()):
        raise ValueError("its clusters are not the sums of its sub-clusters")
    return model


def _numbers(element: Any, *keys: str) -> Floats:
    values = _values(element)
    numbers = np.hstack([np.array(values[key], float) for key in keys])
    if not np.isfinite(numbers).all():
        raise ValueError(f"a {element.tag} holds a number that is not finite")
    return numbers


def _features(elements: list[Element], layout: Layout) -> Floats:
    rows = [_numbers(each, "count", "means", "squares", "tallies") for each in elements]
    features = np.array(rows).reshape(len(rows), layout.width)
    if (
        (features[:, 0] < 1).any()
        or (layout.squares(features) < 0).any()
        or (layout.tallies(features) < 0).any()
    ):
        raise ValueError("a count or a sum of squares is impossible")
    return features


def _estimator(element: Any, width: int) -> Estimator:
    columns = {key: _numbers(element, key) for key in ("centres", "spreads", "least", "greatest")}
    found = Estimator(
        categories={int(_numbers(each, "variable")[0]): _numbers(each, "codes") for each in element},
        stepped=_numbers(element, "stepped").astype(int).tolist(),
        loadings=_numbers(element, "loadings").reshape(len(columns["centres"]), -1),
        noise=float(_numbers(element, "noise")[0]),
        **columns,
    )
    if found.noise <= 0 or not found.spreads.all() or np.isnan(found.fill(np.full((1, width), np.nan))).any():
        raise ValueError("its estimates of empty cells are impossible")
    return found


def _coding(root: Any, missing: str, euclidean: bool) -> Coding:
    parent = root.find("variables")
    elements = {_values(each)["name"]: each for each in parent if each.tag != "dimension"}
    variables = {name: _values(element) for name, element in elements.items()}

    def each_with(key: str) -> dict[Any, Any]:
        return {name: values[key] for name, values in variables.items() if key in values}

    levels = {
        name: [_values(level).get("value", Unseen()) for level in each]
        for name, each in elements.items()
        if len(each)
    }
    categorical = [name for name, element in elements.items() if element.tag == "categorical"]
    continuous = [name for name, element in elements.items() if element.tag == "continuous"]
    transforms = {name: transform_of(wanted) for name, wanted in each_with("transform").items()}
    preparation = Preparation(
        recipe=Recipe(
            None,
            "any",
            Codes(),
            missing,
            NONE,
            False,
            False,
            False,
            orders={name: levels[name] for name in each_with("scale")},
        ),
        variables=list(variables),
        levels=levels,
        unordered=categorical,
        flagged=[],
        missing_codes=each_with("missing"),
        derivation=Derivation(each_with("per"), each_with("plus"), transforms),
        weights=None,
        fill=np.hstack([_numbers(each, "fill") for each in elements.values()])
        if missing == "impute"
        else None,
        scaling=Scaling(NONE, None),
        estimator=_estimator(root.find("estimator"), len(variables)) if missing == "estimate" else None,
    )
    dimensions = parent.findall("dimension")
    shifts, divisors = (
        np.array([_numbers(elements[name], "shift", "divisor") for name in continuous]).reshape(-1, 2).T
    )
    variances, spans = np.array([_numbers(each, "variance", "range") for each in dimensions]).reshape(-1, 2).T
    projection = None
    if any("weights" in each.attrib for each in dimensions):
        projection = np.column_stack([_numbers(each, "weights") for each in dimensions])
    fits = len(continuous) == len(dimensions if projection is None else projection)
    if not (fits and divisors.all() and (variances > 0).all() and (spans > 0).all()):
        raise ValueError("its dimensions do not fit its variables")
    layout = Layout(
        variances.copy(), np.array([len(levels[name]) for name in categorical], np.intp), euclidean
    )
    return Coding(preparation, continuous, shifts, divisors, projection, layout, spans)
