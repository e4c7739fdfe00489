"""A TwoStep model, with or without its CF tree, as XML. See docs/reference/saving.md."""

import json
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from clusterwidgets.analysis.methods.twostep.variables import Coding, Unseen
from clusterwidgets.analysis.saving.scalars import write_scalar
from clusterwidgets.data.estimation import Estimator
from clusterwidgets.data.writing import FilePath, atomically
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.twostep.features import Layout

ROOT = "clusterwidgets-twostep"
VERSION = 2


def write_model(model: Any, path: FilePath) -> None:
    root = Element(ROOT, version=str(VERSION))
    rules, limits, layout = model.rules, model.rules.limits, model.layout
    _add(
        root,
        "settings",
        distance=model.distance,
        missing=model.coding.preparation.recipe.missing,
        shuffle=rules.seed is not None,
        **{name: getattr(rules, name) for name in ("k", "criterion", "max_k", "seed", "convention")},
        **vars(limits),
    )
    _write_coding(SubElement(root, "variables"), model.coding)
    if estimator := model.coding.preparation.estimator:
        _write_estimator(root, estimator)
    if model.has_tree:
        tree = _add(root, "tree", threshold=model.summary.threshold)
        for tag, features in (("leaf", model.summary.leaves), ("outlier", model.summary.noise)):
            for feature in features:
                _add_feature(tree, tag, feature, layout)
    hierarchy = SubElement(root, "hierarchy")
    for left, right, distance, _ in model.linkage:
        _add(hierarchy, "merge", left=int(left), right=int(right), distance=distance)
    clusters = SubElement(root, "clusters")
    for number, (node, feature) in enumerate(zip(model.nodes, model.clusters, strict=True), start=1):
        _add_feature(clusters, "cluster", feature, layout, number=number, node=node)
    indent(root)
    with atomically(path) as temporary:
        ElementTree(root).write(temporary, "utf-8", xml_declaration=True)


def _write_coding(variables: Element, coding: Coding) -> None:
    steps, derivation = coding.preparation, coding.preparation.derivation
    scales = dict(zip(coding.continuous, zip(coding.shifts, coding.divisors, strict=True), strict=True))
    for position, name in enumerate(steps.variables):
        shift, divisor = scales.get(name, (None, None))
        transform = derivation.transforms.get(name)
        variable = _add(
            variables,
            "categorical" if name in coding.categorical else "continuous" if name in scales else "constant",
            name=name,
            per=derivation.divisors.get(name),
            plus=derivation.shifts.get(name),
            transform=transform and write_scalar(transform)["transform"],
            fill=None if steps.fill is None else steps.fill[position],
            scale=name in steps.recipe.orders or None,
            missing=np.fromiter(codes, object) if (codes := steps.missing_codes.get(name)) else None,
            shift=shift,
            divisor=divisor,
        )
        for level in steps.levels.get(name, ()):
            _add(variable, "level", value=None if isinstance(level, Unseen) else level)
    for position, (variance, span) in enumerate(zip(coding.layout.variances, coding.spans, strict=True)):
        weights = None if coding.projection is None else coding.projection[:, position]
        _add(variables, "dimension", variance=variance, range=span, weights=weights)


def _write_estimator(root: Element, estimator: Estimator) -> None:
    parts = {name: value for name, value in vars(estimator).items() if name != "categories"}
    element = _add(root, "estimator", **parts | {"stepped": np.array(estimator.stepped, int)})
    for position, codes in estimator.categories.items():
        _add(element, "categories", variable=position, codes=codes)


def _add_feature(parent: Element, tag: str, feature: Floats, layout: Layout, **more: Any) -> None:
    parts = {"means": layout.means(feature), "squares": layout.squares(feature)}
    _add(parent, tag, **more, count=int(feature[0]), **parts, tallies=layout.tallies(feature).astype(int))


def _add(parent: Element, tag: str, /, **values: Any) -> Element:
    return SubElement(parent, tag, {key: _spelt(value) for key, value in values.items() if value is not None})


def _spelt(value: Any) -> str:
    """JSON, so that 1 and "1" stay apart; but text that cannot be mistaken for JSON goes bare."""
    if isinstance(value, np.ndarray):
        return json.dumps(value.tolist())
    if isinstance(value, str) and value.isprintable() and parsed(value) is value:
        return value
    return json.dumps(write_scalar(value))


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
