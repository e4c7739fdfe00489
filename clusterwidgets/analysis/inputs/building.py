"""From a table and its keywords to a `Space`."""

import copyreg
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.defaults import is_precomputed, measure_of, recipe_of
from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.analysis.inputs.measuring import fit_measure, refusal_for
from clusterwidgets.analysis.inputs.places import as_places, default_places, place_recipe, unbroken
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.case_weights import of_rows, read_case_weights, weight_column
from clusterwidgets.data.encoding import Unfit
from clusterwidgets.data.exclusion import kept_rows
from clusterwidgets.data.frames import as_frame
from clusterwidgets.data.keywords import Options, checked
from clusterwidgets.data.matrices import distance_matrix, expand_condensed, looks_like_distances
from clusterwidgets.data.messages import counted
from clusterwidgets.data.preparation import prepare
from clusterwidgets.data.refusals import (
    Conflict,
    Refusal,
    Remedy,
    inapplicable,
)
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.tidying import tidied
from clusterwidgets.data.variables import named_columns, usable_columns
from clusterwidgets.data.vectors import with_parts
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.measures import GREAT_CIRCLE, Measure
from clusterwidgets.engine.measures.heights import merge_heights
from clusterwidgets.engine.measures.proximity import Proximity
from clusterwidgets.engine.measures.source import MatrixDistances

# These stand in for the matrix of a tree that came without its table.
TREE_COLUMNS = ["place in leaf order", "merge with the next leaf", "height of that merge"]


def build_space(
    data: Any, given: Mapping[str, Any], allow_undefined: bool = False, measures: Sequence[str] = ()
) -> Space:
    """An undefined distance is an error when it is met, unless it is allowed, as NaN.

    `measures` are the only ones that a method takes. Its default comes first, and overrules the table's.
    """
    options = checked(TABLE, given)
    if is_precomputed(options):
        data = expand_condensed(data, options["similarity"])
    table = as_frame(data)
    if len(table) < 2 or table.empty:
        shape = f"{counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
        raise ValueError(f"Clustering needs at least 2 rows and a column, and this table has {shape}.")
    as_given = options
    table, spelled = with_parts(table, options)
    options = Options(options | spelled, options.defaults) if spelled else options
    table, untidied = (table, {}) if is_precomputed(options) else tidied(table, options)
    roles = roles_of(table, options, holds_variables=not is_precomputed(options))
    if is_precomputed(options) and table.columns.tolist() == TREE_COLUMNS:
        return _space_of_tree(table, options)
    if is_precomputed(options):
        # A square matrix has no column to spare for names.
        has_names = table.shape[1] != len(table) or options["label"] is not None
        return _space_of_matrix(table, options, roles.row_names(table) if has_names else table.index)

    names, totals = roles.row_names(table), roles.totals[: 0 if options["keep_totals"] else None]
    kept = kept_rows(options.get("exclude"), names, table.index, totals)
    wanted, wanted_names = (table, names) if len(kept) == len(table) else (table.iloc[kept], names[kept])
    measure, ignored = measure_of(wanted, roles, options)
    if "metric" not in options and measures and measure.name != measures[0]:
        options["metric"] = measures[0]
        measure, ignored = measure_of(wanted, roles, options)
    if options["convention"] == "r" and measure.name.startswith("gower"):
        roles = roles.as_in_r(table, options)
    kinds = roles.open_kinds
    _require_applicable(measure, options)
    recipe = recipe_of(wanted, roles, measure, ignored, options)
    if measure.missing == recipe.missing == "pairwise" and not (allow_undefined or options["convention"]):
        recipe = replace(recipe, needs_shared_cells=True)
    if measure.on_globe:
        recipe = place_recipe(wanted, recipe, options)
    case_weights = read_case_weights(table, names, options)
    try:
        prepared = prepare(wanted, wanted_names, kinds, recipe, roles.reasons)
    except Unfit as unfit:
        usable = usable_columns(wanted, kinds, recipe.takes, recipe.codes)
        raise _without_unfit(unfit, usable, options) from None
    if pair := default_places(wanted, prepared, options):
        if measures and GREAT_CIRCLE.name not in measures:
            options["metric"] = measures[0]
        else:
            measure, prepared = GREAT_CIRCLE, as_places(wanted, wanted_names, kinds, prepared, pair)
    prepared = replace(unbroken(prepared) if measure.on_globe else prepared, rows=kept[prepared.rows])
    if options.get("metric") is None and looks_like_distances(prepared.values):
        raise Refusal(
            "This table is square and symmetric with a zero diagonal, like a matrix of distances.",
            Remedy("It holds distances", metric="precomputed"),
            Remedy("Its columns are variables", metric=measure.name),
        )
    item_names, rows, values = names, prepared.rows, prepared.values
    if recipe.of_columns:
        item_names = pd.Index(prepared.preparation.variables, name=table.columns.name, tupleize_cols=False)
        rows, values = np.arange(len(item_names)), np.ascontiguousarray(values.T)
        if len(rows) < 2:
            raise Refusal("Clustering columns needs at least 2 usable columns, and there is 1. Add columns.")
    measuring = fit_measure(measure, prepared.items, prepared.preparation, options, item_names[rows])
    refusal = None if allow_undefined else refusal_for(measure, item_names[rows], measuring.has_gaps)
    return Space(
        table=table,
        options=Options(options | {key: as_given[key] for key in spelled}, options.defaults),
        names=item_names,
        rows=rows,
        distances=measuring.distances(refusal),
        values=values,
        coordinates=measuring.coordinates(),
        preparation=prepared.preparation,
        measuring=measuring,
        proximity=measuring.proximity,
        roles=roles,
        left_out=prepared.left_out,
        usable_columns=prepared.usable,
        row_names=names,
        used_rows=prepared.rows,
        total_rows=totals,
        unvaried_rows=kept[prepared.unvaried],
        for_gaps=prepared.for_gaps,
        case_weights=of_rows(case_weights, prepared.rows),
        untidied=untidied,
    )


