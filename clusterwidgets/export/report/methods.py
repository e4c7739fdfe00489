"""The paragraph for a paper's methods section. It states only what was done."""

from typing import Any

import numpy as np

from clusterwidgets.data.gaps import TREATED
from clusterwidgets.data.messages import counted, listed, title
from clusterwidgets.export.report.evidence import Evidence
from clusterwidgets.version import __version__


def in_words(items: list[str], most: int = 12) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if 1 < len(items) <= most else listed(items, most)


def methods_paragraph(evidence: Evidence, score: dict[str, Any]) -> str:
    sentences = [*_data(evidence), *_clusters(evidence), *_quality(evidence, score)]
    return " ".join([*sentences, f"The analysis used clusterwidgets {__version__}."])


def _data(evidence: Evidence) -> list[str]:
    space, partition = evidence.space, evidence.partition
    items = counted(space.n, "variable" if space.item_noun == "variable" else "case")
    if space.of_columns:
        items += f" over {counted(len(space.variables), 'case')}"
    elif space.variables:
        items += (
            f" on {counted(len(space.variables), 'variable')} ({in_words([*map(title, space.variables)])})"
        )
    how = "hierarchical clustering with " if partition.tree else ""
    sentences = [f"We clustered {items}.", f"We used {how}{partition.describe_method()}."]
    if dropped := len(space.incomplete_rows):
        sentences.append(f"We left out {counted(dropped, 'case')} with missing values.")
    if excluded := len(space.excluded_rows):
        sentences.append(f"We excluded {counted(excluded, 'case')} beforehand.")
    if totals := len(space.total_rows):
        sentences.append(f"We left out {counted(totals, 'row')} of totals.")
    if space.preparation and (empty := int(np.isnan(space.values).sum())):
        were = "was" if empty == 1 else "were"
        sentences.append(
            f"{counted(empty, 'missing value')} {were} {TREATED[space.preparation.recipe.missing]}."
        )
    if space.case_weights is not None:
        sentences.append("Cluster profiles use the case weights.")
    return sentences


def _clusters(evidence: Evidence) -> list[str]:
    partition, noun = evidence.partition, "variable" if evidence.space.item_noun == "variable" else "case"
    sizes = in_words([f"{size:,}" for size in partition.counts.loc[1:]])
    found = counted(partition.k, "cluster") + (f" of {sizes} {noun}s" if sizes else "")
    if "nodes" in partition.cut:
        sentences = [f"Cutting the tree branch by branch gave {found}."]
    elif partition.height is not None:
        sentences = [f"Cutting the tree at height {partition.height:.3g} gave {found}."]
    else:
        sentences = [f"This gave {found}."]
    if partition.noise:
        least = partition.cut.get("min_size")
        why = f", in branches of fewer than {least}," if least else ""
        sentences.append(f"We set {counted(partition.noise, noun)}{why} aside as noise.")
    return sentences


def _quality(evidence: Evidence, score: dict[str, Any]) -> list[str]:
    sentences, vote, stability = [], evidence.vote, evidence.stability
    if np.isfinite(score["silhouette"]):
        estimate = f", estimated from {score['scored']:,} cases" if score["scored"] < evidence.space.n else ""
        sentences.append(f"The mean silhouette width was {score['silhouette']:.2f}{estimate}.")
    sample = f" of a random sample of {evidence.sample:,} cases" if evidence.sample else ""
    if not isinstance(vote, str) and vote.k:
        ks, k = vote.votes.index, evidence.partition.k
        favoured = f"{vote.votes[vote.k]} favoured k = {vote.k}"
        favoured += f" and {vote.votes[k] or 'none'} favoured k = {k}" if k != vote.k and k in ks else ""
        favoured += "" if (vote.votes == vote.votes.max()).sum() == 1 else ", with a tie for the most votes"
        compared = f"that compared k = {ks[0]} to {ks[-1]}"
        sentences.append(f"Of {vote.votes.sum()} validity indices {compared}, {favoured}.")
    if not isinstance(stability, str) and stability.jaccard.notna().any():
        low, high = stability.jaccard.min(), stability.jaccard.max()
        sentences.append(
            f"Over {len(stability.trials)} bootstrap resamples{sample}, "
            f"the clusters’ mean Jaccard similarity ranged from {low:.2f} to {high:.2f}."
        )
    return sentences
