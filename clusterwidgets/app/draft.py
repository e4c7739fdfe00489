"""A visitor's table on its way to the explorer: how it is read, and what each column is for."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from clusterwidgets.analysis.inputs.choices import Choices, for_columns
from clusterwidgets.analysis.inputs.defaults import is_precomputed
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.app.opening import open_table, typed_codes
from clusterwidgets.payload.errors import buttons

# A sheet, and how many rows were read from it.
Extent = tuple[str | None, int]
ROW_NAMES = "label"
HOLDS: dict[str, dict[str, Any]] = {
    "variables": {"metric": None, "similarity": None},
    "distances": {"metric": "precomputed", "similarity": None, "method": None},
    "similarities": {"metric": "precomputed", "similarity": True, "method": None},
}


@dataclass(frozen=True)
class Draft:
    name: str
    # None for a bundled table, which there is only one way to read.
    content: bytes | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    is_read: bool = True
    sheets: list[str] = field(default_factory=list)
    # The table, if it could be read, and the choices, which outlast reading it another way.
    analysis: Analysis = field(default_factory=lambda: Analysis(None))
    # The choices as they were made, and what this reading keeps of them. The rest waits for another reading.
    carried: tuple[Analysis, Choices] | None = None
    # The column that the file itself suggests as the rows' names.
    naming: Hashable | None = None
    # The ticked columns as they were last `checked`, and as the visitor has changed them since.
    ticked: tuple[Hashable, ...] = ()
    ticking: tuple[Hashable, ...] | None = None
    # What would be clustered, or why the table cannot be read or clustered as it stands.
    space: Space | None = None
    problem: Exception | None = None
    # The workbook's other sheets, as they were left.
    left: Mapping[str | None, "Draft"] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame | None:
        return self.analysis.table

    @property
    def sheet(self) -> str | None:
        return ({} if self.table is None else self.table.attrs).get("sheet", self.reading.get("sheet"))

    @property
    def extent(self) -> Extent:
        return self.sheet, 0 if self.table is None else len(self.table)

    @property
    def holds(self) -> str:
        choices = self.analysis.choices
        return (
            "variables"
            if not is_precomputed(choices)
            else "similarities"
            if "similarity" in choices
            else "distances"
        )

    def read(self, change: Mapping[str, Any]) -> "Draft":
        """To be read again. None takes a keyword back, and each sheet has choices of its own."""
        draft = self
        if "sheet" in change:
            left = {**self.left, self.sheet: replace(self, left={})}
            if change["sheet"] in left:
                return replace(left[change["sheet"]], left=left)
            draft = Draft(self.name, self.content, left=left)
        reading = {key: value for key, value in {**draft.reading, **change}.items() if value is not None}
        return replace(draft, reading=reading, is_read=False)

    def _as_read(self) -> "Draft":
        assert self.content is not None
        source = (
            self.carried[0] if self.carried and self.carried[1] == self.analysis.choices else self.analysis
        )
        draft = replace(self, is_read=True, space=None, problem=None)
        try:
            table, naming = open_table(self.content, self.name, **self.reading)
        except ValueError as problem:
            from clusterwidgets.data.reading.workbook import sheet_names

            unread = replace(self.analysis, table=None)
            return replace(
                draft,
                sheets=sheet_names(self.content),
                analysis=unread,
                carried=(source, unread.choices),
                problem=problem,
            )
        kept = for_columns(source.choices, table.columns)
        if kept.get("label") in (None, self.naming) and (self.naming is None or "label" in source.choices):
            kept["label"] = naming
        if source.table is not None and len(source.table) != len(table):
            kept.pop("exclude", None)
        analysis = Analysis(table).changed(kept, required=False)
        carried = (source, analysis.choices) if source.table is not None else None
        return replace(
            draft, sheets=table.attrs.get("sheets", []), analysis=analysis, carried=carried, naming=naming
        )

    def changed(self, change: Mapping[str, Any]) -> "Draft":
        return replace(self, analysis=self.analysis.changed(change))

    def remedied(self, label: str) -> "Draft":
        remedy = buttons(self.problem)[label]
        if self.table is not None:
            return replace(self, analysis=self.analysis.remedied(remedy))
        return self.read(
            {key: typed_codes(to) if key == "na_values" else to for key, to in remedy.change.items()}
        )

    def using(self, names: list[Hashable], used: bool) -> "Draft":
        assert self.table is not None
        current = set(self.ticked if self.ticking is None else self.ticking)
        wanted = current.union(names) if used else current.difference(names)
        return replace(self, ticking=tuple(name for name in self.table.columns if name in wanted))

    def with_kind(self, name: Hashable, kind: str) -> "Draft":
        choices = self.analysis.choices
        types = {other: its for other, its in choices.get("types", {}).items() if other != name}
        change: dict[str, Any] = {"types": types or None, "label": name}
        if kind != ROW_NAMES:
            change = {
                "types": {**types, name: kind},
                "label": None if name == choices.get("label") else choices.get("label"),
            }
        if kind in (ROW_NAMES, "identifier"):
            change |= {
                key: [each for each in choices[key] if each != name] or None
                for key in ("columns", "include")
                if key in choices
            }
        return replace(self, analysis=self.analysis.changed(change, required=False))

    def checked(self) -> "Draft":
        """With the table read and prepared, which may be slow."""
        if not self.is_read:
            return self._as_read().checked()
        if self.table is None:
            return self
        analysis = self.analysis
        if self.ticking is not None:
            analysis = analysis.ticking(
                *([name for name in each if name in self.table] for each in (self.ticked, self.ticking))
            )
        draft = replace(self, analysis=analysis, ticking=None, space=None, problem=None)
        try:
            space = analysis.prepared()
        except ValueError as problem:
            return replace(
                draft, problem=problem, ticked=self.ticked if self.ticking is None else self.ticking
            )
        return replace(
            draft, space=space, ticked=tuple(name for name, used in space.choosable_columns.items() if used)
        )
