"""Writes reference/api.md from the docstrings and the tables of measures and methods."""

import inspect
import re
import sys
import textwrap
from functools import cached_property
from pathlib import Path

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.keywords import TABLE, own
from clusterwidgets.analysis.methods.registry import KEYWORDS, WITHOUT_TREES
from clusterwidgets.data.keywords import explained
from clusterwidgets.engine.linkage import METHODS
from clusterwidgets.engine.measures import MEASURES

PAGE = Path(__file__).parent / "reference" / "api.md"


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("clusterwidgets")


def signature(function):
    """The keywords of tables, and those of all methods, have sections of their own."""
    parameters = inspect.signature(function).parameters
    shared = shared_keywords(function)
    bare = [
        each.replace(annotation=each.empty)
        for name, each in parameters.items()
        if name not in (*shared, "self", "cls")
    ]
    return str(
        inspect.Signature(bare + [inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)] * bool(shared))
    )


def shared_keywords(function):
    names = inspect.signature(function).parameters.keys()
    return next((keywords for keywords in (KEYWORDS, TABLE) if names >= keywords.keys()), {})


def prose(thing):
    """A docstring as Markdown."""
    text, *sections = re.split(
        r"^(Parameters|Attributes|Returns|Examples):\n", inspect.getdoc(thing) or "", flags=re.M
    )
    parts, shared = [text], shared_keywords(thing) if inspect.isfunction(thing) else {}
    for heading, body in zip(sections[::2], map(textwrap.dedent, sections[1::2]), strict=True):
        if heading == "Examples":
            parts.append(f"```pycon\n{body.strip()}\n```")
        elif heading == "Returns":
            parts.append(f"**Returns:** {body}")
        else:
            entries = re.findall(r"^([^:\n]+):(.*)", re.sub(r"\n {4}", " ", body), flags=re.M)
            parts.append("\n".join(f"- `{name}`:{words}" for name, words in entries if name not in shared))
    return "\n\n".join(filter(None, map(str.strip, parts)))


def members(kind, inherited):
    """Its documented members, without those that a class in `inherited` already shows."""
    for name, member in inspect.getmembers_static(kind):
        function = member.func if isinstance(member, cached_property) else getattr(member, "fget", member)
        shown = any(hasattr(parent, name) for parent in inherited) and not (
            name in vars(kind) and function.__doc__
        )
        is_public = not name.startswith("_") and getattr(kind, "_is_documented", bool)(name)
        if is_public and not shown and inspect.isfunction(function) and is_ours(function):
            text = prose(function).replace("\n", "\n  ").replace("\n  \n", "\n\n")
            yield f"- **`{name}{signature(function) if function is member else ''}`** {text}".rstrip()


def keywords_list(keywords):
    return "\n".join(f"- `{name}`: {explained(keyword)}" for name, keyword in keywords.items())


def names_table(entries):
    rows = (f"|`{each.name}`|{each.label}|{', '.join(each.aliases)}|" for each in entries)
    return "\n".join(["|Name|Label|Also|", "|-|-|-|", *rows])


def views_list(views):
    lines = []
    for name, view in views.items():
        summary, *rest = prose(view).splitlines()
        keywords = [
            f"  {line}" for line in rest if line.startswith("- ") and not line.startswith("- `title`")
        ]
        lines += [f"- **`cw.{name}(ex)`** {summary}", *keywords]
    return "\n".join(lines)


def results(functions):
    """The public classes, then whatever else the functions and their results' methods return."""
    found, waiting = [cw.ClusterExplorer, cw.Tree, cw.Partition], list(functions)
    classes = {
        kind.__name__: kind
        for name, module in sorted(sys.modules.items())
        if name.startswith("clusterwidgets.analysis")
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if is_ours(kind)
    }
    waiting += [
        method for name, method in inspect.getmembers(cw.Partition, inspect.isfunction) if name[0] != "_"
    ]
    for function in waiting:
        for name in re.findall(r"\w+", str(function.__annotations__.get("return"))):
            if name in classes and classes[name] not in found:
                found.append(classes[name])
    return [*found, classes["TwoStepModel"]]


def page():
    public = {name: getattr(cw, name) for name in cw.__all__}
    functions = {name: each for name, each in public.items() if inspect.isfunction(each)}
    functions |= {f"datasets.{name}": getattr(cw.datasets, name) for name in cw.datasets.__all__}
    kinds = results(functions.values())
    views = {name: each for name, each in public.items() if hasattr(each, "model_id") and each not in kinds}
    parts = [
        "# API reference",
        "`**options` are the [keywords of tables](#keywords-of-tables); `explore` and `configure` also take "
        "[those of the methods](#keywords-of-methods).",
        "## Functions",
    ]
    for name, function in functions.items():
        parts += [f"### {name}", f"`cw.{name}{signature(function)}`", prose(function)]
    parts += [
        "## Keywords of tables",
        keywords_list(TABLE),
        "## Keywords of methods",
        keywords_list(own(KEYWORDS)),
    ]
    parts.append("## Results")
    for kind in kinds:
        parents = [other for other in kinds if other is not kind and issubclass(kind, other)]
        parts += [f"### {kind.__name__}", prose(kind), "\n".join(members(kind, parents))]
    parts += [
        "## Estimator",
        "### Clusterer",
        f"`cw.Clusterer{signature(cw.Clusterer)}`",
        prose(cw.Clusterer),
    ]
    parts += ["\n".join(members(cw.Clusterer, []))]
    parts += [
        "## Views",
        "Each takes `title`, and has `save_figure`, but for the bqplot chart.",
        views_list(views),
    ]
    parts += ["## Values of `method`", names_table([*METHODS, *WITHOUT_TREES])]
    parts += ["## Values of `metric`", names_table(MEASURES)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
