"""The explorer's header: what was used, what was left out, and what can be changed."""

from typing import Any

from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.messages import counted
from clusterwidgets.payload.menus import describe_menus
from clusterwidgets.payload.roles import describe_columns, describe_rows, other_notes


def describe_header(result: Tree | Partition, analysis: Analysis, shown: int) -> dict[str, Any]:
    space = result.space
    used = {name for name, is_used in space.choosable_columns.items() if is_used}
    left_out = {
        "row": len(space.table) - (len(space.used_rows) if space.of_columns else space.n),
        "column": len(space.left_out),
    }
    notes = other_notes(space, result.notes)
    if shown < space.n:
        notes = [f"Drawn from a random sample of {shown:,} rows.", *notes]
    menus = describe_menus(result, analysis)
    method, methods = (
        menus["settings"][0]["value"],
        {each["value"]: each["label"] for each in menus["settings"][0]["choices"]},
    )
    return {
        "method": method,
        "methodLabel": methods[method],
        "description": result.describe_method(),
        "takesK": isinstance(result, Tree) or result.takes_k,
        "refinable": method != "kmeans" and "kmeans" in methods,
        "choosesKBy": getattr(result, "chooses_k_by", None),
        "size": space.describe_size(),
        "leftOut": " and ".join(counted(count, noun) for noun, count in left_out.items() if count),
        "notes": notes,
        **menus,
        "columns": describe_columns(space.table, space.roles, used, space.left_out),
        "rows": describe_rows(space),
    }
