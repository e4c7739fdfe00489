"""The report, section by section."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from pandas.api.types import is_numeric_dtype

from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.describing.importance import ALPHA
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import counted, title
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.export.page import shows_map
from clusterwidgets.export.report.blocks import Block, Figure, Heading, Paragraph, Table, in_words, sentences
from clusterwidgets.export.report.evidence import Evidence, attempt
from clusterwidgets.export.report.evidence_tables import fit_table, stability_table, votes_table
from clusterwidgets.export.report.methods import (
    data_sentences,
    method_sentences,
    notes_on,
    on_squares,
    source_of,
)
from clusterwidgets.export.report.tables import Tables
from clusterwidgets.export.report.variables import columns_of, variables_table
from clusterwidgets.export.sharing import narrowed, seen_in
from clusterwidgets.payload.scene import Scene
from clusterwidgets.payload.scores import score_partition

Blocks = Iterator[Block]
Numbered = TypeVar("Numbered", Table, Figure)

MOST_CLUSTERS, MOST_VARIABLES, MOST_ANNOTATIONS, MOST_CATEGORIES = 40, 60, 20, 12
MOST_TABLED, MOST_MEMBERS, MOST_FOR_TOPIC, MOST_AXES, MOST_NAMED = 100, 300, 3, 15, 5
# An annotation separates the clusters if its effect is at least Cohen's "small", and more than chance.
SMALL_EFFECT = 0.1
# The mean of fewer rows would give their values away.
FEWEST_SUMMED_UP = 5
# Figures give variables' labels up to this length, and leave room to name this many rows.
LONGEST_LABEL, NAMED_ROWS = 32, 60
# Widths and heights that put two on a page, without the key; and the pixels of its letters and lines.
SIZES = {"biplot": (640, 380), "silhouette": (640, 300), "heatmap": (460, 420), "parallel": (640, 340)}
USUAL_SIZE, KEY_LETTER, KEY_LINE = (640, 360), 6.5, 20
FIGURES = {
    "dendrogram": "The tree, and the clusters that are cut from it.",
    "each k": "The fit at each number of clusters, and the clusters’ sizes.",
    "flat": "What the method’s main setting was chosen from, and the clusters’ sizes.",
    "labels": "The clusters’ sizes.",
    "hdbscan": "The hierarchy of dense groups, and the clusters that are kept from it.",
    "biplot": "The clusters on the two directions in which the data vary most.",
    "silhouette": "Silhouette widths. Near 1 a member is well inside its cluster; below 0, nearer another.",
    "heatmap": "Distances between all pairs, with the clusters outlined.",
    "parallel": "Every member and each cluster’s mean across the variables, in original units.",
    "curves": "Every member as a curve, with each cluster’s mean and the band that holds its middle half.",
    "map": "Where the clusters lie.",
    "rows": "The first rows, with their clusters.",
    "steps": "The first merge, and how it changes the distances.",
}


def _not_computed(reason: str) -> Paragraph:
    return Paragraph(reason, lead="Not computed.")


def _introduction(*text: str) -> Paragraph:
    return Paragraph(sentences(*text), "introduction")


class Report:
    """It profiles the annotations that are `named`, or else those that separate the clusters."""

    def __init__(
        self,
        scene: Scene,
        partition: Partition,
        names: Mapping[int, str],
        colors: Mapping[int, str],
        named: Collection[str] | None,
        withheld: Collection[str],
        further: Collection[str],
    ) -> None:
        self.scene, self.space, self.k, self.named = scene, scene.space, partition.k, named
        allowed = (
            {*map(title, self.space.describing_columns)}.difference(withheld) if named is None else named
        )
        self.further = further
        # Views of the explorer that go into the appendix.
        self.also: list[str] = []
        self.tables = Tables(seen_in(narrowed(self.space, allowed), partition), names, colors)
        self.evidence = Evidence(partition)
        self.has_profiles = self.tables.can_profile and 1 <= self.k <= MOST_CLUSTERS
        # An embedding's dimensions mean nothing singly. Its texts' words describe the clusters.
        self.profiles_variables = self.has_profiles and self.space.texts is None
        self.columns, self.counts = columns_of(self.space), Counter[type]()
        # The annotations whose rows are on show in a figure, or may be.
        self.shown: Collection[str] = named or ()

    @cached_property
    def score(self) -> dict[str, Any]:
        return score_partition(self.scene, self.evidence.partition, exact=False)

    @cached_property
    def separating(self) -> Ints:
        """The annotations in which the clusters differ clearly, the most first."""
        if not (self.has_profiles and len(every := self.tables.annotations)):
            return np.empty(0, np.intp)
        tests = self.tables.tests.iloc[every]
        is_clear = (tests["p"] < ALPHA / len(every)) & (tests["effect"] >= SMALL_EFFECT)
        is_clear &= ~self.tables.features.clustered[every]
        return self.tables.by_effect(every[is_clear.to_numpy()])

    def blocks(self, code: Callable[..., str] | None) -> list[Block]:
        source = source_of(self.space)
        found: list[Block] = [Paragraph(source, "subtitle")] if source else []
        for heading, section in {
            "Summary": self.summary(),
            "Data": self.data(),
            "Method": self.method(),
            "Number of clusters": self.choice(),
            "Profiles": self.profiles(),
            "Other variables": self.annotations(),
            "Separation": self.separation(),
            "Stability": self.stability(),
            "Appendix: data checks": self.checks(),
            "Appendix: further details": self.details(),
            "Appendix: code": self.code(code),
        }.items():
            if parts := [*section]:
                found += [Heading(heading), *parts]
        return found

    def numbered(self, block: Numbered) -> Numbered:
        self.counts[type(block)] += 1
        return replace(block, number=self.counts[type(block)])

    @cached_property
    def figure_titles(self) -> dict[Hashable, str]:
        """A question's whole wording would hide a plot."""
        titles = self.tables.labels.titles
        return (
            titles if all(len(titles.get(name, "")) <= LONGEST_LABEL for name in self.space.variables) else {}
        )

    def figure(self, view: str, kind: str | None = None) -> Figure:
        partition, text = self.tables.partition, FIGURES[kind or view]
        if view == "dendrogram" and self.scene.outline.kind == "flat":
            text = FIGURES.get("each k" if partition.takes_k else str(partition.family), FIGURES["flat"])
        has_axes = view == "parallel" or (view == "biplot" and self.scene.components.loadings is not None)
        if has_axes and self.figure_titles != self.tables.labels.titles:
            text += " Variables go by their short names."
        if self.scene.shown < self.scene.n:
            text += f" Drawn from a random sample of {self.scene.shown:,} rows."
        if view in ("map", "rows", "steps") or (
            self.space.n <= NAMED_ROWS and view in ("dendrogram", "heatmap")
        ):
            return self.numbered(Figure(view, text, USUAL_SIZE[0], None))
        width, height = SIZES.get(view, USUAL_SIZE)
        letters = sum(
            len(f"{cell.text} (n = {self.space.n})  ") for cell in self.tables.clusters[:MOST_CLUSTERS]
        )
        return self.numbered(
            Figure(view, text, width, height + KEY_LINE * math.ceil(letters * KEY_LETTER / width))
        )

    def worded(self, columns: Ints) -> str:
        return in_words([*map(self.tables.labels.in_a_sentence, self.tables.features.names[columns])])

    def dissolving(self) -> str:
        found = self.evidence.stability
        count = 0 if isinstance(found, str) else int((found.clusters["verdict"] == "dissolves").sum())
        verb = "dissolves" if count == 1 else "dissolve"
        return f"{count} of the clusters {verb} when the analysis is repeated on samples." if count else ""

    def summary(self) -> Blocks:
        tables, mean, noise = self.tables, self.score["silhouette"], self.tables.partition.noise
        sizes = self.numbered(tables.sizes(MOST_CLUSTERS))
        found = counted(self.k, "cluster") + (f", with {noise:,} set aside as noise" if noise else "")
        text = [f"The {counted(self.space.n, tables.noun)} were divided into {found} (Table {sizes.number})."]
        if self.profiles_variables and self.k > 1 and len(tables.variables) > 3:
            text.append(f"The clusters differ most in {self.worded(tables.by_effect(tables.variables)[:3])}.")
        if np.isfinite(mean):
            about = "about " if self.score["scored"] < self.space.n else ""
            text.append(f"The mean silhouette width is {about}{mean:.2f}{on_squares(self.space)}.")
        yield Paragraph(sentences(*text, str(structure_of(self.space)), self.dissolving()))
        yield sizes
        if self.space.of_columns:
            yield from self.members()

    @cached_property
    def tabled(self) -> Collection[Hashable]:
        """The columns in the table of variables: all, or the used ones, or none."""
        columns = self.columns
        used = [name for name in columns if columns[name]]
        return next((some for some in (columns, used) if len(some) <= MOST_TABLED), [])

    def data(self) -> Blocks:
        space, text = self.space, data_sentences(self.space)
        table = (
            self.numbered(variables_table(space, self.tables.scales, self.tabled)) if self.tabled else None
        )
        if table:
            text.append(f"Table {table.number} lists the variables.")
        if len(self.tabled) < len(self.columns):
            text.append(f"The appendix names {'those that were not used' if table else 'every variable'}.")
        yield from (_introduction(*text), table) if table else [Paragraph(sentences(*text))]

    def method(self) -> Blocks:
        partition, score = self.evidence.partition, self.score
        yield Paragraph(
            sentences(*method_sentences(partition, score["silhouette"], score["scored"], self.evidence))
        )
        if notes := notes_on(partition):
            yield Paragraph(sentences(*notes))

    def choice(self) -> Blocks:
        vote, scores, partition = self.evidence.vote, self.scene.scores, self.tables.partition
        if isinstance(vote, str):
            yield _not_computed(vote) if partition.takes_k else Paragraph(vote)
        else:
            table = self.numbered(votes_table(vote, self.k))
            yield _introduction(
                f"Each validity index voted for a number of clusters, k (Table {table.number}):",
                f"{vote.describe_vote()}. This report describes {counted(self.k, 'cluster')}.",
            )
            yield table
        if fits := fit_table(scores, partition):
            yield self.numbered(fits)
        if self.scene.outline.kind != "flat" or fits or not partition.takes_k:
            yield self.figure("dendrogram")

    @property
    def profiled(self) -> Ints:
        return np.sort(self.tables.by_effect(self.tables.variables)[:MOST_VARIABLES])

    def profiles(self) -> Blocks:
        if not self.space.variables:
            yield _not_computed("These clusters come from precomputed distances, so they have no variables.")
            return
        if self.has_profiles and self.space.texts is not None:
            yield self.numbered(self.tables.words(narrowed(self.space, self.further)))
        if not self.profiles_variables:
            if self.tables.can_profile and not self.has_profiles:
                yield _not_computed(f"Profiles show 1 to {MOST_CLUSTERS} clusters, and there are {self.k:,}.")
            return
        columns, count = self.profiled, len(self.space.variables)
        noun = "cases" if self.space.of_columns else "variables"
        which = f"the {noun} that were clustered on"
        if len(columns) < count:
            which = f"the {len(columns)} of the {count:,} {noun} that separate them most"
        found = [self.numbered(self.tables.profile(columns, MOST_CATEGORIES))]
        text = f"Table {found[0].number} describes the clusters by {which}, in their original units."
        if self.k > 1:
            found.append(self.numbered(self.tables.separation(columns)))
            text += f" Table {found[1].number} ranks these by how well they tell the clusters apart."
        yield _introduction(text)
        yield from found
        # Lines between categories would lie on top of each other.
        if self.scene.is_series:
            yield self.figure("parallel", "curves")
        elif 1 < count <= MOST_AXES and min(self.tables.features.levels, default=count) >= count:
            yield self.figure("parallel")

    def annotations(self) -> Blocks:
        tables = self.tables
        if not (self.has_profiles and self.k > 1 and len(every := tables.annotations)):
            return
        ranked = self.separating
        columns = np.sort(ranked[:MOST_ANNOTATIONS]) if self.named is None else every
        names = self.worded(ranked[:MOST_NAMED]) or "none of them"
        names = f"{len(ranked):,}, and most in {names}" if len(ranked) > MOST_NAMED else names
        text = (
            "Variables that were not clustered on can bear the clusters out. A clear difference is "
            f"one with an effect of at least {SMALL_EFFECT}, and p < {ALPHA} after Bonferroni’s correction. "
            f"The clusters differ clearly in {names}"
        )
        found = [self.numbered(self._annotation_profile(columns))] if len(columns) else []
        tested = tables.separation(tables.by_effect(every)[:MOST_VARIABLES])
        found.append(self.numbered(replace(tested, caption="Tests of the other variables")))
        yield _introduction(f"{text} ({in_words([f'Table {each.number}' for each in found])}).")
        yield from found

    def _annotation_profile(self, columns: Ints) -> Table:
        features, members, hidden = self.tables.features, self.tables.partition.members, {}
        for column in columns.tolist():
            if title(features.names[column]) not in self.shown:
                filled = np.bincount(members, ~np.isnan(features.values[:, column]), self.k + 1)[1:]
                hidden[column] = filled < FEWEST_SUMMED_UP
        table = self.tables.profile(columns, MOST_CATEGORIES, hidden)
        if any(map(np.any, hidden.values())):
            table = replace(
                table, note=f"{table.note} A dash stands for fewer than {FEWEST_SUMMED_UP} cases."
            )
        return replace(table, caption=f"Other variables: {table.caption.lower()}")

    def separation(self) -> Blocks:
        has_widths = np.isfinite(self.score["silhouette"])
        places = ["map"] * shows_map(self.scene, self.further)
        found = [*map(self.figure, [*places, "biplot", *["silhouette"] * int(has_widths), "heatmap"])]
        yield _introduction(f"Figures {found[0].number} to {found[-1].number} show how the clusters lie.")
        yield from found

    def stability(self) -> Blocks:
        found, evidence = self.evidence.stability, self.evidence
        if isinstance(found, str):
            yield _not_computed(found)
            return
        clusters = self.tables.clusters[:MOST_CLUSTERS]
        table = self.numbered(stability_table(found, evidence, clusters, self.tables.noun))
        yield _introduction(
            f"The method was run again on {found.describe_method()} (Table {table.number}). A cluster’s",
            "Jaccard similarity with its closest match is 1 if it comes back whole; above 0.75 it counts as",
            "recovered, and at 0.5 or less as dissolved.",
        )
        yield table

    def checks(self) -> Blocks:
        findings = self.evidence.findings
        if isinstance(findings, str):
            yield _not_computed(findings)
            return
        by_topic: dict[str, list[str]] = {}
        for finding in findings:
            by_topic.setdefault(finding.topic, []).append(finding.text)
        for topic, texts in by_topic.items():
            rest = len(texts) - MOST_FOR_TOPIC
            lesser = f"There {'is' if rest == 1 else 'are'} {counted(rest, 'other such finding')}." * (
                rest > 0
            )
            yield Paragraph(sentences(*texts[:MOST_FOR_TOPIC], lesser), "item", f"{topic}.")

    def members(self) -> Blocks:
        if (
            self.space.n <= MOST_MEMBERS
            and self.k <= MOST_CLUSTERS
            and not is_numeric_dtype(self.space.names)
        ):
            yield self.numbered(self.tables.members())

    def details(self) -> Blocks:
        space, tables = self.space, self.tables
        yield from map(self.figure, self.also)
        if self.profiles_variables and (spreads := tables.spreads(self.profiled)).rows:
            yield self.numbered(spreads)
        if not space.of_columns and space.texts is None:
            yield from self.members()
        if space.preparation:
            used, labels = self.columns, tables.labels.given

            def entry(name: Hashable) -> str:
                said = [each for each in (labels.get(name), space.left_out.get(name)) if each]
                return title(name) + (f" ({'; '.join(said)})" if said else "")

            for lead, is_used in (("Variables used.", True), ("Variables not used.", False)):
                if names := [
                    entry(name) for name in used if used[name] == is_used and name not in self.tabled
                ]:
                    yield Paragraph(f"{', '.join(names)}.", "note", lead)

    def code(self, code: Callable[..., str] | None) -> Blocks:
        if code:
            written = attempt("Writing the code", lambda: Paragraph(code(shared=True).rstrip(), "code"))
            if isinstance(written, str):
                yield _not_computed(written)
            else:
                yield from (
                    _introduction("With the table in df, this Python gives the same labels."),
                    written,
                )
