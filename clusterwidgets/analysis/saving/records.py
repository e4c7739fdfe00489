"""What a file holds of a tree or a partition, and writing it. `app/load.py` makes results of it again."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.inputs.keywords import of_table, own
from clusterwidgets.analysis.saving.archive import write_archive
from clusterwidgets.analysis.saving.codec import Writer
from clusterwidgets.analysis.saving.spaces import saved_space, without_code
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.linkage.job import Merges


@dataclass(frozen=True)
class SavedTree:
    method: str
    merges: Merges
    options: dict[str, Any]
    remarks: list[str]


@dataclass(frozen=True)
class SavedPartition:
    kind: str
    members: Ints
    # For a family, its model and its own keywords. For a cut, its `k`, `height` and `cut`.
    model: Any
    options: dict[str, Any]
    names: dict[int, str] = field(default_factory=dict)


def save_result(
    path: FilePath,
    result: Any,
    extra: Mapping[str, Any] | None = None,
    annotations: bool = False,
    choices: Choices | None = None,
) -> None:
    """`annotations` also keeps the columns that the result does not need.

    `extra`, any JSON-able dict, and `choices` are for whatever is built on a result, such as the explorer.
    """
    is_tree = hasattr(result, "merges")
    tree = result if is_tree else result.tree
    parts = {
        "space": saved_space(result.space, of_table(result.options), annotations),
        "tree": tree and SavedTree(tree.method.name, tree.merges, own(tree.options), tree.remarks),
        "partition": None if is_tree else _saved_partition(result),
        "choices": None if choices is None else [without_code(choices), choices.units],
    }
    writer = Writer()
    content = {name: writer.write(part) for name, part in parts.items()}
    write_archive(path, {**content, "extra": json.loads(json.dumps(extra or {}))}, writer.arrays)


def _saved_partition(partition: Any) -> SavedPartition:
    kind = type(partition)
    if not kind.__module__.startswith("clusterwidgets."):
        raise ValueError(f"{kind.__name__} is not one of clusterwidgets' own results, so it cannot be saved.")
    members = partition.members.astype(np.min_scalar_type(partition.k))
    if partition.family:
        return SavedPartition(
            kind.__name__, members, partition.model, own(partition.options), partition.names
        )
    cut = {name: getattr(partition, name) for name in ("k", "height", "cut")}
    return SavedPartition("Partition", members, None, cut, partition.names)
