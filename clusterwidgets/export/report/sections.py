"""The report, section by section."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.choosing.structure import structure_of
from clusterwidgets.analysis.describing.features import features_of
from clusterwidgets.analysis.describing.profile import Profile
from clusterwidgets.data.messages import counted, listed, title
from clusterwidgets.export.page import Message, Shown, html_document, only_shown, page_data
from clusterwidgets.export.report.evidence import MOST_K, Evidence, attempt
from clusterwidgets.export.report.markup import Html, joined, remark, table, tag
from clusterwidgets.export.report.methods import methods_paragraph
from clusterwidgets.export.sharing import seen_in, with_numbered_rows
from clusterwidgets.payload.scene import Scene

Parts = Iterator[Html | None]

MOST_CLUSTERS, MOST_LINES, MOST_FOR_TOPIC = 40, 40, 5
CLUSTERS_ACROSS = 8
FIGURES = {
    "dendrogram": "The tree, and the clusters that are cut from it.",
    "flat": "What the method’s main setting was chosen from, and the clusters’ sizes.",
    "hdbscan": "The hierarchy of dense groups, and the clusters that are kept from it.",
    "biplot": "The clusters on the two directions in which the data vary most.",
    "silhouette": "Silhouette widths. Near 1 a member is well inside its cluster; below 0, nearer another.",
    "heatmap": "Distances between all pairs, with the clusters outlined.",
    "differences": "Each cluster’s means, coloured by their distance from the overall mean.",
    "parallel": "Every member and each cluster’s mean across the variables, in original units.",
}


def report_html(
    scene: Scene,
    shown: Shown,
    display: Message,
    names: Mapping[int, str],
    colors: Mapping[int, str],
    code: Callable[..., str],
    heading: str,
) -> str:
    data = page_data(scene, [shown], display, ["dendrogram", "differences"])
    report = _Report(only_shown(scene, display), shown, data["cuts"][0]["score"], names, colors)
    sections = {
        "Data checks": report.checks(),
        "Method": report.method(code),
        "Choice of k": report.choice(),
        "Stability": report.stability(),
        "Profiles": report.profiles(),
        "Figures": report.figures(),
    }
    body = [*report.summary(), *(tag("section", tag("h2", name), *parts) for name, parts in sections.items())]
    return html_document(heading, "report", joined(body), data)


def _not_computed(reason: str) -> Html:
    return tag("p", tag("b", "Not computed. "), reason)


class _Report:
    def __init__(
        self, scene: Scene, shown: Shown, score: Message, names: Mapping[int, str], colors: Mapping[int, str]
    ) -> None:
        self.scene, self.score = scene, score
        self.partition = seen_in(scene.space, shown.partition)
        self.names, self.colors = names, colors
        self.evidence = Evidence(shown.partition)
        self.numbers = range(1, min(self.partition.k, MOST_CLUSTERS) + 1)
        self.figure_count = 0

    def label(self, number: int) -> Html:
        name = self.names.get(number)
        swatch = tag("span", class_="swatch", style=f"background: {self.colors[number]}")
        return joined([swatch, f"{number} {name}" if name else f"Cluster {number}"])

    def labels(self, numbers: Iterable[Any]) -> pd.Index:
        # As objects, or pandas would turn the markup into plain text.
        return pd.Index([*map(self.label, numbers)], dtype="object")

    def by_cluster(self, caption: str, frame: pd.DataFrame) -> Html:
        frame = frame.reindex(self.numbers).set_axis(self.labels(self.numbers))
        rest = self.partition.k - len(self.numbers)
        return joined([table(caption, frame), remark(f"And {rest:,} more clusters." if rest else None)])

    def figure(self, view: str, height: str | None = None) -> Html:
        self.figure_count += 1
        is_flat = view == "dendrogram" and self.scene.outline.kind == "flat"
        text = FIGURES.get(self.partition.family or "", FIGURES["flat"]) if is_flat else FIGURES[view]
        sampled = self.scene.shown < self.scene.n and view != "differences"
        text += f" Drawn from a random sample of {self.scene.shown:,} rows." if sampled else ""
        caption = tag("figcaption", tag("b", f"Figure {self.figure_count}. "), text)
        return tag("figure", tag("div", data_figure=view, data_height=height), caption)

    def summary(self) -> Parts:
        partition, space, mean = self.partition, self.partition.space, self.score["silhouette"]
        text = f"{counted(partition.k, 'cluster')} of {space.describe_size()}."
        if np.isfinite(mean):
            about = "about " if self.score["scored"] < space.n else ""
            text += f" The mean silhouette is {about}{mean:.2f}."
        if partition.noise:
            text += f" Set aside as noise: {counted(partition.noise, space.item_noun)}."
        yield tag("p", text)
        yield tag("p", str(structure_of(self.scene.space)))
        columns: dict[str, pd.Series] = {f"{space.item_noun.capitalize()}s": partition.counts}
        if space.case_weights is not None:
            columns["Weighted"] = partition.sizes
        columns["Share"] = (partition.sizes / partition.sizes.sum()).map("{:.0%}".format)
        if space.variables and 1 < partition.k <= MOST_CLUSTERS:
            columns["What sets it apart"] = partition.describe()
        if partition.k:
            yield self.by_cluster("The clusters", pd.DataFrame(columns))

    def checks(self) -> Parts:
        findings, seen = self.evidence.findings, Counter[str]()
        if isinstance(findings, str):
            yield _not_computed(findings)
            return
        items = []
        for finding in findings:
            seen[finding.topic] += 1
            if seen[finding.topic] <= MOST_FOR_TOPIC:
                level = tag("b", f"{finding.level.capitalize()}. ")
                items.append(tag("li", level, finding.text, class_=finding.level))
        yield tag("ul", *items) if items else tag("p", "The checks have nothing to say about this table.")
        if rest := len(findings) - len(items):
            yield remark(f"And {counted(rest, 'more finding')} of these kinds.")

    def method(self, code: Callable[..., str]) -> Parts:
        yield tag("blockquote", methods_paragraph(self.evidence, self.score))
        whole = self.evidence.partition
        numbered = dict(
            zip(
                whole.space.describe_left_out(),
                with_numbered_rows(whole.space).describe_left_out(),
                strict=True,
            )
        )
        if notes := [numbered.get(note, note) for note in whole.notes]:
            yield tag("ul", *(tag("li", note) for note in notes))
        written = attempt("Writing the code", lambda: tag("pre", code(shared=True)))
        yield (
            remark("With the table in df, this gives the same labels:") if isinstance(written, Html) else None
        )
        yield (
            written if isinstance(written, Html) else remark("There is no code for these clusters.", written)
        )

    def _sampling(self) -> str | None:
        return (
            f"From a random sample of {self.evidence.sample:,} rows, clustered anew."
            if self.evidence.sample
            else None
        )

    def choice(self) -> Parts:
        vote, scores, k = self.evidence.vote, self.scene.scores, self.partition.k
        if isinstance(vote, str):
            yield _not_computed(vote)
        else:
            yield tag("p", f"{vote.describe_vote()}. This report describes {counted(k, 'cluster')}.")
            voters = {
                each: listed(vote.choices.index[vote.choices.isin([each])], 30) for each in vote.votes.index
            }
            votes = pd.DataFrame({"Votes": vote.votes, "Indices": voters})
            yield table("The indices’ votes", votes[votes["Votes"] > 0], "k", k)
            abstaining = (
                f"No vote from {listed(vote.abstentions.index, 30)}." if len(vote.abstentions) else None
            )
            yield remark(*vote.remarks, abstaining)
        if len(wss := scores["wss"][: max(MOST_K, min(k + 2, 2 * MOST_K))]) > 1 and wss[0] > 0:
            columns = {
                "Mean silhouette": [
                    f"{mean:.2f}" if mean == mean else "–" for mean in scores["silhouette"][: len(wss)]
                ],
                "Within-cluster SS": wss,
                "Explained": [f"{share:.0%}" if share == share else "–" for share in 1 - wss / wss[0]],
            }
            is_listed = "nodes" not in self.partition.cut and not self.partition.noise
            frame = pd.DataFrame(columns, range(1, len(wss) + 1)).iloc[1:]
            yield table("Each k", frame, "k", k if is_listed else None)
            if scores["scored"] < self.scene.n:
                yield remark(f"Silhouettes are estimated from a random sample of {scores['scored']:,} rows.")
        if self.scene.outline.kind != "flat" or len(wss) or not self.partition.takes_k:
            yield self.figure("dendrogram")

    def stability(self) -> Parts:
        found = self.evidence.stability
        if isinstance(found, str):
            yield _not_computed(found)
            return
        yield tag(
            "p",
            f"The method was run again on {found.describe_method()}. A cluster’s Jaccard similarity with its "
            "closest match is 1 if it comes back whole; above 0.75 it counts as recovered, and at 0.5 or "
            "less as dissolved.",
        )
        clusters = found.clusters
        columns = {
            "Mean Jaccard": clusters["jaccard"].map("{:.2f}".format, na_action="ignore"),
            "Recovered": clusters["recovered"].map("{:.0%}".format, na_action="ignore"),
            "Dissolved": clusters["dissolved"].map("{:.0%}".format, na_action="ignore"),
            "Verdict": clusters["verdict"],
        }
        yield self.by_cluster("Stability of each cluster", pd.DataFrame(columns))
        space, wavering, agreement = found.partition.space, found.wavering_positions, None
        if self.evidence.sample:
            index = self.evidence.sample_agreement
            agreement = f"Its clusters match the whole table’s with an adjusted Rand index of {index:.2f}."
        names = listed(map(str, space.names[wavering].tolist()), 10)
        unsteady = f"Often in another cluster: {names}." if names else None
        yield remark(self._sampling(), agreement, unsteady, *found.notes)

    def profiles(self) -> Parts:
        if not self.scene.space.variables:
            yield _not_computed("These clusters come from precomputed distances, so they have no variables.")
        elif not 1 <= self.partition.k <= MOST_CLUSTERS:
            yield _not_computed(
                f"Profiles show 1 to {MOST_CLUSTERS} clusters, and there are {self.partition.k:,}."
            )
        else:
            profile = Profile(self.partition, features_of(self.scene.space, "all"))
            lines = min(len(profile.summary.labels), MOST_LINES)
            yield self.figure("differences", f"{110 + 22 * lines}px")
            yield from self._profile_tables(profile)

    def _profile_tables(self, profile: Profile) -> Parts:
        means, shares = profile.means.T.rename(index=title), profile.shares.T.map("{:.0%}".format)
        shares.index = pd.Index([f"{title(name)} = {level}" for name, level in shares.index])
        for caption, frame in (("Means", means), ("Shares of categories", shares)):
            frame = frame.set_axis(self.labels(frame.columns), axis=1)
            for first in range(0, frame.shape[1] if len(frame) else 0, CLUSTERS_ACROSS):
                yield table(caption, frame.iloc[:MOST_LINES, first : first + CLUSTERS_ACROSS])
            if len(frame) > MOST_LINES:
                yield remark(f"The first {MOST_LINES} of {len(frame):,}.")

    def figures(self) -> Parts:
        yield from map(self.figure, ("biplot", "silhouette", "heatmap"))
        yield self.figure("parallel") if self.scene.space.variables else None
