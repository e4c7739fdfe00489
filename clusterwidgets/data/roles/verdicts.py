"""Whether a column is something other than a measurement or an answer. The first rule that speaks decides."""

import re
from dataclasses import dataclass

import numpy as np
from pandas.api import types as dtypes

from clusterwidgets.data.roles.evidence import BATTERY, FIRST_ROWS, Column
from clusterwidgets.data.scales import scale_of

# Rows hardly ever share one of more categories than this.
MOST_CATEGORIES = 30
FEW_CATEGORIES = 12
FEW_GROUPS = 8
# With fewer rows, a pattern in the values may be chance.
FEWEST_ROWS = 12
YEARS = (1500, 2100)

_MONTH = r"(jan|ene|feb|fév|m[aä]r|a[pbv]r|ma[yi]|ju[nli]|aug|ago|aoû|sep|o[ck]t|nov|d[eéi][cz])[^\W\d]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    rf"|\d\d?[-. ]*(de )?{_MONTH}[-, ]*(de )?(\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}"
)
_PERIOD = rf"{_MONTH}[- ]\d{{4}}|(19|20)\d\d([-/]\d\d?|[-/ ]?[MQ]\d\d?|[-/](19|20)\d\d)"
_DATE = re.compile(rf"\s*(({_DAY})([T, ].*)?|{_PERIOD}|\d\d?:\d\d(:\d\d)?( ?[ap]m)?)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Verdict:
    # None leaves the kind as it is stored.
    kind: str | None
    reason: str
    # Whether even a measure that takes its kind passes it over.
    is_aside: bool = True


IDENTIFIER = Verdict("identifier", "an identifier")
CODE = Verdict("nominal", "codes for categories", is_aside=False)


def verdict_on(column: Column) -> Verdict | None:
    rules = (
        _declared,
        _result,
        _class,
        _date,
        _identifier,
        _subject,
        _code,
        _counter,
        _total,
        _many_categories,
    )
    return next(filter(None, (rule(column) for rule in rules)), None) if column.count else None


def _has_few_values(column: Column) -> bool:
    return (column.is_whole or not column.is_number) and len(column.levels) <= MOST_CATEGORIES


def _declared(column: Column) -> Verdict | None:
    if column.role == "class":
        return Verdict(None, "the class, as the file says")
    return Verdict(None, "an annotation, as the file says") if column.role in ("meta", "ignore") else None


def _result(column: Column) -> Verdict | None:
    # A distance or a name is ours only beside the clusters that it belongs to.
    is_alone = column.name.words[1:2] in (("distance",), ("name",)) and "cluster" not in column.among.keys
    is_result = column.name.is_result and not is_alone
    if is_result or (column.is_named("may_be_result") and _has_few_values(column) and column.repeats):
        return Verdict("output", "an earlier cluster result")
    return None


def _class(column: Column) -> Verdict | None:
    columns = column.among.columns
    if column.name.words == ("target",) and not _has_few_values(column):
        return Verdict(None, "the target")
    is_named = column.is_named("is_class")
    if not is_named and column.count >= FEWEST_ROWS and len(columns) > 2:
        # Files without headings keep their class at one end, as the only column of its sort.
        is_at_end = column in (columns[0], columns[-1]) and column.name.is_blank
        is_y = column is columns[-1] and column.key in ("y", "Y") and not {"x", "X"} & column.among.keys
        is_named = (is_at_end and column.among.small == [column]) or (is_y and len(column.levels) == 2)
    if is_named and _has_few_values(column) and len(column.levels) < column.count:
        return Verdict("nominal" if column.is_number else None, "a known class")
    return None


def _date(column: Column) -> Verdict | None:
    greatest = next(filter(None, (name.greatest_as_part_of_date for name in column.names)), None)
    if not column.is_number:
        some = [cell for cell in column.levels[:FIRST_ROWS] if isinstance(cell, str)]
        is_date = dtypes.infer_dtype(column.levels) in ("date", "datetime", "time") or (
            any(map(_DATE.fullmatch, some[:3]))
            and sum(map(bool, map(_DATE.fullmatch, some))) >= 0.9 * len(some)
        )
        if is_date or greatest:
            return Verdict(None if len(column.levels) <= FEW_CATEGORIES else "identifier", "dates or times")
        return None
    if (column.is_named("mentions_year") or column.name.is_position) and column.lies_in(*YEARS):
        return Verdict(None, "a year")
    if greatest and column.is_whole and column.lies_in(0, greatest) and not column.is_flag:
        return (
            None if column.is_mostly_zero else Verdict(None, "a year" if greatest > 366 else "part of a date")
        )
    return Verdict(None, "dates") if column.is_named("is_date") and not column.is_small else None


def _identifier(column: Column) -> Verdict | None:
    if column.stored == "ordinal" or (column.is_number and not column.is_whole):
        return None
    name, is_unique = column.name, len(column.levels) == column.count > 1
    if not column.is_number:
        is_text = column.cells.dtype not in ("category", "bool", "boolean")
        if is_text and (is_unique or (column.count >= FEWEST_ROWS and column.is_distinct)):
            return IDENTIFIER
    elif name.is_row_number or _is_rs_row_number(column):
        if is_unique or (column.is_distinct and _is_spelt_like_an_identifier(column)):
            return IDENTIFIER
    elif column.is_named("may_be_identifier") and column.is_distinct and _is_spelt_like_an_identifier(column):
        return IDENTIFIER
    # A panel lists the rows of each of its many subjects together.
    is_panel = column.is_number and column.is_named("may_be_identifier") and column.repeats
    if is_panel and len(column.levels) > MOST_CATEGORIES and (column.steps >= 0).all():
        return IDENTIFIER
    is_named = column.is_named("is_identifier") and (
        is_unique or not (column.is_flag or column.is_mostly_zero)
    )
    if not is_named or (name.is_category and column.repeats and _has_few_values(column)):
        return None
    has_groups = column.repeats and (len(column.levels) <= 2 * MOST_CATEGORIES or not column.is_number)
    return Verdict("nominal", "identifies groups of rows") if has_groups else IDENTIFIER


def _subject(column: Column) -> Verdict | None:
    """Numbers handed out to the teachers or the sites of a table, each of which has traits of its own."""
    if not column.is_whole or column.is_named("is_quantity") or column.is_mostly_zero:
        return None
    is_many = len(column.levels) > MOST_CATEGORIES and column.repeats and column.count == len(column.cells)
    if not (is_many and (column.is_run or column.is_named("may_be_identifier"))):
        return None
    _, firsts, groups = np.unique(column.numbers, return_index=True, return_inverse=True)
    for other in column.among.columns:
        if other.is_number and other.count == column.count:
            traits = other.numbers[firsts]
            # What is worked out from a measurement, as its square is, seldom turns.
            turns = np.count_nonzero(np.diff(np.sign(np.diff(traits))))
            if 2 * turns > len(traits) and (traits[groups] == other.numbers).all():
                return Verdict("nominal", "identifies groups of rows")
    return None


def _is_rs_row_number(column: Column) -> bool:
    is_first = column is column.among.columns[0]
    return is_first and column.key in ("X", "...1") and not {"Y", "Z"} & column.among.keys


def _is_spelt_like_an_identifier(column: Column) -> bool:
    """Numbers that are handed out lie close together, are long and of one length, rise, or stand first."""
    least, greatest = column.span
    is_dense = greatest - least < 1.5 * column.count
    is_long = least >= 10_000 and len(f"{least:.0f}") == len(f"{greatest:.0f}")
    is_rising = column.count >= FEWEST_ROWS and bool((column.steps > 0).all())
    is_first = column is column.among.columns[0] and len(column.levels) == column.count > MOST_CATEGORIES
    return least >= 0 and (is_dense or is_long or is_rising or is_first)


def _code(column: Column) -> Verdict | None:
    if not column.is_whole or not column.repeats or column.span[0] < 0 or _is_labelled_as_an_answer(column):
        return None
    count, (least, greatest) = len(column.levels), column.span
    is_one_word = any(name.is_category and len(name.words) == 1 for name in column.names)
    is_answer = (
        column.is_flag or (column.is_in_battery and count > 2) or (count > 2 and column.is_mostly_zero)
    )
    is_named = column.is_named("is_category") and (
        is_one_word or not is_answer or column.is_named("is_identifier")
    )
    is_compact = (least <= 1 and greatest <= 3 * count) or count <= min(FEW_CATEGORIES, column.count / 5)
    if is_named and is_compact:
        return CODE if count <= MOST_CATEGORIES else Verdict("nominal", CODE.reason)
    if column.count < FEWEST_ROWS or column.is_named("is_quantity") or column.is_in_battery:
        return None
    # Among ratings, 1 and 2 are yes and no.
    if (least, greatest) == (1, 2) and len(column.among.small) <= BATTERY < len(column.among.columns):
        return Verdict("nominal", "only 1 and 2, so codes for categories", is_aside=False)
    return None


def _is_labelled_as_an_answer(column: Column) -> bool:
    return bool(column.value_labels and scale_of(frozenset(column.value_labels.values())))


def _counter(column: Column) -> Verdict | None:
    if not column.is_whole or column.count < FEWEST_ROWS or column.is_named("is_quantity"):
        return None
    name, columns, steps = column.name, column.among.columns, column.steps
    # A coordinate on a grid also goes up in even steps.
    if len(columns) < 2 or (column.key in ("x", "X") and {"y", "Y"} & column.among.keys):
        return None
    is_first, is_numbering = column is columns[0], name.is_position or name.may_be_identifier
    if (steps == 1).all():
        if is_first and column.lies_in(*YEARS):
            return Verdict(None, "a year")
        counts = (column.is_run and (is_first or name.is_blank or is_numbering)) or (
            is_first and name.is_blank
        )
        return Verdict("identifier", "counts the rows") if counts and not column.among.has_ranks else None
    if not column.is_run or len(column.levels) < 3 or not column.repeats or column.is_in_battery:
        return None
    if is_numbering and (column.numbers[1:][steps != 1] == column.span[0]).all():
        return Verdict(None, "counts the rows of each group")
    if (steps >= 0).all():
        # A measurement that the table is sorted by does not give each value the same number of rows.
        sizes = np.bincount(column.numbers.astype(np.intp))[int(column.span[0]) :]
        if (is_numbering and len(sizes) > FEW_GROUPS) or np.bincount(sizes).max() >= 0.8 * len(sizes):
            return Verdict("nominal", "identifies groups of rows")
    return None


def _total(column: Column) -> Verdict | None:
    """Shares that were rounded before they were added up."""
    if (
        column.is_number
        and column.name.is_total
        and any(column.lies_in(0.98 * x, 1.02 * x) for x in (1, 100))
    ):
        return Verdict(None, "constant but for rounding") if len(column.levels) > 1 else None
    return None


def _many_categories(column: Column) -> Verdict | None:
    if column.stored != "nominal":
        return None
    count = len(column.levels)
    is_many = count > MOST_CATEGORIES or (count > FEW_CATEGORIES and not column.repeats)
    return Verdict(None, f"{count:,} categories, too many") if is_many else None


def doubt_about(column: Column) -> str | None:
    """For numbers that stay a variable: what a rule saw in them, though it was not enough."""
    if not column.is_whole or column.is_named("is_quantity") or len(column.levels) < 3:
        return None
    least, greatest = column.span
    if column.count >= FEWEST_ROWS and (column.steps == 1).all():
        return "goes up by 1 from each row to the next. If it only counts them, leave it out."
    if column.lies_in(1900, YEARS[1]):
        return f"holds whole numbers from {least:.0f} to {greatest:.0f}. If they are years, leave it out."
    is_few = len(column.levels) <= min(FEW_CATEGORIES, column.count / 3)
    is_labelled = set(column.levels) <= set(column.value_labels or ()) and not _is_labelled_as_an_answer(
        column
    )
    if not column.is_in_battery and (
        (column.is_run and is_few) or is_labelled or column.is_named("is_category")
    ):
        held = f"the whole numbers {least:.0f} to {greatest:.0f}" if column.is_run else "whole numbers"
        return f"holds only {held}. If they are codes for categories, their differences mean nothing."
    return None
