"""What the Profiles pages and the tooltips of clusters and splits ask for. Rows go by input position."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.features import Features, features_of
from clusterwidgets.analysis.describing.importance import anova_table, importance_by_cluster, importance_table
from clusterwidgets.analysis.describing.labels import Labels
from clusterwidgets.analysis.describing.members import notable_members
from clusterwidgets.analysis.describing.profile import Profile
from clusterwidgets.analysis.describing.summary import Summary, summarise
from clusterwidgets.analysis.describing.texts import distinctive_words
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import title
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.boxes import box_summary
from clusterwidgets.engine.describing.moments import Groups, moments, ratio
from clusterwidgets.engine.validity.squares import cluster_means
from clusterwidgets.payload.rows import shortened
from clusterwidgets.payload.scene import Scene, remembered
from clusterwidgets.payload.tables import table_payload, without_rounding

MOST_CLUSTERS = 40
MOST_LINES = 120
MOST_BOXES = 36
# Up to this many variables keep the table's order; of more, the most telling come first.
IN_TABLE_ORDER = 14
SPLIT_VARIABLES = 3


@remembered()
def features_in(scene: Scene, on: str) -> Features:
    return features_of(scene.space, on)


@remembered()
def _labels(scene: Scene) -> Labels:
    return Labels(scene.space)


def _titled(scene: Scene, column: Hashable, line: Hashable) -> str:
    """A line is named after its column, and may go on with a category."""
    return title(line).replace(title(column), _labels(scene).title(column), 1)


def _require_clusters(part: Partition) -> None:
    if not part.k:
        raise ValueError(f"Every {part.space.item_noun} is noise, so there is no cluster to describe.")


def require_few_clusters(part: Partition) -> None:
    _require_clusters(part)
    if part.k > MOST_CLUSTERS:
        raise ValueError(f"This page shows 1 to {MOST_CLUSTERS} clusters, and there are {part.k:,}.")


@remembered(most=2)
def _profile(scene: Scene, part: Partition, on: str = "all") -> Profile:
    return Profile(part, features_in(scene, on))


def _shown(strengths: Floats, clustered: np.ndarray, most: int) -> Ints:
    """The variables and then the annotations."""
    if len(strengths) <= IN_TABLE_ORDER:
        return np.arange(len(strengths))
    strongest = np.argsort(-strengths, kind="stable")[:most]
    return strongest[np.argsort(~clustered[strongest], kind="stable")]


def _lines(profile: Profile, most: int, numeric: bool = False) -> Ints:
    summary, features = profile.summary, profile.features
    lines = np.flatnonzero(features.ordered[summary.columns] | (not numeric))
    explained = profile.sizes["share"].to_numpy() @ np.nan_to_num(summary.differences[:, lines]) ** 2
    # A variable's categories stay together.
    strengths = pd.Series(explained).groupby(summary.columns[lines]).transform("max").to_numpy()
    if len(lines) > most:
        strengths = np.where(explained >= np.sort(explained)[-most], strengths, -1)
    return lines[_shown(strengths, summary.columns[lines] < len(profile.space.variables), most)]


def _narrowed(profile: Profile, part: Partition, variables: list[str] | None) -> Profile | None:
    """Of those of these variables that it has, in their order; None if it has none of them."""
    places = {title(name): place for place, name in enumerate(profile.features.names)}
    columns = [places[name] for name in variables or () if name in places]
    return Profile(part, profile.features.take(np.array(columns))) if columns else None


def descriptions(scene: Scene, part: Partition) -> dict[str, Any]:
    _require_clusters(part)
    profile = _profile(scene, part, "variables")
    sizes = profile.sizes
    if _labels(scene).titles and not profile.is_of_texts:
        worded = pd.Index([*map(_labels(scene).in_a_sentence, profile.features.names)])
        profile = Profile(part, replace(profile.features, names=worded))
    return {
        "lines": [", ".join(words) or "no word stands out" for words in profile.words]
        if profile.is_of_texts and part.k > 1
        else profile.describe().tolist(),
        "texts": [[*map(shortened, texts)] for texts in profile.texts] if part.space.shows_texts else None,
        "shares": sizes["share"].tolist(),
        "weighted": None if part.space.case_weights is None else sizes["size"].tolist(),
    }


def differences(scene: Scene, part: Partition, variables: list[str] | None = None) -> dict[str, Any]:
    require_few_clusters(part)
    chosen = _narrowed(_profile(scene, part), part, variables)
    profile = chosen or _profile(scene, part)
    summary, gaps = profile.summary, profile.summary.differences
    overall = without_rounding(summary.overall, summary.spread)
    lines = [
        {
            "name": _titled(scene, profile.features.names[summary.columns[line]], summary.labels[line]),
            "isShare": summary.is_share[line],
            "clustered": profile.features.clustered[summary.columns[line]],
            "overall": overall[line],
            "means": summary.means[:, line].tolist(),
            "differences": gaps[:, line].tolist(),
        }
        for line in (range(len(summary.labels)) if chosen else _lines(profile, MOST_LINES))
    ]
    return {"lines": lines, "total": len(summary.labels)}


def _numeric_columns(profile: Profile, most: int, chosen: bool = False) -> Ints:
    if not len(profile.features.numeric):
        raise ValueError("These variables are all categories. Summary shows their shares.")
    if chosen:
        return profile.features.numeric
    return pd.unique(profile.summary.columns[_lines(profile, most, numeric=True)])


def statistics(
    scene: Scene, part: Partition, statistic: str, variables: list[str] | None = None
) -> dict[str, Any]:
    require_few_clusters(part)
    chosen = _narrowed(_profile(scene, part), part, variables)
    whole = chosen or _profile(scene, part)
    if statistic == "shares":
        table = whole.shares
        if table.empty:
            raise ValueError("There are no categories among these columns.")
        table = table.set_axis(
            [f"{_labels(scene).title(pair[0])} = {pair[1]}" for pair in table.columns], axis=1
        )
        total = table.shape[1]
    else:
        profile = Profile(part, whole.features.take(_numeric_columns(whole, MOST_LINES, bool(chosen))))
        table, total = (
            getattr(profile, statistic).rename(columns=_labels(scene).title),
            len(whole.features.numeric),
        )
    return {"table": table_payload(table.T.iloc[:MOST_LINES].rename_axis(None)), "total": total}


def boxes(scene: Scene, part: Partition, variables: list[str] | None = None) -> dict[str, Any]:
    require_few_clusters(part)
    chosen = _narrowed(_profile(scene, part), part, variables)
    profile = chosen or _profile(scene, part)
    features = profile.features.take(_numeric_columns(profile, MOST_BOXES, bool(chosen)))
    weights, clusters = part.space.case_weights, profile.groups.rows()
    panels = [
        {
            "name": _labels(scene).title(name),
            "boxes": [
                box_summary(values[rows], None if weights is None else weights[rows]).plain(
                    part.space.rows[rows]
                )
                for rows in clusters
            ],
        }
        for name, values in zip(features.names, features.numbers.T, strict=True)
    ]
    return {"panels": panels, "total": len(profile.features.numeric)}


def stars(scene: Scene, part: Partition) -> dict[str, Any]:
    """Each cluster's mean of the variables that the browser holds, in its codes."""
    require_few_clusters(part)
    values = part.space.values[:, scene.shown_variables]
    return {"means": cluster_means(values, part.members, part.k, part.space.case_weights).tolist()}


