"""What the explorer shows, as files and as answers to its views."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.export.code import code_for
from clusterwidgets.export.newick import newick
from clusterwidgets.export.page import Shown, page_html, shown_annotations
from clusterwidgets.export.report.files import REPORT_TITLE, report_bytes
from clusterwidgets.export.table import WRITERS, table_bytes
from clusterwidgets.payload.requests import REQUESTS, with_selection
from clusterwidgets.widgets.messages import Message, describe_cut
from clusterwidgets.widgets.saved_state import main_views, save_state
from clusterwidgets.widgets.state import State

# A page also holds the profiles of the cuts up to this k, as far as this many cells of work allow.
PREPARED_CUTS = 12
PREPARED_CELLS = 2_000_000
PAGE_TITLE = "Clusters"
FILE_NAMES = {
    "page": "clusters.html",
    "report": "report.html",
    "word": "report.docx",
    "newick": "tree.nwk",
    "analysis": "analysis.cw",
}


@dataclass(frozen=True)
class Snapshot:
    """An explorer at one moment, which stays as it is while a slow answer is worked out."""

    state: State
    # The results that undo would go back to, oldest first.
    earlier: list[Partition]

    def code(self, data: str = "df", shared: bool = False) -> str:
        return code_for(self.state.partition, self.state.names, data, self.earlier, shared)

    def page(self, title: str = PAGE_TITLE, annotations: Any = None) -> bytes:
        scene = self.state.scene
        display = shown_annotations(scene, main_views(self.state.display), annotations)
        return page_html(scene, [*map(_shown, _prepared_states(self.state))], display, title).encode()

    def report(
        self, format: str = "html", title: str = REPORT_TITLE, annotations: Any = None, code: bool = False
    ) -> bytes:
        state = self.state
        looks = state.display, state.names, state.colors
        return report_bytes(
            format, state.scene, _shown(state), *looks, title, annotations, self.code if code else None
        )

    def word(self) -> bytes:
        return self.report("docx")

    def newick(self) -> bytes:
        return newick(self.state.tree("Newick's format")).encode()

    def analysis(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            save_state(path := Path(folder) / "analysis.cw", self.state, annotations=True)
            return path.read_bytes()

    def answer(self, name: str, arguments: Message) -> Message:
        state = self.state
        if name == "code":
            return {"code": self.code()}
        if name != "export":
            arguments = with_selection(arguments, state.selection)
            return REQUESTS[name](state.scene, state.partition.with_names({}), **arguments)
        if (kind := arguments["kind"]) in WRITERS:
            file = f"clusters.{kind}"
            content = table_bytes(
                state.partition, kind, state.names, statistics=arguments["statistics"], colors=state.colors
            )
        else:
            display = {**state.display, "sharesMore": arguments.get("more", False)}
            maker = replace(self, state=replace(state, display=display)) if kind != "analysis" else self
            file, content = FILE_NAMES[kind], getattr(maker, kind)()
        return {"name": file, "content": np.frombuffer(content, np.uint8)}


def _shown(state: State) -> Shown:
    return Shown(state.partition.with_names({}), describe_cut(state))


def _prepared_states(state: State) -> list[State]:
    """This one, and the cuts that a reader is likely to drag to."""
    scene = state.scene
    if scene.outline.kind == "flat":
        return [state]
    affordable = PREPARED_CELLS // (scene.n * max(len(scene.space.variables), 10))
    # Sub-clusters only preview a cut, so there the page needs each cut's own labels.
    most = min(PREPARED_CUTS, scene.outline.tips)
    ks = [k for k in range(1, most + 1) if k != state.cut.k or state.cut.nodes is not None]
    nearest = sorted(ks, key=lambda k: abs(k - state.cut.k))
    return [state, *map(state.at_k, nearest[: max(affordable, 0 if scene.tree else most)])]
