"""Findings about one variable at a time."""

from collections.abc import Iterator

import numpy as np

from clusterwidgets.analysis.checking.finding import Finding, Level
from clusterwidgets.analysis.checking.variables import Variables
from clusterwidgets.data.messages import counted, figure, listed
from clusterwidgets.data.refusals import ESTIMATE, IMPUTE, Remedy
from clusterwidgets.data.roles import doubts_about
from clusterwidgets.data.transforms import UNCHANGED, skewness, suggest
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.boxes import BoxSummary

STRONG_SKEW = 1.0
# In box lengths beyond the box, as for SPSS's asterisks.
EXTREME = 3.0
# In a larger table some values always lie beyond the whiskers, so only extreme ones are named.
MILD_OUTLIER_CELLS = 2000
# More extreme values than both of these are a group, not outliers.
FEW_OUTLIERS, OUTLYING_SHARE = 20, 0.05
STRAYS = 2
MISSING_CODES = (-9999, -999, -99, -9, -1, 99, 999, 9999, 99999)


def missing_values(variables: Variables) -> Iterator[Finding]:
    space, topic = variables.space, "Missing values"
    if space.preparation is None:
        return
    empty = space.table[variables.names].isna().to_numpy(copy=True)
    empty[space.unwanted_rows] = False
    n, dropped = len(empty) - len(space.unwanted_rows), space.incomplete_rows
    sparse = {name: why for name, why in space.left_out.items() if why.endswith("% empty")}
    for name, why in sparse.items():
        yield Finding(topic, "note", f"{variables.title_of(name)} is {why}, so it is left out.")
    if len(dropped):
        names = listed(map(str, space.row_names[dropped]))
        yield Finding(
            topic,
            "warning" if len(dropped) > 0.05 * n else "note",
            f"Empty cells leave {len(dropped):,} of {n:,} rows without a cluster: {names}.",
            remedies=[ESTIMATE, IMPUTE]
            if space.preparation.recipe.missing == "drop" and not space.on_globe
            else [],
        )
    counts, alone = empty.sum(axis=0), empty[empty.sum(axis=1) == 1].sum(axis=0)
    treatment = {
        "estimate": "The rest of each row gives an estimate.",
        "impute": "A typical value stands in.",
        "pairwise": "Distances skip them pair by pair.",
    }
    for column in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        regained = (
            f"Leaving it out would bring back {counted(int(alone[column]), 'row')}." if alone[column] else ""
        )
        text = (
            f"{variables.title(column)} has {counted(int(counts[column]), 'empty cell')} "
            f"({counts[column] / n:.1%}). {treatment.get(space.preparation.recipe.missing, regained)}"
        )
        level: Level = "warning" if counts[column] > 0.1 * n else "note"
        yield Finding(topic, level, text.strip(), variables=[variables.names[column]])
    if not (sparse or len(dropped) or counts.any()):
        yield Finding(topic, "fine", "No cell is empty.")


def skew(variables: Variables) -> Iterator[Finding]:
    if not len(variables.quantities):
        return
    skews = skewness(variables.values[:, variables.quantities])
    # Small samples of symmetric data are skewed by chance; this is two standard errors.
    limit = max(STRONG_SKEW, 2 * np.sqrt(6 / len(variables.values)))
    skewed = np.flatnonzero(np.abs(skews) > limit)
    skewed = skewed[[_has_tail(variables, column, limit) for column in variables.quantities[skewed]]]
    if not len(skewed):
        yield Finding("Skew", "fine", "No variable has a long tail.")
        return
    skewed = skewed[np.argsort(-np.abs(skews[skewed]), kind="stable")]
    columns = variables.quantities[skewed]
    current = {name: rung.spelling for name, rung in variables.steps.transforms.items()}
    rungs = suggest(variables.values[:, columns])
    for column, amount, rung in zip(columns.tolist(), skews[skewed], rungs, strict=True):
        name, side = variables.names[column], "high" if amount > 0 else "low"
        text = (
            f"{variables.title(column)} has a long tail of {side} values (skewness {amount:.2f}), "
            "so a few rows set its scale."
        )
        remedies = []
        if rung is not UNCHANGED and name not in current:
            after = skewness(rung.apply(variables.values[:, [column]]))[0]
            text += f" As {rung.label} its skewness would be {after:z.2f}."
            remedies = [Remedy(f"Use {rung.label}", transform={**current, name: rung.name})]
        level: Level = "warning" if abs(amount) > 2 * STRONG_SKEW else "note"
        yield Finding("Skew", level, text, variables=[name], remedies=remedies)