def members(scene: Scene, part: Partition, count: int) -> dict[str, Any]:
    require_few_clusters(part)
    tables = notable_members(part, count)
    found: dict[str, Any] = {"screened": tables["typical"]["screened"].any()}
    for kind, table in tables.items():
        plain = table.reset_index().astype({"name": str, "neighbor": float})
        found[kind] = plain[["cluster", "rank", "name", "position", "silhouette", "neighbor"]].to_dict(
            "records"
        )
    return found


def _compared(scene: Scene, part: Partition) -> Profile:
    require_few_clusters(part)
    if part.k < 2:
        raise ValueError("There is only one cluster, and so nothing to tell apart.")
    return _profile(scene, part)


def _ranked(scene: Scene, table: pd.DataFrame, strengths: pd.Series) -> dict[str, Any]:
    order = np.argsort(-strengths.to_numpy(), kind="stable")[:MOST_LINES]
    lines = table.iloc[order].assign(name=[*map(_labels(scene).title, table.index[order])])
    return {"lines": lines.to_dict("records"), "total": len(table)}


def importance(scene: Scene, part: Partition, cluster: int | None) -> dict[str, Any]:
    profile = _compared(scene, part)
    if cluster is None or cluster > part.k:
        table = importance_table(profile.features, profile.groups)
        return _ranked(scene, table, table["importance"])
    table = importance_by_cluster(profile.features, profile.groups, profile.sizes.index)
    table = table[table.index.get_level_values("cluster") == cluster].droplevel("cluster")
    # Roots put chi-square on the footing of t. JSON has no infinity.
    reach = table["statistic"] / table["critical"]
    table["reach"] = reach.where(table["test"] == "t", np.sqrt(reach.abs())).clip(-1e300, 1e300)
    return _ranked(scene, table, table["reach"].abs())


def anova(scene: Scene, part: Partition) -> dict[str, Any]:
    profile = _compared(scene, part)
    table = anova_table(profile.features.take(_numeric_columns(profile, MOST_LINES)), profile.groups)
    table = table.rename(index=_labels(scene).title).rename_axis(None)
    return {"table": table_payload(table), "total": len(profile.features.numeric)}


@remembered()
def _overall(scene: Scene) -> Summary:
    features = features_in(scene, "variables")
    whole = Groups(np.ones(scene.space.n, np.intp), 1, scene.space.case_weights, frequencies=False)
    return summarise(features, whole, moments(features.numbers, whole), keep_unused=True)


def split(scene: Scene, part: Partition, slots: list[int]) -> dict[str, Any]:
    """What most separates the slots first..middle from middle..last, in sds of the whole table."""
    first, middle, last = slots
    rows = scene.items[first:last]
    if scene.space.texts is not None:
        labels = np.zeros(scene.n, np.intp)
        labels[rows] = 1 + (np.arange(first, last) >= middle)
        return {
            "words": [", ".join(words) for words in distinctive_words(scene.space, labels, 2, 3)],
            "lines": [],
        }
    features, weights = features_in(scene, "variables"), scene.space.case_weights
    overall = _overall(scene)
    sides = Groups(1 + (np.arange(first, last) >= middle), 2, None if weights is None else weights[rows])
    branch = replace(features, values=features.values[rows])
    left, right = summarise(branch, sides, moments(branch.numbers, sides), keep_unused=True).means
    strongest = overall.strongest(np.abs(ratio(left - right, overall.spread)), SPLIT_VARIABLES, 1e-9)
    return {
        "lines": [
            {
                "name": _titled(scene, features.names[overall.columns[line]], overall.labels[line]),
                "isShare": overall.is_share[line],
                "means": [left[line], right[line]],
            }
            for line in strongest
        ]
    }


PROFILE_REQUESTS: dict[str, Any] = {
    f"profile {answer.__name__}": answer
    for answer in (descriptions, differences, statistics, boxes, stars, members, importance, anova, split)
}
