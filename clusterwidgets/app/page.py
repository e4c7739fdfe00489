"""What the dashboard shows of a draft. `js/src/dashboard/page.ts` declares the same shapes."""

from typing import Any

import pandas as pd

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.analysis import Analysis
from clusterwidgets.analysis.methods.registry import METHOD, WITHOUT_TREES, offered_families
from clusterwidgets.app.draft import ROW_NAMES, Draft
from clusterwidgets.data import datasets
from clusterwidgets.data.encoding import Unordered
from clusterwidgets.data.keywords import Option
from clusterwidgets.data.messages import counted, title
from clusterwidgets.data.reading.options import READING, Ambiguous
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.tidying import tidied
from clusterwidgets.payload.errors import buttons, for_page
from clusterwidgets.payload.menus import control
from clusterwidgets.payload.roles import describe_columns, describe_rows, other_notes

PREVIEW_ROWS, PREVIEW_COLUMNS, CELL_CHARACTERS = 6, 60, 40

EXAMPLES = {
    "usarrests": ("US arrests", "Crime rates of the 50 states"),
    "iris": ("Irises", "150 flowers of three species"),
    "mtcars": ("Cars", "Design and performance of 32 cars"),
    "utilities": ("Utilities", "22 electric companies"),
    "ecuador": ("Ecuador", "Social indicators of 24 cities"),
}


def example(name: str) -> Draft:
    return Draft(EXAMPLES[name][0], analysis=Analysis(getattr(datasets, name)()))


def describe(draft: Draft) -> dict[str, Any]:
    """The page for a draft that has been `checked`."""
    table, space, problem = draft.table, draft.space, draft.problem
    page: dict[str, Any] = {
        "name": draft.name,
        "sheets": draft.sheets,
        "sheet": draft.sheet,
        "reading": [] if draft.content is None else _reading(draft),
        "table": None,
        "problem": problem and for_page(problem),
        "isQuestion": isinstance(problem, Ambiguous | Unordered),
        "answers": list(buttons(problem)),
    }
    if table is not None:
        method = draft.analysis.choices.get("method")
        offered = {method, *(each.name for each in (offered_families(space) if space else WITHOUT_TREES))}
        methods = [
            Option(None, "Hierarchical (a tree to cut)"),
            *(each for each in METHOD.takes.options if each.name in offered),
        ]
        page["table"] = {
            **_preview(table),
            "columns": _columns(draft, table),
            "leftOut": describe_rows(space) if space else [],
            "holds": draft.holds,
            "mayBeMatrix": table.shape[1] - len(table) in (0, 1),
            "method": method,
            "methods": [{"value": each.name, "label": each.label} for each in methods],
            "plan": _plan(space) if space else [],
        }
    return page


def _reading(draft: Draft) -> list[dict[str, Any]]:
    guess = None if draft.table is None else draft.table.attrs.get("guessed_encoding")
    controls, reading = [], {"encoding": guess, **draft.reading}
    for name, keyword in READING.items():
        if keyword.shown:
            options = keyword.offers(None) if keyword.offers else keyword.takes.options
            menu = [Option(None, "Automatic"), *options] if options else []
            controls.append(control(name, keyword, reading.get(name), menu))
            # A guess is put to the visitor, beside the note that shows a word as it was read.
            controls[-1]["main"] = name == "encoding" and bool(reading.get(name))
    return controls


def _preview(table: pd.DataFrame) -> dict[str, Any]:
    corner = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    named = not isinstance(table.index, pd.RangeIndex)
    names = corner.index if named else range(1, len(corner) + 1)
    return {
        "size": f"{counted(len(table), 'row')} × {counted(table.shape[1], 'column')}",
        "notes": table.attrs.get("notes", []),
        "headings": [str(table.index.name or "Row"), *map(title, corner.columns)],
        "rows": [
            [_cell(name), *map(_cell, row)]
            for name, row in zip(names, corner.astype(object).values, strict=True)
        ],
    }


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= CELL_CHARACTERS else f"{text[: CELL_CHARACTERS - 1]}…"


def _columns(draft: Draft, table: pd.DataFrame) -> list[Any]:
    space, choices, used = draft.space, draft.analysis.choices, set(draft.ticked)
    table = tidied(table, choices)[0]
    roles = space.roles if space and space.kinds else roles_of(table, choices)
    reasons = space.left_out if space else {name: roles.reasons[name] for name in roles.aside}
    label = choices.get("label")
    columns = describe_columns(table, roles, used, reasons)
    return [
        column
        | {"kind": roles.kinds[name], "empty": empty}
        | {"isAsked": isinstance(draft.problem, Unordered) and draft.problem.column == name}
        | ({"kind": ROW_NAMES, "reason": "", "canBeUsed": False} if name == label else {})
        for name, column, empty in zip(table.columns, columns, table.isna().sum().tolist(), strict=True)
    ]


def _plan(space: Space) -> list[str]:
    return [
        f"{space.describe_size()}: {space.describe_measure()}.",
        *other_notes(space, space.describe_left_out()),
    ]
