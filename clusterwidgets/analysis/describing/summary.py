"""Each group's mean of every number and share of every category, side by side, and the same in words."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Features
from clusterwidgets.data.messages import title
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.describing.moments import Groups, Moments, ratio

# Standardised differences that earn a word, and that earn one with "slightly" if nothing else does.
MARKED = 0.5
SLIGHT = 0.2


@dataclass(frozen=True)
class Summary:
    """A line is a variable that has a mean, or one category of another. Arrays are groups by lines."""

    labels: list[Hashable]
    # The feature behind each line, and whether the line is a share.
    columns: Ints
    is_share: np.ndarray
    means: Floats
    overall: Floats
    # The standard deviation over all groups; for a share p, √(p(1 − p)).
    spread: Floats

    @property
    def differences(self) -> Floats:
        return np.where(self.spread == 0, self.means * 0, ratio(self.means - self.overall, self.spread))

    def strongest(self, strengths: Floats, most: int, least: float) -> list[int]:
        """The lines of greatest strength, one a variable."""
        found: dict[int, int] = {}
        strong = np.flatnonzero(strengths >= least)
        for line in strong[np.argsort(-strengths[strong], kind="stable")].tolist():
            found.setdefault(int(self.columns[line]), line)
            if len(found) == most:
                break
        return list(found.values())


def shares_of(features: Features, groups: Groups, column: int) -> tuple[Floats, Floats]:
    """Of each category among the filled cells: by group, and overall."""
    table, _ = groups.tally(features.values[:, column], len(features.levels[column]))
    return ratio(table, table.sum(axis=1, keepdims=True)), ratio(table.sum(axis=0), table.sum())


def category_lines(name: Hashable, levels: list[Any]) -> dict[int, str]:
    """The label of each category that gets a line. Of true and false, or 1 and 0, only the first does."""
    if levels in ([0, 1], [1]):
        return {len(levels) - 1: title(name)}
    return {place: f"{title(name)} = {level}" for place, level in enumerate(levels)}


def summarise(features: Features, groups: Groups, numbers: Moments, keep_unused: bool = False) -> Summary:
    """`keep_unused` gives a line to categories that do not occur, so that any rows give the same lines."""
    # The shares of two named levels say more than their mean, whatever their order.
    pairs = [
        column
        for column, levels in features.levels.items()
        if len(levels) == 2 and isinstance(levels[0], str)
    ]
    whole, averaged = numbers.pooled(), ~np.isin(features.numeric, pairs)
    columns = features.numeric[averaged].tolist()
    labels: list[Hashable] = features.names[columns].tolist()
    means, overall, spread = [numbers.means[:, averaged]], [whole.means[averaged]], [whole.sds[averaged]]
    for column in sorted({*features.nominal, *pairs}):
        shares, of_all = shares_of(features, groups, column)
        lines = category_lines(features.names[column], features.levels[column])
        kept = [place for place in lines if of_all[place] > 0 or len(lines) == 1 or keep_unused]
        labels += [lines[place] for place in kept]
        columns += [column] * len(kept)
        means.append(shares[:, kept])
        overall.append(of_all[kept])
        spread.append(np.sqrt(of_all[kept] * (1 - of_all[kept])))
    order = np.argsort(columns, kind="stable")
    return Summary(
        [labels[line] for line in order],
        np.array(columns, np.intp)[order],
        order >= averaged.sum(),
        *(np.hstack(parts)[..., order] for parts in (means, overall, spread)),
    )


def in_words(summary: Summary, differences: Floats, means: Floats, most: int) -> str:
    """One group's line, such as "high Murder and Assault, low UrbanPop"."""
    if np.isnan(differences).all():
        return "no values"
    strengths = np.abs(differences)
    # What a cluster is says more than what it is not.
    strengths += np.where(summary.is_share & (differences >= MARKED), 1e-6, 0)
    marked = summary.strongest(strengths, most, MARKED)
    by_word: dict[str, list[str]] = {}
    for line in marked or summary.strongest(strengths, most, SLIGHT):
        above = differences[line] > 0
        if summary.is_share[line]:
            word = _how_often(means[line], above)
        else:
            word = ("" if marked else "slightly ") + ("high" if above else "low")
        by_word.setdefault(word, []).append(title(summary.labels[line]))
    phrases = [
        f"{word} {_joined(by_word[word])}" for word in sorted(by_word, key=lambda word: "high" not in word)
    ]
    return ", ".join(phrases) or "near the average throughout"


def _how_often(share: float, above: bool) -> str:
    if above:
        return "always" if share == 1 else "mostly" if share > 0.5 else "more often"
    return "never" if share == 0 else "rarely" if share < 0.2 else "less often"


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def contrast(summary: Summary, pair: Floats, names: Sequence[Hashable]) -> pd.DataFrame:
    """Two groups' means, and their difference in overall standard deviations, largest first."""
    gaps = ratio(pair[0] - pair[1], summary.spread)
    order = np.argsort(-np.abs(gaps), kind="stable")
    index = pd.Index(summary.labels, name="variable", tupleize_cols=False)
    return pd.DataFrame(np.column_stack([*pair, gaps]), index, [*names, "difference"]).iloc[order]
