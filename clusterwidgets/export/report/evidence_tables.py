"""The tables on how far to trust the clusters: the vote on k, the fit at each k, and stability."""

from collections.abc import Mapping
from typing import Any

from pandas.api.types import is_numeric_dtype

from clusterwidgets.analysis.choosing.best_k import BestK
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.stability.trials import Stability
from clusterwidgets.data.messages import counted
from clusterwidgets.export.report import blocks
from clusterwidgets.export.report.blocks import COUNT, SHARE, Cell, Row, Table, cells, in_words, sentences
from clusterwidgets.export.report.evidence import MOST_K, Evidence

MOST_NAMED = 8


def _marked(rows: list[Row], k: int | None) -> list[Row]:
    return [blocks.in_bold(row) if row[0].value == str(k) else row for row in rows]


def votes_table(vote: BestK, k: int) -> Table:
    rows = [
        [Cell(str(each)), Cell(votes, COUNT), Cell(", ".join(vote.choices.index[vote.choices.isin([each])]))]
        for each, votes in vote.votes[vote.votes > 0].items()
    ]
    abstaining = in_words([*vote.abstentions.index])
    note = sentences(*vote.remarks, abstaining and f"No vote from {abstaining}.")
    return Table("The indices’ votes", cells("k", "Votes", "Indices"), _marked(rows, k), note)


def fit_table(scores: Mapping[str, Any], partition: Partition) -> Table | None:
    wss = scores["wss"][: max(MOST_K, min(partition.k + 2, 2 * MOST_K))]
    if not (len(wss) > 1 and wss[0] > 0):
        return None
    form, means = blocks.form_for(wss[0] / 30), scores["silhouette"]
    rows = [
        [Cell(str(k + 1)), Cell(means[k], ".2f"), Cell(wss[k], form), Cell(1 - wss[k] / wss[0], SHARE)]
        for k in range(1, len(wss))
    ]
    is_listed = "nodes" not in partition.cut and not partition.noise
    return Table(
        "The fit at each k",
        cells("k", "Mean silhouette", "Within-cluster sum of squares", "Explained"),
        _marked(rows, partition.k if is_listed else None),
        f"Silhouettes are estimated from a random sample of {scores['scored']:,} rows."
        if scores["scored"] < partition.space.n
        else "",
    )


def stability_table(found: Stability, evidence: Evidence, clusters: Row, noun: str) -> Table:
    forms = {"jaccard": ".2f", "recovered": SHARE, "dissolved": SHARE, "verdict": ""}
    rows = [
        [cluster, *map(Cell, values, forms.values())]
        for cluster, values in zip(clusters, found.clusters[[*forms]].to_numpy(object), strict=False)
    ]
    notes = []
    if evidence.sample:
        notes.append(
            f"From a random sample of {evidence.sample:,} rows, clustered anew. Its clusters match the whole "
            f"table’s with an adjusted Rand index of {evidence.sample_agreement:.2f}."
        )
    if len(names := found.partition.space.names[found.wavering_positions]):
        some = in_words([*map(str, names[:MOST_NAMED])])
        some = (
            ""
            if is_numeric_dtype(names)
            else f", among them {some}"
            if names[MOST_NAMED:].size
            else f": {some}"
        )
        notes.append(f"{counted(len(names), noun)} often fell in another cluster{some}.")
    head = cells("Cluster", "Mean Jaccard", "Recovered", "Dissolved", "Verdict")
    return Table("Stability of each cluster", head, rows, sentences(*notes, *found.notes))
