"""The tables that describe clusters, for the report and the workbook alike."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from textwrap import shorten

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from clusterwidgets.analysis.describing.crosstab import SPARSE_EXPECTED, SPARSE_SHARE
from clusterwidgets.analysis.describing.features import Features, features_of, groups_of
from clusterwidgets.analysis.describing.importance import importance_table
from clusterwidgets.analysis.describing.labels import Labels
from clusterwidgets.analysis.describing.profile import Profile
from clusterwidgets.analysis.describing.summary import MARKED, SLIGHT, category_lines
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.binning import brief
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.describing.contingency import expected_counts
from clusterwidgets.engine.describing.moments import moments, one_way, ratio
from clusterwidgets.export.report.blocks import (
    COUNT,
    P_VALUE,
    SHARE,
    Cell,
    Row,
    Table,
    cells,
    form_for,
    in_bold,
    sentences,
)
from clusterwidgets.export.sharing import seen_in
from clusterwidgets.payload.palette import cluster_color

# The shades of a mean, by the standard deviations that it lies from the overall one.
STEPS = np.array([-1, -MARKED, -SLIGHT, SLIGHT, MARKED, 1])
FILLS = ("#9dc3e6", "#c5dcf0", "#e6f0f9", None, "#fdece5", "#f9cfbd", "#f2a88c")
SHADES = (
    "Orange is above the value for all and blue below it, in shades that begin at "
    f"{SLIGHT}, {MARKED} and 1 standard deviation."
)


class Tables:
    """Columns are known by their places among the `features`: the variables, and then the annotations."""

    def __init__(self, partition: Partition, names: Mapping[int, str], colors: Mapping[int, str]) -> None:
        self.partition, self.space, self.names, self.colors = (
            partition.with_names({}),
            partition.space,
            names,
            colors,
        )
        self.labels, self.groups = Labels(self.space), groups_of(partition)
        self.noun = "variable" if self.space.item_noun == "variable" else "case"
        self.variables = np.arange(len(self.space.variables))
        # Rows that have only numbers say nothing about clusters of columns.
        is_nameless = self.space.of_columns and is_numeric_dtype(self.space.row_names)
        self.can_profile = bool(self.space.variables) and not is_nameless

    def cluster(self, number: int) -> Cell:
        usual, name = f"Cluster {number}" if number else "Noise", self.names.get(number)
        text = f"{number} {name}" if name and name != usual else usual
        return Cell(text, color=self.colors.get(number) or cluster_color(number))

    @cached_property
    def clusters(self) -> Row:
        return [*map(self.cluster, range(1, self.partition.k + 1))]

    @cached_property
    def features(self) -> Features:
        """Named steps are counted as categories, unless there are several and they were clustered on."""
        found = features_of(self.space, "all")
        levels, ordered = dict(found.levels), found.ordered.copy()
        for column, each in found.levels.items():
            is_named = any(isinstance(level, str) for level in each)
            ordered[column] &= not is_named or (len(each) > 2 and column < len(self.variables))
            if not ordered[column]:
                levels[column] = [self.labels.category(found.names[column], level) for level in each]
        return replace(found, levels=levels, ordered=ordered)

    @property
    def annotations(self) -> Ints:
        return np.arange(len(self.variables), len(self.features.names))

    @cached_property
    def scales(self) -> dict[Hashable, str]:
        if not self.space.variables or self.space.of_columns:
            return {}
        found, names = self.features, self.space.variables
        return {
            names[column]: self.labels.scale(names[column], found.levels.get(column), found.values[:, column])
            for column in self.variables[found.ordered[self.variables]].tolist()
        }

    @cached_property
    def tests(self) -> pd.DataFrame:
        return importance_table(self.features, self.groups).reset_index()

    def by_effect(self, columns: Ints) -> Ints:
        return columns[np.argsort(-self.tests["effect"].to_numpy()[columns], kind="stable")]

    def sizes(self, most: int, silhouettes: pd.Series | None = None) -> Table:
        """Of the first `most` clusters."""
        partition, sizes = self.partition, self.partition.sizes
        columns = {f"{self.noun.capitalize()}s": (partition.counts, COUNT, self.space.n)}
        if self.space.case_weights is not None:
            columns["Weighted"] = sizes, ",.1f", sizes.sum()
        columns["Share"] = sizes / sizes.sum(), ".1%", 1
        if silhouettes is not None:
            means = pd.Series(silhouettes.to_numpy()[self.space.rows]).groupby(partition.members).mean()
            columns["Mean silhouette"] = means, ".2f", silhouettes.mean()
        head, last = (
            cells("Cluster", *columns),
            [Cell("All"), *(Cell(all_, form) for _, form, all_ in columns.values())],
        )
        numbers = [*range(1, min(partition.k, most) + 1), *[0] * bool(partition.noise)]
        values = [(each.reindex(numbers).tolist(), form) for each, form, _ in columns.values()]
        rows = [
            [self.cluster(number), *(Cell(each[place], form) for each, form in values)]
            for place, number in enumerate(numbers)
        ] + [in_bold(last)]
        if self.can_profile and 1 < partition.k <= most:
            lines = ["What sets it apart", *self._descriptions(), "", ""]
            for row, line in zip([head, *rows], lines, strict=False):
                row.append(Cell(line))
        rest = f"The first {most:,} of {partition.k:,} clusters." if partition.k > most else ""
        return Table("The clusters", head, rows, rest)

    def _descriptions(self) -> list[str]:
        found = self.features.take(self.variables)
        worded = pd.Index([*map(self.labels.in_a_sentence, found.names)])
        return Profile(self.partition, replace(found, names=worded)).describe().tolist()

    def words(self, shown: Space) -> Table:
        """Of embedded texts, which are quoted if they are on show."""
        profile = seen_in(shown, self.partition).profile("variables")
        rows = [
            [cluster, Cell(", ".join(words))]
            for cluster, words in zip(self.clusters, profile.words, strict=True)
        ]
        for row, texts in zip(rows, profile.texts if shown.shows_texts else (), strict=False):
            row.append(Cell(" ".join(f"“{shorten(text, 200, placeholder='…')}”" for text in texts)))
        head = cells("Cluster", "Distinctive words", *["Most typical texts"] * shown.shows_texts)
        return Table("The clusters in words", head, rows)

    def members(self) -> Table:
        names = self.space.names[self.space.rows]
        titles = pd.Series([*map(self.labels.title if self.space.of_columns else str, names)])
        lists = titles.groupby(self.partition.members).agg(
            ("; " if titles.str.contains(",").any() else ", ").join
        )
        numbers = sorted(lists.index, key=lambda number: not number)
        rows = [[self.cluster(number), Cell(lists[number])] for number in numbers]
        return Table("The members of each cluster", cells("Cluster", "Members"), rows)

    def _by_cluster(self, caption: str, rows: list[Row], *notes: str | None) -> Table:
        weighted = None if self.space.case_weights is None else "Cases are weighted."
        head = [*cells("Variable" if self.noun == "case" else "Case", "All"), *self.clusters]
        return Table(caption, head, rows, sentences(*notes, weighted), before_clusters=2)

    def profile(self, columns: Ints, most_categories: int, hidden: Mapping[int, np.ndarray] = {}) -> Table:
        """`hidden` masks, for some columns, the clusters whose values are not to be given."""
        found, sizes = self.features.take(columns), self.partition.counts.loc[1:].tolist()
        each = moments(found.numbers, self.groups)
        whole = each.pooled()
        averaged = iter(zip(whole.means.tolist(), each.means.T, whole.sds.tolist(), strict=True))
        rows = [[Cell(f"Number of {self.noun}s"), *(Cell(size, COUNT) for size in [sum(sizes), *sizes])]]
        for place, (column, name) in enumerate(zip(columns.tolist(), found.names, strict=True)):
            heading, blank = Cell(self.labels.title(name)), np.where(hidden.get(column, False), np.nan, 0)
            if found.ordered[place]:
                overall, means, spread = next(averaged)
                rows.append([heading, *_shaded(overall, means + blank, spread, form_for(spread, overall))])
                continue
            if len(category_lines(name, found.levels[place])) > 1 or isinstance(found.levels[place][0], str):
                rows.append([heading, *[Cell()] * (len(sizes) + 1)])
                heading = Cell()
            for level, overall, shares in self._shares(column, most_categories):
                line = _shaded(overall, shares + blank, np.sqrt(overall * (1 - overall)), SHARE)
                rows.append([heading if heading.value else Cell(level, is_indented=True), *line])
        has_means, has_shares = len(found.numeric) > 0, bool(found.nominal)
        caption = " and ".join(["means"] * has_means + ["percentages"] * has_shares).capitalize()
        within = "Percentages are of the cluster’s cases that have a value." if has_shares else None
        return self._by_cluster(f"{caption} by cluster", rows, self._codes(found), within, SHADES)

    def _codes(self, found: Features) -> str:
        scales = {*filter(None, map(self.scales.get, found.names))}
        if len(scales) > 1:
            return "The table of variables says how ordered answers are counted."
        return "".join(f"Ordered answers count as {scale}." for scale in scales)

    def _counts(self, column: int) -> tuple[Floats, Floats]:
        return self.groups.tally(self.features.values[:, column], len(self.features.levels[column]))

    def _shares(self, column: int, most: int) -> Iterator[tuple[str, float, Floats]]:
        """The commonest categories, and then all the others as one."""
        levels, counts = self.features.levels[column], self._counts(column)[0]
        totals, lines = counts.sum(axis=0), category_lines("", levels)
        held = [place for place in lines if totals[place] or len(lines) == 1]
        ranked = sorted(held, key=lambda place: -totals[place])
        rare = ranked[most - 1 :] if len(held) > most else []
        groups = [(brief(levels[place]), [place]) for place in sorted({*held} - {*rare})]
        for text, places in groups + [(f"{len(rare):,} others", rare)] * bool(rare):
            some = counts[:, places].sum(axis=1)
            yield text, float(ratio(some.sum(), totals.sum())), ratio(some, counts.sum(axis=1))

    def spreads(self, columns: Ints) -> Table:
        found = self.features.take(columns[self.features.ordered[columns]])
        each = moments(found.numbers, self.groups)
        whole, rows = each.pooled(), []
        for name, mean, spread, own in zip(
            found.names, whole.means, whole.sds, each.sds.T.tolist(), strict=True
        ):
            form = form_for(spread, mean)
            rows.append([Cell(self.labels.title(name)), *(Cell(sd, form) for sd in [float(spread), *own])])
        return self._by_cluster("Standard deviations by cluster", rows)

    def separation(self, columns: Ints) -> Table:
        columns, found = self.by_effect(columns), self.features
        within = np.full(len(found.names), np.nan)
        within[found.numeric] = one_way(moments(found.numbers, self.groups)).df_within
        rows, tests = [], self.tests.iloc[columns]
        for column, test in zip(columns.tolist(), tests.to_dict("records"), strict=True):
            name = (
                f"F({test['df']:.0f},\xa0{within[column]:.0f})"
                if test["test"] == "F"
                else f"χ²({test['df']:.0f})"
            )
            marks = "*" * bool(found.clustered[column]) + "†" * self._is_sparse(column)
            numbers = Cell(test["statistic"], ",.1f"), Cell(test["p"], P_VALUE), Cell(test["effect"], ".2f")
            rows.append([*cells(self.labels.title(test["variable"]), name + marks), *numbers])
        marked = "".join(row[1].text for row in rows)
        note = sentences(
            "The effect runs from 0 to 1: it is η for an analysis of variance (F), and Cramér’s V for χ².",
            "* The clusters were built to differ on this or a near copy, so p only describes them."
            * ("*" in marked),
            f"† Many cells expect fewer than {SPARSE_EXPECTED} cases, so p is rough." * ("†" in marked),
        )
        return Table(
            "What separates the clusters", cells("Variable", "Test", "Statistic", "p", "Effect"), rows, note
        )

    def _is_sparse(self, column: int) -> bool:
        if self.features.ordered[column]:
            return False
        expected = expected_counts(self.groups.as_cases(*self._counts(column)))
        return bool(
            ((expected > 0) & (expected < SPARSE_EXPECTED)).sum() > SPARSE_SHARE * (expected > 0).sum()
        )


def _shaded(overall: float, values: Floats, spread: float, form: str) -> Row:
    steps = STEPS.searchsorted(
        np.nan_to_num((values - overall) / spread) if spread > 0 else np.zeros(len(values))
    )
    shaded = (Cell(value, form, fill=FILLS[step]) for value, step in zip(values.tolist(), steps, strict=True))
    return [Cell(overall, form), *shaded]