def _space_of_tree(table: pd.DataFrame, options: Options) -> Space:
    _require_applicable(None, options)
    names, heights = table.index, merge_heights(*table.to_numpy(float).T)
    if options.keys() - {"metric", "exclude"}:
        return replace(_space_of_matrix(pd.DataFrame(heights.square(), names), options, names), table=table)
    rows = kept_rows(options.get("exclude"), names, names)
    space = Space(table, options, names, rows, heights.take(rows), np.empty((len(rows), 0)))
    return replace(space, row_names=names, used_rows=rows)


def _space_of_matrix(table: pd.DataFrame, options: Options, names: pd.Index) -> Space:
    _require_applicable(None, options)
    cells = table if names.name is None or names.name not in table.columns else table.drop(columns=names.name)
    if (weighted_by := weight_column(table, options)) is not None:
        cells = cells.drop(columns=[weighted_by])
    if isinstance(names, pd.RangeIndex) and len(names) == cells.shape[1]:
        names = cells.columns
    absolute = options["absolute"]
    matrix, ceiling = distance_matrix(cells, names, options["similarity"], absolute)
    rows = kept_rows(options.get("exclude"), names, table.index)
    if len(rows) < len(table):
        matrix = matrix[np.ix_(rows, rows)]
    proximity = Proximity(ceiling, absolute, options["reverse"])
    if options.get("rescale"):
        proximity = proximity.rescaled_over(MatrixDistances(matrix))
        matrix = replace(proximity, absolute=False).alter(matrix)
    no_values = np.empty((len(rows), 0))
    space = Space(table, options, names, rows, MatrixDistances(matrix), no_values, proximity=proximity)
    weights = of_rows(read_case_weights(table, names, options), rows)
    return replace(space, row_names=names, used_rows=rows, case_weights=weights)


def _require_applicable(measure: Measure | None, options: Options) -> None:
    for name, value in options.items():
        # Not to standardise, or not to weight, can always be done.
        if value is not False and not (isinstance(value, str) and value == TABLE[name].none):
            if not TABLE[name].applies(measure, checked(TABLE, {})):
                raise inapplicable(name, f"{measure.label} distance" if measure else "a precomputed matrix")
            if not TABLE[name].applies(measure, options):
                raise inapplicable(name, "clusters of columns")


def _without_unfit(unfit: Unfit, usable: list[Hashable], options: Options) -> Refusal:
    """Columns that were asked for by name can wait for a measure that takes them."""
    if not (waiting := set(named_columns(options)).difference(usable)):
        return unfit
    fitting: dict[str, Any] = {
        keyword: [name for name in options[keyword] if name not in waiting] or None
        for keyword in ("columns", "include")
        if not waiting.isdisjoint(options.get(keyword, ()))
    }
    nothing_left = "columns" in options and len(named_columns(options)) == 1
    return Conflict(unfit.cause, *(() if nothing_left else unfit.remedies), **fitting)


def _unpickled(table: pd.DataFrame, options: Options, rows: Ints) -> Space:
    space = build_space(table, options)
    return space if np.array_equal(rows, space.rows) else space.take(np.searchsorted(space.rows, rows))


# A fitted measure is made of closures, and all but the table can be worked out again.
copyreg.pickle(Space, lambda space: (_unpickled, (space.own_table, space.options, space.rows)))
