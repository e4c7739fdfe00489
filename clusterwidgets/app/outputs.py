"""The files that `clusterwidgets run` writes. Each name's ending says what goes into it."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.messages import counted, quoted
from clusterwidgets.data.writing import format_of, write_bytes
from clusterwidgets.export.figures import FORMATS as FIGURES
from clusterwidgets.export.report.files import REPORT_FORMATS, REPORT_TITLE
from clusterwidgets.export.table import WRITERS, save_table

ENDINGS = (*WRITERS, *REPORT_FORMATS, *FIGURES, "cw")


def _size(text: str) -> tuple[int, int | None]:
    if not (found := re.fullmatch(r"(\d+)(?:[x×](\d+))?", text)):
        raise argparse.ArgumentTypeError(f"write 900x500, or only a width, not {text!r}")
    return int(found[1]), int(found[2]) if found[2] else None


def add_output_flags(group: Any) -> None:
    add, several = group.add_argument, {"metavar": "NAME", "action": "extend"}
    add(
        "--out",
        metavar="FILE",
        action="append",
        help="the table (.csv, .xlsx, .sav), a report (.docx, .html), a figure (.svg, .png, .pdf) or the "
        "analysis (.cw); give it once for each; by default, CSV on standard output",
    )
    add("--statistics", action="store_true", help="add each row's silhouette and distance to its centre")
    add("--names", nargs="+", help="a name for each cluster, in order", **several)
    add("--title", metavar="TEXT", help="the report's heading")
    add("--annotations", nargs="*", help="the other columns that the report describes", **several)
    add("--code", action="store_true", help="end the report with the Python that gives these clusters")
    add(
        "--view", metavar="NAME", action="append", help="for each figure: dendrogram, biplot, clustermap, ..."
    )
    add("--size", metavar="WxH", type=_size, help="the figures' size in pixels, such as 900x500")


@dataclass(frozen=True)
class Outputs:
    out: Sequence[str] = ()
    statistics: bool = False
    names: Sequence[str] | None = None
    title: str | None = None
    annotations: Sequence[str] | None = None
    code: bool = False
    view: Sequence[str] | None = None
    size: tuple[int, int | None] | None = None

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> "Outputs":
        given = {each.name: getattr(arguments, each.name) for each in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

    def _ending_in(self, endings: Sequence[str]) -> list[str]:
        return [path for path in self.out if format_of(path, ENDINGS) in endings]

    def require_writable(self, source: Path) -> None:
        """Said before the work, not after it."""
        for target in (Path(path).expanduser() for path in self.out):
            if target.exists() and target.samefile(source):
                raise ValueError(f"{quoted(str(target))} is the input file. Give --out another name.")
            if not target.resolve().parent.is_dir():
                raise ValueError(
                    f"There is no folder {quoted(str(target.resolve().parent))}. Create it first."
                )
        reports, figures = self._ending_in(REPORT_FORMATS), self._ending_in(FIGURES)
        for flags, files, example in (
            (("title", "annotations", "code"), reports, "report.docx"),
            (("view", "size"), figures, "figure.pdf"),
        ):
            for flag in flags:
                if getattr(self, flag) not in (None, False) and not files:
                    raise ValueError(f"--{flag} needs a file such as --out {example}.")
        if self.view and len(self.view) not in (1, len(figures)):
            raise ValueError(f"Give --view once, or once for each of the {counted(len(figures), 'figure')}.")

    def write(self, partition: Partition) -> None:
        tables = self._ending_in(WRITERS)
        for path in tables:
            save_table(partition, path, statistics=self.statistics)
        if len(tables) == len(self.out):
            return
        # Only now, so that a table never pays for Jupyter's libraries.
        from clusterwidgets.widgets.exporting import Snapshot
        from clusterwidgets.widgets.figures import save_figure
        from clusterwidgets.widgets.saved_state import save_state
        from clusterwidgets.widgets.state import State

        state = State.opening(partition, {})
        for path in self._ending_in(["cw"]):
            save_state(path, state, annotations=True)
        for path in self._ending_in(REPORT_FORMATS):
            how = format_of(path, ENDINGS), self.title or REPORT_TITLE, self.annotations, self.code
            write_bytes(path, partial(Snapshot(state, []).report, *how))
        for path, view in zip(self._ending_in(FIGURES), cycle(self.view or ["explorer"])):
            save_figure(path, state, None, view, *self.size or ())
