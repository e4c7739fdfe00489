"""Labelling the rows of a Dask DataFrame, a partition at a time and only when asked."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from clusterwidgets.analysis.results.assignment import as_labels
from clusterwidgets.data.frames import is_dask_frame
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.runtime.progress import Watcher, watched_by

Predict = TypeVar("Predict", bound=Callable[..., Any])


def lazy_on_dask(predict: Predict) -> Predict:
    """Lets a `predict` method take a Dask DataFrame, for which it returns a Dask Series."""

    @wraps(predict)
    def either(self: Any, new_rows: Any) -> Any:
        return lazy_labels(self, new_rows) if is_dask_frame(new_rows) else predict(self, new_rows)

    return cast(Predict, either)


def lazy_labels(clusters: Any, frame: Any) -> Any:
    import dask

    meta = _labels(frame._meta, predictor := clusters.predictor(frame._meta))
    # As a task of its own, the predictor is sent to each worker once rather than with every partition.
    # Before 2025.5, Dask would hand over that task and not its result.
    if tuple(map(int, dask.__version__.split(".")[:2])) >= (2025, 5):
        predictor = dask.delayed(predictor, traverse=False)
    return frame.map_partitions(_labels, predictor, meta=meta, enforce_metadata=False)


def cluster_sizes(clusters: Any, frame: Any) -> Ints:
    """The rows of a Dask DataFrame in cluster 0, 1, ..."""
    from dask import delayed

    predictor = delayed(clusters.predictor(frame._meta), traverse=False)
    return delayed(sum)([delayed(_sizes)(each, predictor) for each in frame.to_delayed()]).compute()


def _sizes(frame: pd.DataFrame, predictor: Any) -> Ints:
    return np.bincount(as_task(_numbers, frame, predictor) + 1, minlength=predictor.k + 2)[1:]


def _numbers(frame: pd.DataFrame, predictor: Any) -> np.ndarray:
    """Each row's cluster, or -1."""
    labels = predictor.predict(frame).cat
    return np.append(labels.categories, -1).astype(np.int32)[labels.codes]


def _labels(frame: pd.DataFrame, predictor: Any) -> pd.Series:
    numbers = as_task(_numbers, frame, predictor)
    return as_labels(numbers, frame.index, predictor.k, predictor.labels_noise)


def as_task(work: Callable[..., Any], *arguments: Any) -> Any:
    """Run on a worker: with no progress bar, and without what Arrow kept from reading the partition."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    with watched_by(Watcher()):
        return work(*arguments)
