"""The clusters in the units of the data."""

from collections.abc import Callable
from functools import cached_property
from html import escape
from textwrap import shorten

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Clusters, Features, groups_of, with_whole_clusters
from clusterwidgets.analysis.describing.summary import Summary, contrast, in_words, shares_of, summarise
from clusterwidgets.analysis.describing.texts import distinctive_words, typical_texts
from clusterwidgets.data.cluster_names import cluster_index
from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import counted, figure
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.describing.moments import Moments, moments, quantiles_of_columns, ratio

QUARTILES = {"min": 0.0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1.0}


class _Sentences(pd.Series):
    """A Series that prints its text whole."""

    def __repr__(self) -> str:
        width = max((len(str(cluster)) for cluster in self.index), default=0)
        return "\n".join(f"{cluster!s:{width}}  {line}" for cluster, line in self.items())


class Profile:
    """Tables with a row for each cluster, in original units, over the cells that are filled.

    Case weights apply throughout, and noise is left out. Each table is computed on first use.
    """

    def __init__(self, part: Clusters, features: Features) -> None:
        self.space, self.groups = part.space, groups_of(part)
        self.features = with_whole_clusters(features, part)
        self._clusters = cluster_index(part)
        self.is_of_texts = self.space.texts is not None and self.space.variables[0] in features.names

    @cached_property
    def moments(self) -> Moments:
        return moments(self.features.numbers, self.groups)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.features, self.groups, self.moments)

    @cached_property
    def _quartiles(self) -> dict[str, Floats]:
        numbers, weights = self.features.numbers, self.groups.weights
        found = np.empty((len(QUARTILES), self.groups.k, numbers.shape[1]))
        for cluster, rows in enumerate(self.groups.rows()):
            own = None if weights is None else weights[rows]
            found[:, cluster] = quantiles_of_columns(numbers[rows], [*QUARTILES.values()], own)
        return dict(zip(QUARTILES, found, strict=True))

    def _by_variable(self, cells: Floats) -> pd.DataFrame:
        return pd.DataFrame(cells, self._clusters, self.features.names[self.features.numeric], copy=True)

    @property
    def sizes(self) -> pd.DataFrame:
        """Each cluster's rows, its size (their summed case weights), and its share of all clusters."""
        groups = self.groups
        rows, size = (np.bincount(groups.labels, by, groups.k + 1)[1:] for by in (None, groups.weights))
        return pd.DataFrame({"rows": rows, "size": size, "share": ratio(size, size.sum())}, self._clusters)

    @property
    def means(self) -> pd.DataFrame:
        """An ordinal variable gives its mean level, counted from 1 unless the levels are numbers."""
        return self._by_variable(self.moments.means)

    @property
    def medians(self) -> pd.DataFrame:
        return self._by_variable(self._quartiles["median"])

    @property
    def sds(self) -> pd.DataFrame:
        """Sample standard deviations; NaN for a cluster of one."""
        return self._by_variable(self.moments.sds)

    @property
    def iqrs(self) -> pd.DataFrame:
        """Interquartile ranges."""
        return self._by_variable(self._quartiles["q3"] - self._quartiles["q1"])

    @property
    def statistics(self) -> pd.DataFrame:
        """By variable and cluster: the number of cases, mean, sd and five-number summary."""
        found = self.moments
        columns = {"n": found.weights, "mean": found.means, "sd": found.sds, **self._quartiles}
        index = pd.MultiIndex.from_product([self.features.names[self.features.numeric], self._clusters])
        return pd.DataFrame({name: cells.T.ravel() for name, cells in columns.items()}, index)

    @property
    def shares(self) -> pd.DataFrame:
        """The share of each category, under the column (variable, category)."""
        features, columns = self.features, sorted(self.features.levels)
        cells = [shares_of(features, self.groups, column)[0] for column in columns]
        pairs = [(features.names[column], level) for column in columns for level in features.levels[column]]
        sides = [
            pd.Index([pair[side] for pair in pairs], dtype="object", tupleize_cols=False) for side in (0, 1)
        ]
        index = pd.MultiIndex.from_arrays(sides, names=["variable", "category"])
        return pd.DataFrame(np.hstack([np.empty((self.groups.k, 0)), *cells]), self._clusters, index)

    @property
    def differences(self) -> pd.DataFrame:
        """(Cluster mean − overall mean) / overall sd. A category counts as a variable that is 1 or 0."""
        lines = pd.Index(self.summary.labels, name="variable", tupleize_cols=False)
        return pd.DataFrame(self.summary.differences, self._clusters, lines)

    @property
    def stars(self) -> pd.DataFrame:
        """The rays of a star plot: each mean between the variable's least value, 0, and its greatest, 1."""
        return self._by_variable(self._within_range(self.moments.means))

    @property
    def row_stars(self) -> pd.DataFrame:
        """The same for each input row."""
        rays = self.space.on_input(self._within_range(self.features.numbers), np.nan)
        return pd.DataFrame(rays, self.space.index, self.features.names[self.features.numeric])

    def _within_range(self, cells: Floats) -> Floats:
        low, high = np.fmin.reduce(self.features.numbers), np.fmax.reduce(self.features.numbers)
        return ratio(cells - low, high - low)

    def _of_texts(self, find: Callable[..., list[list[str]]], most: int) -> list[list[str]]:
        if self.space.texts is None:
            raise ValueError("These are not clusters of an embedding with a column of text beside it.")
        return find(self.space, self.groups.labels, self.groups.k, most)

    @cached_property
    def words(self) -> pd.Series:
        """For embedded texts: each cluster's ten most distinctive words."""
        return pd.Series(self._of_texts(distinctive_words, 10), self._clusters, name="words")

    @cached_property
    def texts(self) -> pd.Series:
        """For embedded texts: the three that are nearest to each cluster's mean."""
        return pd.Series(self._of_texts(typical_texts, 3), self._clusters, name="texts")

    def describe(self, most: int = 3) -> pd.Series:
        """One line a cluster, on the `most` variables in which it is farthest from the average.

        For embedded texts, it has twice as many distinctive words instead, and the most typical text.
        """
        most = whole_number("most", most)
        if self.is_of_texts:
            lines = [
                ", ".join(words) or "no word stands out"
                for words in self._of_texts(distinctive_words, 2 * most)
            ]
            for place, texts in enumerate(self.texts if self.space.shows_texts else ()):
                lines[place] += "".join(f": “{shorten(text, 100, placeholder='…')}”" for text in texts[:1])
        else:
            summary = self.summary
            lines = [
                in_words(summary, differences, means, most)
                for differences, means in zip(summary.differences, summary.means, strict=True)
            ]
        if self.groups.k == 1:
            lines = [f"all {'clustered ' * (0 in self.groups.labels)}{self.space.item_noun}s"]
        return _Sentences(lines, self._clusters, name="description")

    def contrast(self, a: int | str, b: int | str) -> pd.DataFrame:
        """What separates two clusters, by number or name: their means, and a − b in overall sds."""
        places = {each: place for place, title in enumerate(self._clusters) for each in (place + 1, title)}
        pair = [places.get(each, -1) for each in (a, b)]
        if pair[0] == pair[1] or -1 in pair:
            raise ValueError(f"Give two different clusters from 1 to {self.groups.k}, not {a!r} and {b!r}.")
        return contrast(self.summary, self.summary.means[pair], self._clusters[pair].tolist())

    def _overview(self) -> tuple[str, pd.DataFrame]:
        if self.is_of_texts:
            found = {
                "size": self.sizes["size"],
                "words": self.words.str.join(", "),
                "typical text": self.texts.str[0],
            }
            return f"Profile of {counted(self.groups.k, 'cluster')} of texts", pd.DataFrame(found)
        summary, weighted = self.summary, "" if self.groups.weights is None else "weighted "
        sizes = self.sizes["size"].to_numpy()
        cells = np.column_stack([np.append(sizes, sizes.sum()), np.vstack([summary.means, summary.overall])])
        table = pd.DataFrame(
            cells.T,
            pd.Index(["(size)", *summary.labels], tupleize_cols=False),
            pd.Index([*self._clusters, "all"], name="cluster"),
        )
        what = "means and shares" if summary.is_share.any() else "means"
        return f"Profile of {counted(self.groups.k, 'cluster')}: {weighted}{what}", table

    def __repr__(self) -> str:
        heading, table = self._overview()
        if self.is_of_texts:
            return f"{heading}\n{self.describe(5)!r}"
        return f"{heading}\n{table.to_string(float_format=figure, max_rows=40, max_cols=16)}"

    def _repr_html_(self) -> str:
        heading, table = self._overview()
        return f"<p>{escape(heading)}</p>{table.to_html(float_format=figure, max_rows=40, max_cols=16)}"
