"""What a table's keywords come to, once their defaults have been worked out from the table."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from clusterwidgets.data.keywords import Options
from clusterwidgets.data.messages import choose
from clusterwidgets.data.preparation import Recipe
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.refusals import (
    DROP_ROWS,
    ESTIMATE,
    IMPUTE,
    Conflict,
    Refusal,
    Remedy,
)
from clusterwidgets.data.roles import Roles
from clusterwidgets.data.standardize import NONE, STANDARDIZATIONS
from clusterwidgets.data.variables import (
    Kinds,
    chosen_columns,
    named_columns,
    natural_family,
    usable_columns,
    without,
)
from clusterwidgets.engine.measures import MEASURES, Measure
from clusterwidgets.engine.measures.custom import custom_measure

REDUCTIONS = ("components", "factors")
DEFAULT_METRICS = {"numbers": "euclidean", "binary": "simple_matching", "any": "gower"}
PROGRAM_METRICS = {"r": "euclidean", "spss": "sqeuclidean"}


def is_precomputed(options: Mapping[str, Any]) -> bool:
    metric = options.get("metric")
    return isinstance(metric, str) and metric.lower() == "precomputed"


def codes_of(options: Mapping[str, Any]) -> Codes:
    return Codes(options.get("present"), options.get("absent"))


def measure_named(wanted: Any, similarity: bool = False) -> Measure:
    if callable(wanted):
        return custom_measure(wanted, similarity)
    if isinstance(wanted, str) and wanted.lower() == "seuclid":
        raise Refusal(
            "is ambiguous.",
            Remedy("Use SPSS's squared Euclidean distance", metric="sqeuclidean"),
            Remedy("Use SciPy's standardised one", metric="seuclidean"),
            about="metric",
            given=wanted,
        )
    return choose(MEASURES, wanted, "metric")


def measure_of(table: pd.DataFrame, roles: Roles, options: Options) -> tuple[Measure, list[Hashable]]:
    """The measure, and the columns to pass over."""
    columns, ignored = chosen_columns(table, options), options.get("ignore", [])
    if "metric" in options:
        return measure_named(options["metric"], options["similarity"]), ignored
    kinds = roles.open_kinds
    remaining = without(kinds, ignored)
    # Neither program turns to Gower's measure by itself, and it cannot compare columns.
    mostly = roles.mostly_categories and not (options["convention"] or options["of"] == "columns")
    measure = measure_named(_default_metric(table, kinds if columns else remaining, columns, options, mostly))
    if columns is None and (added := named_columns(options)):
        # An added category calls for another measure, which must not bring the other categories with it.
        columns = [*usable_columns(table, remaining, measure.takes, codes_of(options)), *added]
        wider = measure_named(_default_metric(table, kinds, columns, options))
        if wider is not measure and not (mostly and measure.takes == "any"):
            return wider, list(without(kinds, columns))
    return measure, ignored


def _default_metric(
    table: pd.DataFrame,
    kinds: Kinds,
    columns: list[Hashable] | None,
    options: Options,
    mostly_categories: bool = False,
) -> str:
    codes = codes_of(options)
    family = natural_family(table, kinds, columns, codes, mostly_categories, not options.get("convention"))
    program = PROGRAM_METRICS.get(options.get("convention") or "")
    has_numbers = family == "binary" or "ordinal" in kinds.values()
    if family == "any" and has_numbers and (options.get("of") == "columns" or program == "sqeuclidean"):
        family = "numbers"
    elif family != "numbers" and not codes.given and (has_numbers or "numeric" in kinds.values()):
        # Asking to standardise, or for a program's defaults, is asking to treat 0 and 1 as numbers.
        wants_numbers = any(
            options.get(name, "none") != "none" for name in ("standardize", "standardize_by", *REDUCTIONS)
        )
        if wants_numbers or (program and family == "binary"):
            family = "numbers"
    return program if program and family == "numbers" else DEFAULT_METRICS[family]


def recipe_of(
    table: pd.DataFrame, roles: Roles, measure: Measure, ignored: list[Hashable], options: Options
) -> Recipe:
    convention, of_columns = options["convention"], options["of"] == "columns"
    reduced = [name for name in REDUCTIONS if name in options]
    if len(reduced) > 1:
        raise Conflict(
            "Give components (unrotated) or factors (varimax), not both.", components=None, factors=None
        )
    if of_columns and measure.takes == "any":
        raise Conflict(
            f"{measure.label} distance compares rows, so it cannot cluster columns.",
            Remedy("Correlate the numeric columns", metric="pearson"),
            metric=None,
            of=None,
        )
    if measure.name == "power" and math.inf in (options["p"], options["r"]):
        largest = Remedy("Take the largest difference", metric="chebyshev", p=None, r=None)
        raise Refusal("The power and the root must be finite.", largest)

    by_rows = options.get("standardize_by") == "rows"
    # Factors of unscaled variables would follow their units, whichever measure comes after.
    has_units = not (convention or are_scores(table, roles, options))
    scaled = by_rows or options.get("factors") or (has_units and (measure.by_differences or reduced))
    standardization = choose(
        STANDARDIZATIONS, options.get("standardize", "z" if scaled else "none"), "standardize"
    )
    by_rows = by_rows and standardization is not NONE

    drops_constants: bool | None = False
    if standardization.needs_spread and not by_rows and convention != "spss":
        drops_constants = True
    elif of_columns:
        drops_constants = measure.group == "Correlation" and measure.name != "cosine" and not by_rows
    elif (measure.by_differences or reduced) and not by_rows:
        drops_constants = None
    return Recipe(
        chosen_columns(table, options),
        measure.takes,
        _codes(measure, options),
        _missing(measure, options, reduced),
        standardization,
        by_rows,
        of_columns,
        drops_constants,
        **{name: options.get(name) for name in ("per", "shift", "transform", "most_variable", "weights")},
        include=tuple(named_columns(options)),
        ignore=tuple(ignored),
        orders=roles.orders,
        exact=tuple(options.get("types", ())),
        needs_shared_cells=False,
    )


def are_scores(table: pd.DataFrame, roles: Roles, options: Options) -> bool:
    """Whether the variables are component scores or an embedding, whose spreads are to be kept."""
    if not roles.scores or options["of"] == "columns":
        return False
    usual = usable_columns(table, without(roles.open_kinds, options.get("ignore", ())), "numbers", Codes())
    return roles.scores.issuperset(chosen_columns(table, options) or [*usual, *named_columns(options)])


def _codes(measure: Measure, options: Mapping[str, Any]) -> Codes:
    codes = codes_of(options)
    if len(codes.given) == 2 and codes.present == codes.absent:
        raise ValueError(f"present and absent are both {codes.present!r}. Give two different values.")
    if codes.given or measure.takes != "binary":
        return codes
    return {"r": Codes(absent=0), "spss": Codes(1, 0)}.get(options.get("convention") or "", codes)


def needs_complete_rows(subject: str) -> Conflict:
    return Conflict(f"{subject} needs complete rows.", ESTIMATE, DROP_ROWS, IMPUTE, missing=None)


def _missing(measure: Measure, options: Mapping[str, Any], reduced: list[str]) -> str:
    can_pair = measure.pairwise and not reduced
    wanted = options.get("missing")
    if wanted == "pairwise" and not can_pair:
        raise needs_complete_rows(f"Clustering on {reduced[0]}" if reduced else f"{measure.label} distance")
    like_dist = options.get("convention") == "r" and can_pair and measure.group in ("Interval", "Binary")
    estimates = measure.missing == "drop" and not options.get("convention")
    return wanted or ("pairwise" if like_dist else "estimate" if estimates else measure.missing)
