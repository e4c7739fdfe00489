"""`elbow`: k-means for k = 1, 2, ..., with the very partitions that the curve describes."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.methods.centres import centres_table
from clusterwidgets.analysis.methods.kmeans.fitting import KMEANS, KMeansOptions
from clusterwidgets.analysis.methods.kmeans.result import KMeansPartition
from clusterwidgets.data.keywords import checked, described, spelled_out, whole_number
from clusterwidgets.engine.partitioning.starts import distinct_rows, filled, grown
from clusterwidgets.engine.runtime.progress import task


class Elbow:
    """What `elbow` returns. `elbow[k]` is the partition into k clusters."""

    def __init__(self, partitions: Sequence[KMeansPartition]) -> None:
        self._partitions = list(partitions)

    def __getitem__(self, k: int) -> KMeansPartition:
        return self._partitions[whole_number("k", k, most=len(self)) - 1]

    def __len__(self) -> int:
        return len(self._partitions)

    def __iter__(self) -> Any:
        return iter(self._partitions)

    @property
    def wss(self) -> pd.Series:
        """Each partition's `cost`, by k: its `wss`, unless rows are weighted, held out or incomplete."""
        index = pd.RangeIndex(1, len(self) + 1, name="k")
        return pd.Series([part.cost for part in self._partitions], index, name="wss")

    @property
    def table(self) -> pd.DataFrame:
        """By k: the WSS, the share of the total that is `explained`, and the share that this k `gained`."""
        wss = self.wss
        explained = 1 - wss / (wss.iloc[0] or np.nan)
        return pd.DataFrame({"wss": wss, "explained": explained, "gained": explained.diff()})

    def __repr__(self) -> str:
        last = self._partitions[-1]
        heading = f"Elbow of {last.space.describe_size()} ({last.describe_method()})"
        return "\n".join([heading, str(self.table.round(3)), *last.space.describe_left_out()])


@spelled_out()
def elbow(data: Any, max_k: int = 10, **options: Unpack[KMeansOptions]) -> Elbow:
    """k-means for k = 1..max_k, or up to the number of different rows. The sum of squares never rises.

    Where the start would make the curve rise, that k starts instead from the centres before it and one more.

    Parameters:
        data: The table, or a result of `kmeans` whose settings to use.
        max_k: The largest k.
        **options: Those of `kmeans`, with a table.

    Returns:
        The curve, and the partition at each k.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.elbow(cw.datasets.iris(), 3).wss.round().tolist()
        [596.0, 221.0, 139.0]
    """
    max_k, keywords = whole_number("max_k", max_k), checked(described(KMeansOptions), options)
    if isinstance(data, KMeansPartition) and keywords:
        raise ValueError("A k-means result brings its own settings. To change them, pass its table.")
    if not isinstance(keywords.get("start"), str | None):
        raise ValueError("An elbow tries every k, so it takes no given centres.")
    source: Any = data if isinstance(data, KMeansPartition) else KMEANS(data, {**keywords, "k": 1})
    cloud = source.fitted_cloud()
    last, partitions = len(distinct_rows(filled(cloud), max_k)), list[KMeansPartition]()
    with task("Elbow", last) as advance:
        for k in range(1, last + 1):
            part = source if k == source.k else source.refit(k=k)
            if partitions and (part.k < k or part.cost > partitions[-1].cost):
                start = grown(cloud, partitions[-1].model.means, np.random.default_rng(k))
                part = part.again(start=centres_table(part.space, start))
            partitions.append(part)
            advance(1)
    return Elbow(partitions)
