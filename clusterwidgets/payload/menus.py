"""The keywords of a result as controls, from their descriptions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.analysis.methods.analysis import Analysis, Result
from clusterwidgets.analysis.methods.auto import AUTO, best_linkage
from clusterwidgets.analysis.methods.hierarchical import TREES
from clusterwidgets.analysis.methods.registry import KEYWORDS, offered_families
from clusterwidgets.analysis.results.family import CUT
from clusterwidgets.analysis.results.linkages import offered_methods
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.keywords import Keyword, Option
from clusterwidgets.data.messages import listed

# Stands in a menu for a value that JSON cannot carry, such as a dict. Choosing it changes nothing.
AS_GIVEN = "(as given)"

Control = dict[str, Any]


def describe_menus(result: Result, analysis: Analysis) -> dict[str, list[Control]]:
    """The controls, and in words each choice that only an opened panel would show, or that waits."""
    controls = [_method_menu(result, analysis), *_controls(result, analysis)]
    chosen = [
        {"keyword": each["keyword"], "text": _in_words(each)}
        for each in controls
        if not each["main"] and each["keyword"] in analysis.choices and each["keyword"] in result.options
    ]
    chosen += [
        {"keyword": name, "text": f"{KEYWORDS[name].label}: set aside here"}
        for name in analysis.choices
        if name not in result.options and name not in CUT and (name != "method" or analysis.family is TREES)
    ]
    if analysis.choices.get("method") == AUTO.name and isinstance(result, Tree):
        chosen.insert(0, {"keyword": "method", "text": best_linkage(result.space)[1]})
    useful = [each for each in controls if each["main"] or len(each["choices"]) != 1]
    return {"settings": sorted(useful, key=lambda each: not each["main"]), "chosen": chosen}


def control(name: str, keyword: Keyword, value: Any, options: Sequence[Any]) -> Control:
    """A menu always holds the current value."""
    is_menu = bool(options) or keyword.takes.form == "by column"
    is_plain = value is None or isinstance(value, str | int | float)
    if is_menu and not (is_plain and any(option.name == value for option in options)):
        options = [*options, Option(value if is_plain else AS_GIVEN, _label_of(value, options))]
        value = options[-1].name
    return {
        "keyword": name,
        "label": keyword.label,
        "value": value,
        "choices": [
            {"value": each.name, "label": each.label, "group": getattr(each, "group", "")} for each in options
        ],
        "control": "menu" if is_menu else keyword.takes.form.split()[0],
        "main": keyword.main,
    }


def _controls(result: Result, analysis: Analysis) -> Iterator[Control]:
    family, space, given = analysis.family, result.space, result.options
    hidden = {*family.ignores, *family.refuses, *(["metric"] if family.measures else [])}
    # Clusters that come with no method have no settings either.
    for name, keyword in family.all_keywords.items() if isinstance(result, Tree) or result.family else ():
        subject = space if name in TABLE else result
        if name in hidden or not keyword.applies(space.measure, space.options):
            continue
        if keyword.shown(subject) if callable(keyword.shown) else keyword.shown:
            options = keyword.offers(subject) if keyword.offers else keyword.takes.options
            possible = [each for each in options if family.takes_gaps or each.name != "pairwise"]
            value = keyword.now(subject) if keyword.now else given.get(name, keyword.default)
            yield control(name, keyword, value, possible)


def _method_menu(result: Result, analysis: Analysis) -> Control:
    """The one menu of linkages and other methods."""
    space, is_tree = result.space, isinstance(result, Tree)
    current: Any = result.method if isinstance(result, Tree) else result.family and analysis.family
    current = current or Option(AS_GIVEN, "As given")
    linkages = [
        Option(method.name, method.label, group="Divisive" if method.divisive else "Agglomerative")
        for method in offered_methods(space)
    ]
    options: list[Any] = [AUTO, *filter(None, [analysis.imported]), *linkages, *offered_families(space)]
    if all(option.name != current.name for option in options):
        options.insert(0, current)
    return control("method", Keyword("Linkage" if is_tree else "Method", main=True), current.name, options)


def _label_of(value: Any, options: Sequence[Any]) -> str:
    if isinstance(value, pd.Series | pd.DataFrame):
        return "Given clusters" if value.ndim == 1 else "Given centres"
    if isinstance(value, Mapping):
        return listed((f"{_label_of(each, options)} ({name})" for name, each in value.items()), 3)
    return next((option.label for option in options if option.name == value), str(value))


def _in_words(control: Control) -> str:
    label, value = control["label"], control["value"]
    if control["control"] == "switch":
        return label if value else f"{label}: off"
    shown = next((each["label"] for each in control["choices"] if each["value"] == value), None)
    return f"{label}: {format(value, 'g') if shown is None else shown}"
