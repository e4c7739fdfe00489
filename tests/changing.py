"""A result with some keywords changed, and its menus, without the cost of an explorer."""

from types import SimpleNamespace

from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.payload.menus import describe_menus


def fit(table, **keywords):
    return Analysis(table).changed(keywords).derived()[1]


def rebuild(result, change):
    return Analysis.of(result).changed(change).derived(result.space)[1]


def settings(result):
    """By keyword; each one's `choices` are the values on offer."""
    controls = describe_menus(result, Analysis.of(result))["settings"]
    return {
        each["keyword"]: SimpleNamespace(
            **each | {"choices": [choice["value"] for choice in each["choices"]]}
        )
        for each in controls
    }