def _has_tail(variables: Variables, column: int, limit: float) -> bool:
    """Rather than a few strays beside an even spread, which are outliers."""
    box = variables.boxes[column]
    strays = box.outliers[_box_lengths(box) > EXTREME] if box.q1 < box.q3 else box.outliers[:0]
    if not 0 < len(strays) <= max(STRAYS, len(variables.values) / 100):
        return True
    values = variables.values[:, [column]]
    # A logarithm that draws the strays in shows them to be the tail's end.
    is_cured = np.nanmin(values) > 0 and abs(skewness(np.log(values))[0]) < limit
    return bool(is_cured or abs(skewness(np.delete(values, strays, axis=0))[0]) > 0.75 * limit)


def _box_lengths(box: BoxSummary) -> Floats:
    return np.maximum(box.q1 - box.outlying_values, box.outlying_values - box.q3) / (box.q3 - box.q1)


def outliers(variables: Variables) -> Iterator[Finding]:
    names_mild = len(variables.values) * len(variables.quantities) <= MILD_OUTLIER_CELLS
    found = []
    for column in variables.quantities.tolist():
        box = variables.boxes[column]
        if box.q1 == box.q3 or not len(box.outliers):
            continue
        lengths = _box_lengths(box)
        extreme = lengths > EXTREME
        if not (extreme.any() or names_mild):
            continue
        rows = box.outliers[extreme] if extreme.any() else box.outliers
        if len(rows) > max(FEW_OUTLIERS, OUTLYING_SHARE * len(variables.values)):
            text = (
                f"{variables.title(column)} has {len(rows):,} values far outside its middle half. So many "
                "are a long tail or a cluster of their own, not strays to leave out."
            )
            found.append((0.0, Finding("Outliers", "note", text)))
            continue
        cases = listed((variables.case(row, figure(variables.values[row, column])) for row in rows), 4)
        count = counted(len(rows), "extreme value" if extreme.any() else "outlier")
        text = f"{variables.title(column)} has {count}, against a median of {figure(box.median)}: {cases}."
        if extreme.any() and (code := variables.original[rows[0], column]) in MISSING_CODES:
            text += f" Is {code:g} a code for a missing value?"
        positions = variables.space.used_rows[rows].tolist()
        found.append(
            (lengths[0], Finding("Outliers", "warning" if extreme.any() else "note", text, positions))
        )
    yield from (finding for _, finding in sorted(found, key=lambda pair: -pair[0]))
    if len(variables.quantities) and not found:
        yield Finding("Outliers", "fine", "No variable has an extreme value.")


def category_codes(variables: Variables) -> Iterator[Finding]:
    """The roles have left out what is plainly no measurement. Here are their doubts."""
    space, topic = variables.space, "Category codes"
    declared = space.options.get("types") or ()
    numbers = [name for name in variables.names if name not in variables.levels]
    doubts = doubts_about(space.table, [name for name in numbers if name not in declared])
    found = []
    for column, name in enumerate(variables.names):
        if name in space.roles.reasons and name not in variables.levels and name not in declared:
            text = f"is measured as a number here, but is usually left out ({space.roles.reasons[name]})."
            found.append(Finding(topic, "warning", f"{variables.title(column)} {text}", variables=[name]))
        elif name in doubts:
            found.append(
                Finding(topic, "note", f"{variables.title(column)} {doubts[name]}", variables=[name])
            )
    yield from found
    if numbers and not found:
        yield Finding(topic, "fine", "No variable looks like a code or an identifier.")
