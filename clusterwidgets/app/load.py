"""`load`: whatever was saved, by its content rather than its name."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

import numpy as np

from clusterwidgets.analysis.inputs.choices import Choices, for_columns
from clusterwidgets.analysis.inputs.keywords import TABLE, of_table, own
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.twostep.xml_reading import read_model
from clusterwidgets.analysis.results.cut import TreeCut
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.analysis.results.linkages import IMPORTED, default_method
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.analysis.saving.archive import not_ours, read_archive, reporting_damage
from clusterwidgets.analysis.saving.codec import Reader, is_record
from clusterwidgets.analysis.saving.records import SavedPartition, SavedTree
from clusterwidgets.analysis.saving.spaces import SavedSpace
from clusterwidgets.app.agreement import require_cut, require_keywords, require_merges, require_model
from clusterwidgets.data.keywords import checked
from clusterwidgets.data.messages import choose
from clusterwidgets.data.reading.source import existing_file
from clusterwidgets.data.writing import FilePath
from clusterwidgets.engine.linkage import METHODS


class Loaded(NamedTuple):
    result: Tree | Partition
    # What `save_result` was given beside it.
    extra: dict[str, Any]
    choices: Choices | None


def load(path: FilePath, data: Any = None, *, metric: Callable[..., float] | None = None) -> Any:
    """Open a saved explorer, partition, tree or TwoStep model. Nothing in the file is ever run.

    Parameters:
        path: A file that `save` wrote.
        data: The table that the result is believed to describe. It is an error, naming the differences,
            if it is not the saved one. If it is, its other columns come back as annotations.
        metric: The same function again, if the result was measured by a function of your own.

    Returns:
        What was saved, with the same labels, statistics and predictions.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.kmeans(cw.datasets.iris(), 3).save("clusters.cw")
        >>> cw.load("clusters.cw").k
        3
    """
    file = existing_file(path)
    with file.open("rb") as opened:
        start = opened.read(64).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"<"):
        if data is not None or metric is not None:
            raise ValueError(
                "A TwoStep model holds no rows to check. Leave data and metric out, and use predict."
            )
        return read_model(file)
    if not start.startswith(b"PK"):
        raise not_ours(file)
    loaded = load_result(file, data, metric)
    if "explorer" not in loaded.extra:
        return loaded.result
    # Only now, so that a script never pays for Jupyter's libraries.
    from clusterwidgets.widgets.explorer import ClusterExplorer
    from clusterwidgets.widgets.saved_state import restored_state

    with reporting_damage(file):
        return ClusterExplorer(restored_state(file, *loaded))


def load_result(file: Path, data: Any = None, metric: Callable[..., float] | None = None) -> Loaded:
    manifest, arrays = read_archive(file)
    with reporting_damage(file):
        reader = Reader(_records(), arrays, file.stat().st_size)
        saved, tree, partition, chosen = (
            reader.read(manifest.get(name)) for name in ("space", "tree", "partition", "choices")
        )
        if not isinstance(saved, SavedSpace) or not (tree or partition):
            raise ValueError("it holds no result")
        saved.require_sound()
    table = None if data is None else saved.require_same(data)
    # What goes wrong in the user's own function is not the file's fault.
    with nullcontext() if metric else reporting_damage(file):
        space, pins = saved.build(table, metric)

    def as_given(options: dict[str, Any]) -> dict[str, Any]:
        function = {"metric": metric} if metric else {}
        return checked(TABLE, for_columns(of_table(options) | pins, space.table.columns) | function)

    with reporting_damage(file):
        tree = tree and _tree(tree, space)
        result = _partition(partition, space, tree).with_names(partition.names) if partition else tree
        # Version 1 holds only the space's keywords, and those of TwoStep's have a measure that it chose.
        refused = result.entry.refuses if isinstance(result, FittedPartition) else ()
        pins = {name: value for name, value in pins.items() if name not in refused}
        older = {name: value for name, value in space.options.items() if name not in refused}
        (tree or result)._table_options = older if saved.given is None else as_given(saved.given)
        choices = None
        if chosen:
            made, units = chosen
            now = (
                own(made)
                | as_given(made)
                | ({"method": tree.options["method"]} if tree and "method" in tree.options else {})
            )
            choices = Choices({name: now[name] for name in [*made, *now] if name in now}, units)
        require_keywords(result)
        return Loaded(result, dict(manifest["extra"]), choices)


def _tree(saved: SavedTree, space: Space) -> Tree:
    require_merges(saved.merges, space)
    method = choose([*METHODS, IMPORTED], saved.method, "method")
    # The method may have been a default that has since changed.
    pinned = {} if method is IMPORTED or method.name == default_method(space) else {"method": method.name}
    return Tree(space, method, saved.merges, saved.options | pinned, saved.remarks)


def _partition(saved: SavedPartition, space: Space, tree: Tree | None) -> Partition:
    members = saved.members.astype(np.intp)
    if members.shape != (space.n,) or not 0 <= members.min() <= members.max() <= 2 * space.n + 1000:
        raise ValueError("the labels do not fit the table")
    if not set(saved.names) <= set(range(1, members.max() + 1)):
        raise ValueError("the names do not fit the clusters")
    if saved.kind == Partition.__name__:
        if not tree:
            return Partition(space, members)
        require_cut(cut := TreeCut(tree, members, saved.options["cut"], saved.options["height"]))
        return cut
    kind = {each.__name__: each for each in _fitted_classes()}[saved.kind]
    if not isinstance(saved.model, _model_class(kind)):
        raise ValueError("the model does not fit the method")
    require_model(saved.model, members, space)
    return kind(space, members, saved.model, saved.options)


def _fitted_classes() -> list[type[FittedPartition]]:
    return [
        kind for kind in FittedPartition.__subclasses__() if kind.__module__.startswith("clusterwidgets.")
    ]


def _model_class(kind: Any) -> type:
    return get_args(kind.__orig_bases__[0])[0]


def _records() -> dict[str, type]:
    """All that a file may hold: the three parts, each family's model, and the types of their fields."""
    roots = [SavedSpace, SavedTree, SavedPartition, *map(_model_class, _fitted_classes())]
    return {kind.__name__: kind for root in roots for kind in _records_in(root)}


def _records_in(hint: Any) -> Iterator[type]:
    inner = get_args(hint)
    if is_record(hint):
        yield hint
        inner = tuple(get_type_hints(hint).values())
    for each in inner:
        yield from _records_in(each)
