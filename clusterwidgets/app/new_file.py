"""A file of new rows in the dashboard, and its page. `js/src/dashboard/page.ts` declares the same shapes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.scoring import Scoring
from clusterwidgets.app.opening import open_new_rows, require_scorable, typed_codes
from clusterwidgets.data.cluster_names import spelled_titles
from clusterwidgets.data.messages import title
from clusterwidgets.data.reading.row_names import naming_column
from clusterwidgets.export.scored import scored_bytes
from clusterwidgets.export.table import WRITERS
from clusterwidgets.payload.errors import buttons, for_page

MOST_CLUSTERS, MOST_ROWS = 40, 8


@dataclass(frozen=True)
class NewFile:
    name: str
    content: bytes
    reading: Mapping[str, Any] = field(default_factory=dict)
    # The clusters that it was last scored by, and what came of that.
    partition: Partition | None = None
    rows: pd.DataFrame | None = None
    scoring: Scoring | None = None
    problem: ValueError | None = None

    def scored(self, partition: Partition) -> "NewFile":
        rows = self.rows
        try:
            rows = open_new_rows(self.content, partition, **self.reading) if rows is None else rows
            return replace(
                self,
                partition=partition,
                rows=rows,
                scoring=require_scorable(partition).score(rows),
                problem=None,
            )
        except ValueError as problem:
            return replace(self, partition=partition, rows=rows, scoring=None, problem=problem)

    def read(self, change: Mapping[str, Any]) -> "NewFile":
        return replace(self, reading={**self.reading, **change}, rows=None)

    def remedied(self, label: str) -> "NewFile":
        change = buttons(self.problem)[label].change
        return self.read({key: typed_codes(to) if key == "na_values" else to for key, to in change.items()})

    def download(self, format: str) -> tuple[str, bytes]:
        if not (self.partition and self.scoring and format in WRITERS) or self.rows is None:
            raise ValueError("There is no such table to download.")
        content = scored_bytes(self.partition, self.rows, self.scoring.table, format)
        return f"{PurePath(self.name).stem}-scored.{format}", content

    def describe(self, colors: Mapping[int, str]) -> dict[str, Any]:
        attrs = {} if self.rows is None else self.rows.attrs
        return {
            "name": self.name,
            "sheets": attrs.get("sheets", []),
            "sheet": attrs.get("sheet"),
            "notes": attrs.get("notes", []),
            "problem": self.problem and for_page(self.problem),
            "isQuestion": bool(buttons(self.problem)),
            "answers": list(buttons(self.problem)),
            "found": self.scoring and self._found(self.scoring, colors),
        }

    def _found(self, scoring: Scoring, colors: Mapping[int, str]) -> dict[str, Any]:
        assert self.partition is not None
        k, shares = self.partition.k, scoring.shares
        titles = spelled_titles(self.partition, range(k + 1))
        numbers = range(k + 1 - len(shares), k + 1)[: MOST_CLUSTERS if scoring.placed else 0]
        heading, shifts = scoring.shown_shifts() if scoring.placed else ("", pd.DataFrame())
        return {
            "summary": scoring.describe_rows(),
            "shares": [
                {
                    "title": titles[number],
                    "color": colors.get(number),
                    "rows": rows,
                    "before": before,
                    "now": now,
                }
                for number, (rows, before, now, _) in zip(
                    numbers, shares.itertuples(index=False), strict=False
                )
            ],
            "sharesNotes": scoring.describe_shares()
            + [f"The first {MOST_CLUSTERS} of {k:,} clusters."] * (len(shares) > MOST_CLUSTERS),
            "shiftsNote": heading,
            "shifts": [
                [titles.get(cluster, cluster), title(variable), *cells]
                for (cluster, variable), cells in zip(shifts.index, shifts.to_numpy().tolist(), strict=True)
            ],
            "doubtful": self._doubtful(scoring.table, titles),
        }

    def _doubtful(self, scores: pd.DataFrame, titles: Mapping[int, str]) -> list[list[str]]:
        """The first rows without a cluster, and the farthest."""
        assert self.rows is not None
        remoteness, naming = scores["cluster_remoteness"].to_numpy(), naming_column(self.rows)
        far = np.flatnonzero(remoteness > 1)
        far = far[np.argsort(-remoteness[far], kind="stable")]
        unplaced = np.flatnonzero(scores["cluster"].isna())[: max(MOST_ROWS - len(far), MOST_ROWS // 2)]
        names = self.rows.index if naming is None else pd.Index(self.rows[naming])
        found = []
        for row in [*unplaced, *far][:MOST_ROWS]:
            number, problem = scores["cluster"].iloc[row], scores["cluster_problem"].iloc[row]
            name = (
                "" if isinstance(names, pd.RangeIndex) or pd.isna(names[row]) is True else f" ({names[row]})"
            )
            far_out = f"far from every cluster: {remoteness[row]:,.2f} times the limit"
            found.append(
                [f"{row + 1:,}{name}", *(("–", problem) if pd.isna(number) else (titles[number], far_out))]
            )
        return found
