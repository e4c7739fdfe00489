"""What was done, in sentences for a paper's methods section."""

import re

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.labels import Labels
from clusterwidgets.analysis.inputs.space import SAMPLED_FROM, Space
from clusterwidgets.analysis.methods.given import GivenPartition
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.case_weights import describe_case_weights
from clusterwidgets.data.gaps import TREATED
from clusterwidgets.data.messages import counted
from clusterwidgets.data.originals.original import file_name
from clusterwidgets.data.vectors import without_parts
from clusterwidgets.export.report.blocks import in_words
from clusterwidgets.export.report.evidence import Evidence
from clusterwidgets.version import __version__

# Longer lists are left to a table.
MOST_LISTED, LONGEST_LIST = 15, 240
COMMA_OUTSIDE_BRACKETS = re.compile(r", (?![^()]*\))")
SOFTWARE = f"The analysis used clusterwidgets {__version__}."


def source_of(space: Space) -> str:
    name, attrs = file_name(space.table), space.table.attrs
    return f"{name}, sheet “{attrs['sheet']}”" if name and len(attrs.get("sheets", ())) > 1 else name


def data_sentences(space: Space) -> list[str]:
    table, source = without_parts(space.table), source_of(space)
    sample = f", a sample of {whole:,}," if (whole := table.attrs.get(SAMPLED_FROM)) else ""
    origin = f"The data come from {source}, and have" if source else "The data have"
    return [f"{origin} {counted(len(table), 'row')}{sample} and {counted(table.shape[1], 'column')}."]


def notes_on(partition: Partition) -> list[str]:
    """The method's own. What was left out is said by the sentences and by the table of variables."""
    of_table = partition.space.describe_left_out()
    return [note for note in partition.notes if note not in of_table]


def on_squares(space: Space) -> str:
    """Readers judge a silhouette by rules of thumb that were made for plain distances."""
    is_squared = space.measuring is not None and space.measuring.measure.name == "sqeuclidean"
    return " (on squared distances, which raise it)" * is_squared


def method_sentences(
    partition: Partition, silhouette: float, scored: int, evidence: Evidence | None = None
) -> list[str]:
    """`silhouette` is the mean over `scored` rows."""
    found = [*_data(partition), *_clusters(partition)]
    if np.isfinite(silhouette):
        estimate = f", estimated from {scored:,} cases" if scored < partition.space.n else ""
        found.append(
            f"The mean silhouette width was {silhouette:.2f}{on_squares(partition.space)}{estimate}."
        )
    return [*found, *(_quality(evidence) if evidence else ()), SOFTWARE]


def _data(partition: Partition) -> list[str]:
    space = partition.space
    items = counted(space.n, "variable" if space.item_noun == "variable" else "case")
    if space.of_columns:
        items += f" over {counted(len(space.variables), 'case')}"
    elif space.variables:
        names = in_words([*map(Labels(space).in_a_sentence, space.variables)])
        items += f" on {counted(len(space.variables), 'variable')}"
        items += f" ({names})" if len(space.variables) <= MOST_LISTED and len(names) <= LONGEST_LIST else ""
    sentences = [f"We clustered {items}.", *_method(partition)]
    if isinstance(partition, GivenPartition):
        sentences = [
            f"We took over {partition.describe_source()}, for {items}.",
            f"We measured them by {space.describe_measure()}.",
        ]
    if dropped := len(space.incomplete_rows):
        sentences.append(f"We left out {counted(dropped, 'case')} with missing values.")
    if excluded := len(space.excluded_rows):
        sentences.append(f"We excluded {counted(excluded, 'case')} beforehand.")
    if totals := len(space.total_rows):
        sentences.append(f"We left out {counted(totals, 'row')} of totals.")
    if unvaried := len(space.unvaried_rows):
        sentences.append(f"We left out the {counted(unvaried, 'row')} that varied least.")
    if space.preparation and (empty := int(np.isnan(space.values).sum())):
        were = "was" if empty == 1 else "were"
        sentences.append(
            f"{counted(empty, 'missing value')} {were} {TREATED[space.preparation.recipe.missing]}."
        )
    if space.case_weights is not None:
        sentences.append(describe_case_weights(space.table, space.options, space.case_weights))
    return sentences


def _method(partition: Partition) -> list[str]:
    prepared, method = partition.space.preparation, partition.describe_method()
    steps = prepared.derivation.describe(prepared.variables) if prepared else []
    for step in steps:
        method = method.replace(f", {step}", "", 1)
    method = method.replace(", unscaled", ", no standardisation")
    how = "hierarchical clustering with " if partition.tree else ""
    first = [f"We first transformed the values: {'; '.join(steps)}."] if steps else []
    last = ["It started from the means of an earlier clustering."] * isinstance(
        partition.options.get("start"), pd.Series
    )
    return [*first, f"We used {how}{in_words(COMMA_OUTSIDE_BRACKETS.split(method))}.", *last]


def _clusters(partition: Partition) -> list[str]:
    noun = "variable" if partition.space.item_noun == "variable" else "case"
    counts = partition.counts.loc[1:]
    sizes = in_words([f"{size:,}" for size in counts])
    if partition.k > MOST_LISTED:
        sizes = f"{counts.min():,} to {counts.max():,}"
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


def _quality(evidence: Evidence) -> list[str]:
    sentences, vote, stability = [], evidence.vote, evidence.stability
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
