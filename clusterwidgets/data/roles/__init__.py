"""What each column and row is for. Values, names and the file's own account are weighed only here."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from clusterwidgets.data.case_weights import weight_column
from clusterwidgets.data.frames import require_columns
from clusterwidgets.data.kinds import CATEGORY_KINDS, declared_kinds, stored_kinds
from clusterwidgets.data.places import holds_shapes
from clusterwidgets.data.roles.answers import Orders, known_order, scales_among, yes_or_no_among_ratings
from clusterwidgets.data.roles.evidence import DISTINCT_SHARE, FIRST_ROWS, Column, Company
from clusterwidgets.data.roles.names import hinting_at_a_role
from clusterwidgets.data.roles.scores import scores_among
from clusterwidgets.data.roles.texts import text_among
from clusterwidgets.data.roles.totals import Ints, total_rows
from clusterwidgets.data.roles.verdicts import Verdict, doubt_about, verdict_on
from clusterwidgets.data.variables import NOMINAL_SHARE, Kinds, named_columns, of_kind, without
from clusterwidgets.data.vectors import parts_among

# In a table of more numeric columns than `WIDE`, only those at its ends, or with a telling name, can be
# annotations.
WIDE, AT_EACH_END = 300, 20


@dataclass(frozen=True)
class Roles:
    # One of `KINDS`, "output" for a cluster result, "weight", or "other"; and what storage or `types` says.
    kinds: dict[Hashable, str] = field(default_factory=dict)
    stated: dict[Hashable, str] = field(default_factory=dict)
    # Why a column is no measurement, and the columns that are therefore clustered on only if named.
    reasons: dict[Hashable, str] = field(default_factory=dict)
    aside: frozenset[Hashable] = frozenset()
    # The steps of ordinal columns whose storage does not give them; None where they are not known.
    orders: dict[Hashable, list[Any] | None] = field(default_factory=dict)
    scores: frozenset[Hashable] = frozenset()
    mostly_categories: bool = False
    # The columns of vectors, and the texts beside an embedding.
    vectors: list[Hashable] = field(default_factory=list)
    text: Hashable | None = None
    # The column that names the rows, and the positions of the rows that are totals.
    naming: Hashable | None = None
    totals: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    @property
    def open_kinds(self) -> dict[Hashable, str]:
        """The kinds, but with one that no measure takes for each column that is set aside."""
        return self.kinds | dict.fromkeys(self.aside, "other") if self.aside else self.kinds

    def row_names(self, frame: pd.DataFrame) -> pd.Index:
        return frame.index if self.naming is None else pd.Index(frame[self.naming])

    def typed(self, column: pd.Series) -> pd.Series:
        """A column with its kind and order in its type."""
        kind = self.kinds.get(column.name)
        if kind == "ordinal" and (order := self.orders.get(column.name)):
            codes = pd.Index(order, dtype=object).get_indexer(pd.Index(column, dtype=object))
            return pd.Series(
                pd.Categorical.from_codes(codes, pd.Index(order), True), column.index, name=column.name
            )
        is_coded = kind == "nominal" and dtypes.is_any_real_numeric_dtype(column)
        return column.convert_dtypes().astype("category") if is_coded else column

    def as_in_r(self, frame: pd.DataFrame, options: Mapping[str, Any]) -> "Roles":
        """`daisy` goes by storage alone, and takes a logical column for asymmetric."""
        declared, kinds = declared_kinds(frame, options), dict(self.kinds)
        for name in without(dict.fromkeys(of_kind(self.open_kinds, *CATEGORY_KINDS), ""), declared):
            kinds[name] = "asymmetric" if dtypes.infer_dtype(frame[name]) == "boolean" else self.stated[name]
        return replace(self, kinds=kinds)


def roles_of(frame: pd.DataFrame, options: Mapping[str, Any], holds_variables: bool = True) -> Roles:
    """The keywords have the last word: a column that is given a kind is not judged."""
    stored, declared, totals = stored_kinds(frame), declared_kinds(frame, options), Roles().totals
    numbers = of_kind(stored, "numeric")
    is_all_numbers = len(numbers) == len(stored)
    vectors = {} if is_all_numbers else parts_among(frame)
    parts = [name for names in vectors.values() for name in names if name not in options.get("ignore", ())]
    if holds_variables and not parts:
        totals = total_rows(frame, numbers, [] if is_all_numbers else of_kind(stored, "nominal"))
    is_bare = is_all_numbers and isinstance(frame.columns, pd.RangeIndex)
    if is_bare and not (declared or frame.attrs or options.keys() & {"label", "case_weights"}):
        # What follows would find nothing more in an array, and takes a few passes over its columns.
        scores = scores_among(frame, numbers) if holds_variables else []
        return Roles(stored, stored, scores=frozenset(scores), totals=totals)
    rest = frame.iloc[np.delete(np.arange(len(frame)), totals)] if len(totals) else frame
    company = _company(rest, without(stored, [*vectors, *parts]), declared)
    verdicts = _verdicts(frame, company, stored, declared, options)
    verdicts |= dict.fromkeys(vectors, Verdict("other", "split into its numbers"))
    kinds = stored | declared | {name: each.kind for name, each in verdicts.items() if each.kind}
    if (naming := _naming(frame, company, kinds, verdicts, options.get("label"))) is not None:
        kinds[naming] = "identifier"
    aside = {name for name, verdict in verdicts.items() if verdict.is_aside}

    candidates = [each for each in company.columns if each.key not in verdicts and each.key != naming]
    orders = _orders(company, candidates, declared, options)
    kinds |= dict.fromkeys(orders.keys() - {naming}, "ordinal")
    as_text = (name for name in declared if stored[name] != "numeric")
    numeric = of_kind(without(kinds, [*aside, *as_text]), "numeric")
    scores = [*parts] or (scores_among(frame, numeric) if holds_variables else [])
    text = text_among(frame, of_kind(without(stored, vectors), "nominal")) if scores else None
    if text is not None:
        kinds[text], verdicts[text] = "identifier", Verdict("identifier", "the texts")
        # They are too long for names, which every shared page holds.
        if naming == text and "label" not in options:
            naming = _naming(frame, company, kinds | {text: "other"}, verdicts, None)
    for name in set(numeric).difference(scores, declared) if scores else ():
        verdicts[name] = Verdict(None, "describes the scores beside it")
        aside.add(name)
    constant = (each.key for each in candidates if not each.is_number and len(each.levels) < 2)
    mostly_categories = _are_mostly_categories(without(kinds, [*aside, *constant]))

    for name in _asked_for(options).intersection(kinds):
        aside.discard(name)
        if kinds[name] in ("identifier", "output"):
            kinds[name] = declared.get(name, stored[name])
    return Roles(
        kinds=kinds,
        stated=stored | declared,
        reasons={name: verdict.reason for name, verdict in verdicts.items()},
        aside=frozenset(aside),
        orders=orders,
        scores=frozenset(scores),
        mostly_categories=mostly_categories,
        naming=naming,
        text=text,
        vectors=list(vectors),
        totals=totals,
    )


def _verdicts(
    frame: pd.DataFrame, company: Company, stored: Kinds, declared: Kinds, options: Mapping[str, Any]
) -> dict[Hashable, Verdict]:
    judged = (each for each in company.columns if each.key not in declared)
    found = {each.key: verdict for each in judged if (verdict := verdict_on(each))}
    dates = (
        name for name in of_kind(stored, "other") if name not in declared and frame[name].dtype.kind == "M"
    )
    found |= dict.fromkeys(dates, Verdict(None, "dates"))
    weighted_by = weight_column(frame, options)
    for name in (frame.attrs.get("weight"), weighted_by):
        if isinstance(name, Hashable) and name in stored and (name == weighted_by or name not in declared):
            found[name] = Verdict("weight", "the case weight")
    return found


def doubts_about(frame: pd.DataFrame, variables: list[Hashable]) -> dict[Hashable, str]:
    """What to ask of those variables that the rules let pass, but only just."""
    wanted, columns = set(variables), _company(frame, stored_kinds(frame), {}).columns
    return {each.key: doubt for each in columns if each.key in wanted and (doubt := doubt_about(each))}


def _company(frame: pd.DataFrame, stored: Kinds, declared: Kinds) -> Company:
    numeric = of_kind(stored, "numeric")
    if isinstance(frame.columns, pd.RangeIndex) and len(numeric) == len(stored):
        # A bare array is clustered as it is given.
        stored = {name: stored[name] for name, kind in declared.items() if kind == "identifier"}
    elif len(numeric) > WIDE:
        middle = numeric[AT_EACH_END:-AT_EACH_END]
        judged = {*of_kind(declared, "identifier"), *frame.attrs.get("roles", ())}
        if hinting := hinting_at_a_role(middle):
            # Where most cells are 0, the columns count words, and "class" is one of those.
            some = frame[middle[:: len(middle) // AT_EACH_END]].iloc[:FIRST_ROWS]
            counts_words = (some.to_numpy(float, na_value=np.nan) == 0).mean() > 0.5
            judged.update(name for name in hinting if not (counts_words and (frame[name] == 0).mean() > 0.5))
        stored = without(stored, set(middle) - judged)
    # pandas copies a table's metadata into each column that is taken from it.
    bare = frame.copy(deep=False) if frame.attrs else frame
    bare.attrs = {}
    return Company(bare, without(stored, of_kind(stored, "other")), frame.attrs)


def _naming(
    frame: pd.DataFrame,
    company: Company,
    kinds: Kinds,
    verdicts: Mapping[Hashable, Verdict],
    label: Any,
) -> Hashable | None:
    """The `label` column; else, where the index only counts rows, the first identifier, text first."""
    if label is False or (label is not None and label == frame.index.name and label not in frame.columns):
        return None
    if label is not None:
        require_columns(frame, [label], "label")
        return label
    if not dtypes.is_integer_dtype(frame.index) or frame.index.name is not None:
        return None

    def names_rows(column: Column) -> bool:
        is_declared = column.key not in verdicts
        return (
            kinds[column.key] == "identifier"
            and not holds_shapes(frame[column.key])
            and (is_declared or len(column.levels) >= DISTINCT_SHARE * len(column.cells))
        )

    found = [column for column in company.columns if names_rows(column)]
    return min(found, key=lambda column: column.is_number).key if found else None


def _orders(
    company: Company, candidates: list[Column], declared: Kinds, options: Mapping[str, Any]
) -> dict[Hashable, list[Any] | None]:
    unsettled = [each for each in candidates if declared.get(each.key, "ordinal") == "ordinal"]
    found: Orders = scales_among(unsettled)
    found |= yes_or_no_among_ratings(candidates, found)
    asked = {
        each.key: known_order(each)
        for each in company.columns
        if declared.get(each.key) == "ordinal" and each.stored == "nominal" and each.key not in found
    }
    orders = {**found, **asked, **(options.get("order") or {})}
    return {name: order for name, order in orders.items() if declared.get(name, "ordinal") == "ordinal"}


def _are_mostly_categories(kinds: Kinds) -> bool:
    numbers, nominal, categories = (
        len(of_kind(kinds, *each)) for each in (["numeric"], ["nominal"], CATEGORY_KINDS)
    )
    return categories > numbers and nominal > NOMINAL_SHARE * (numbers + categories)


def _asked_for(options: Mapping[str, Any]) -> set[Hashable]:
    """To weight or transform a column by name is to take it for a variable."""
    by_column = (options.get(keyword) for keyword in ("per", "shift", "transform", "weights"))
    return {
        *named_columns(options),
        *(name for each in by_column if isinstance(each, Mapping) for name in each),
    }
