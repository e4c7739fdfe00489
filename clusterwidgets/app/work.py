"""All that a visitor has done with one file: to put aside when another is opened, and to take up again."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from clusterwidgets.analysis.saving.archive import MANIFEST
from clusterwidgets.app.draft import Draft, Extent
from clusterwidgets.app.load import load_result
from clusterwidgets.data.messages import counted
from clusterwidgets.widgets.saved_state import KEY, restored_state
from clusterwidgets.widgets.state import State

MOST_EARLIER = 5
# Where a ZIP file names its first member.
FIRST_NAME = 30


@dataclass(frozen=True, eq=False)
class Work:
    draft: Draft
    # The explorer's, if it shows the draft's table.
    state: State | None = None
    step: str = "check"
    # How each reading was last explored. Names belong to rows by position, so other rows have their own.
    explored: Mapping[Extent, State] = field(default_factory=dict)

    @property
    def summary(self) -> dict[str, str]:
        parts = [] if self.draft.table is None else [counted(len(self.draft.table), "row")]
        if self.state:
            parts.append(counted(self.state.partition.k, "cluster"))
        return {"title": self.draft.name, "text": ", ".join(parts)}


def opened(name: str, content: bytes) -> Work:
    """A table, or a saved analysis."""
    if not (content.startswith(MANIFEST.encode(), FIRST_NAME) or name.lower().endswith(".cw")):
        return Work(Draft(name, content).read({}))
    with tempfile.TemporaryDirectory() as folder:
        # Errors give the file's name, which comes from the visitor and must not lead out of the folder.
        path = Path(folder) / (re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "analysis.cw")
        path.write_bytes(content)
        loaded = load_result(path)
        state = restored_state(path, *loaded) if KEY in loaded.extra else State.opening(loaded.result, {})
    return Work(Draft(name, analysis=state.analysis), state, "explore")


def put_aside(work: Work, earlier: list[Work]) -> list[Work]:
    """Newest first. When there are too many, one that was never explored goes before one that was."""
    if work.draft.table is None and not work.explored:
        return earlier
    if len(earlier) >= MOST_EARLIER:
        least = min(reversed(earlier), key=lambda each: bool(each.explored))
        earlier = [each for each in earlier if each is not least]
    return [work, *earlier]
