"""The methods by which every partition explains itself."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import pandas as pd

from clusterwidgets.analysis.describing.crosstab import Crosstab
from clusterwidgets.analysis.describing.discriminant import Discriminant
from clusterwidgets.analysis.describing.features import Features, On, features_of, groups_of
from clusterwidgets.analysis.describing.importance import anova_table, importance_by_cluster, importance_table
from clusterwidgets.analysis.describing.members import notable_members
from clusterwidgets.analysis.describing.profile import Profile
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.cluster_names import checked_names, cluster_index
from clusterwidgets.engine.arrays import Ints


class Described:
    space: Space
    members: Ints
    k: int
    _names: Mapping[int, str] = {}

    @property
    def names(self) -> dict[int, str]:
        """Your names for the clusters, by number. Set a dict, a list with one for each, or None.

        Every table then shows a cluster's name in place of its number. `labels` and `predict` stay numbers.
        """
        return dict(self._names)

    @names.setter
    def names(self, names: Any) -> None:
        self._names = checked_names(names, self.k)

    def with_names(self, names: Mapping[int, str | None]) -> Self:
        """The same clusters under names that were checked earlier, leaving this result as it is."""
        if (wanted := {number: name for number, name in names.items() if name}) == self._names:
            return self
        named = copy(self)
        named._names = wanted
        return named

    def profile(self, on: On = "all", data: Any = None) -> Profile:
        """Means, medians, spread, category shares and standardised differences, in original units.

        Parameters:
            on: "variables" (those clustered on), "annotations", "all", or a list of names.
            data: Another table about the same rows, whose columns count as annotations.

        Returns:
            Its tables, each with a row a cluster.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).profile().means["Petal.Length"].round(1).tolist()
            [4.4, 1.5, 5.5]
        """
        return Profile(self, features_of(self.space, on, data))

    def describe(self, on: On = None, data: Any = None, *, most: int = 3) -> pd.Series:
        """One line a cluster, such as "high Murder and Assault, low UrbanPop".

        It names the `most` variables that are farthest from the overall mean, by at least half a standard
        deviation; if there are none, those that are "slightly" so, by a fifth.

        Parameters:
            on, data: As in `profile`. Default: the columns of `data` if it is given, and else the variables.
            most: How many variables a line may name.

        Returns:
            Text, by cluster.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).cut(2).describe(most=1).tolist()
            ['low Assault', 'high Assault']
        """
        return self.profile(on, data).describe(most)

    def typical(self, count: int = 3) -> pd.DataFrame:
        """Each cluster's members with the least mean distance to the others; the first is its medoid.

        `position` counts input rows from 0. Past 100,000 rows a sample picks a shortlist, whose figures
        are exact, and `screened` is True.

        Parameters:
            count: How many of each cluster.

        Returns:
            A row a member, by cluster and rank.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).cut(2).typical(1)["name"].tolist()
            ['Kansas', 'New Mexico']
        """
        return notable_members(self, count)["typical"]

    def doubtful(self, count: int = 3) -> pd.DataFrame:
        """Each cluster's members with the lowest silhouettes, and the `neighbor` that they lean towards.

        Parameters:
            count: How many of each cluster.

        Returns:
            A row a member, as from `typical`.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.hierarchical(cw.datasets.usarrests()).cut(2).doubtful(1)["name"].tolist()
            ['Missouri', 'North Carolina']
        """
        return notable_members(self, count)["doubtful"]

    def crosstab(self, by: Any) -> Crosstab:
        """The clusters against a column, named or given, with chi-square and a correspondence map.

        Numbers with more than 12 distinct values are cut into fifths.

        Parameters:
            by: A column's name, or one value a row.

        Returns:
            The `counts`, the test and the map.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).crosstab("Species").counts["setosa"].tolist()
            [0, 50, 0]
        """
        return Crosstab(self, by)

    def discriminant(self, on: On = None, data: Any = None, *, priors: str = "sizes") -> Discriminant:
        """Linear discriminant analysis with a leave-one-out confusion table.

        On the variables it is a rule for new cases; only `on="annotations"`, or other columns that were not
        clustered on, can validate the clusters.

        Parameters:
            on, data: As in `profile`. Default: the columns of `data` if it is given, and else the variables.
            priors: "sizes", as in R, or "equal", as in SPSS.

        Returns:
            The rule, with its `accuracy`.

        Examples:
            >>> import clusterwidgets as cw
            >>> round(cw.kmeans(cw.datasets.iris(), 3).discriminant().accuracy, 2)
            0.93
        """
        return Discriminant(self, features_of(self.space, on, data), priors)

    def anova(self, on: On = None, data: Any = None) -> pd.DataFrame:
        """One-way analysis of variance of each numeric variable, as SPSS prints it after k-means.

        `role` is "descriptive" for a variable that was clustered on: the clusters were built to differ on
        it, so its p-value tests nothing. It is "validation" for the others.

        Parameters:
            on, data: As in `profile`. Default: the columns of `data` if it is given, and else the variables.

        Returns:
            A row a variable.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).anova()["F"].round().tolist()
            [219.0, 80.0, 861.0, 526.0]
        """
        return anova_table(self.profile(on, data).features, groups_of(self))

    def importance(self, on: On = None, data: Any = None, *, by_cluster: bool = False) -> pd.DataFrame:
        """How well each variable tells the clusters apart, from 0 to 1 for the best.

        It is -log p over the largest -log p, from F for numbers and chi-square for categories. `effect`
        is eta or Cramér's V.

        Parameters:
            on, data: As in `profile`. Default: the columns of `data` if it is given, and else the variables.
            by_cluster: Instead test each cluster against all rows, by t or chi-square. It `stands_out` where
                the statistic passes `critical`, the 5% level divided among the clusters.

        Returns:
            A row a variable, or for each cluster and variable.

        Examples:
            >>> import clusterwidgets as cw
            >>> cw.kmeans(cw.datasets.iris(), 3).importance()["importance"].idxmax()
            'Petal.Length'
        """
        features, groups = self._as_tested(self.profile(on, data).features), groups_of(self)
        if by_cluster:
            return importance_by_cluster(features, groups, cluster_index(self))
        return importance_table(features, groups)

    def _as_tested(self, features: Features) -> Features:
        return features
