"""Tables of places: when the great circle is the default, and what it is given."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.measuring import EUCLIDEAN
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.keywords import Options
from clusterwidgets.data.messages import listed, quoted
from clusterwidgets.data.places import are_degrees, may_be_sizes, place_columns
from clusterwidgets.data.preparation import Prepared, Recipe, prepare
from clusterwidgets.data.refusals import DROP_ROWS, Conflict, Remedy
from clusterwidgets.data.standardize import NONE
from clusterwidgets.data.variables import Kinds, named_columns
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.sphere import IN_DEGREES

# To give one of these is to choose the measure, or to treat the degrees as plain numbers.
_NOT_AS_PLACES = (
    "metric convention of standardize standardize_by per shift transform most_variable weights components "
    "factors"
)


def default_places(table: pd.DataFrame, prepared: Prepared, options: Options) -> list[Hashable] | None:
    """The latitude and longitude, if they are all that would be clustered on and nothing says otherwise."""
    variables = prepared.preparation.variables
    asked = not set(options).isdisjoint(_NOT_AS_PLACES.split()) or options.get("missing", "drop") != "drop"
    if asked or len(variables) > 2:
        return None
    constant = [name for name, why in prepared.left_out.items() if why == "constant"]
    pair = place_columns(table, [*variables, *constant])
    if pair and set(variables) <= set(pair) and are_degrees(table, pair) and not may_be_sizes(table, pair):
        return pair
    return None


def as_places(
    table: pd.DataFrame, names: pd.Index, kinds: Kinds, as_numbers: Prepared, pair: list[Hashable]
) -> Prepared:
    """The same table unscaled. Its other columns stay out for the reasons that they had."""
    recipe = replace(
        as_numbers.preparation.recipe,
        columns=pair,
        missing="drop",
        standardization=NONE,
        drops_constants=False,
    )
    left_out = {name: why for name, why in as_numbers.left_out.items() if name not in pair}
    return replace(prepare(table, names, kinds, recipe), left_out=left_out)


def pair_among(table: pd.DataFrame, options: Options) -> list[Hashable] | None:
    """Among the columns that the keywords leave open. Those that they name come first."""
    named, ignored = named_columns(options), set(options.get("ignore", ()))
    others = [] if "columns" in options else [name for name in table.columns if name not in ignored]
    return place_columns(table, [*named, *others])


def place_recipe(table: pd.DataFrame, recipe: Recipe, options: Options) -> Recipe:
    """The variables are the latitude and then the longitude."""
    if not (pair := pair_among(table, options)):
        cause = (
            "Great-circle distance needs two columns of degrees, named as a latitude and a longitude "
            "(lat and lon will do), and they are not among the variables."
        )
        raise Conflict(cause, EUCLIDEAN, metric=None)
    if others := [name for name in named_columns(options) if name not in pair]:
        raise Conflict(
            f"Great-circle distance takes a latitude and a longitude, not {listed(map(quoted, others))}.",
            Remedy("Cluster on those two alone", columns=pair, include=None),
            EUCLIDEAN,
            metric=None,
            columns=pair,
            include=None,
        )
    if recipe.of_columns:
        raise Conflict(
            "Great-circle distance compares rows, so it cannot cluster columns.", metric=None, of=None
        )
    if options.get("missing") in ("impute", "estimate"):
        raise Conflict("A place has no typical value to fill in.", DROP_ROWS, missing=None)
    return replace(recipe, columns=pair, missing="drop")


def unbroken(prepared: Prepared) -> Prepared:
    """With longitudes from −180 or from 0, whichever keeps the places together, for profiles and plots."""
    places = prepared.values
    if any(requirement.broken(places).any() for requirement in IN_DEGREES):
        return prepared
    given = places[:, 1]
    narrowest = min(_wrapped(given, -180), _wrapped(given, 0), key=np.ptp)
    # Places that go all round the globe keep the table's own values.
    if np.ptp(narrowest) > np.ptp(given) - 10:
        return prepared
    places = np.column_stack([places[:, 0], narrowest])
    return replace(prepared, values=places, items=places)


def counted_like(longitudes: Floats, new: Floats) -> Floats:
    return _wrapped(new, (longitudes.min() + longitudes.max()) / 2 - 180)


def _wrapped(longitudes: Floats, least: float) -> Floats:
    return longitudes + 360 * (longitudes < least) - 360 * (longitudes >= least + 360)


def flat_map_notes(space: Space) -> list[str]:
    """For a method that cannot measure on the globe, where that matters."""
    flat = not (space.on_globe or space.of_columns)
    pair = flat and len(space.variables) == 2 and place_columns(space.table, space.variables)
    if not pair or not 180 < np.ptp(space.values[:, space.variables.index(pair[1])]) <= 360:
        return []
    return [
        "Longitudes count as plain numbers here, as if the world were flat and ended at the map's edges. "
        "Trees, k-medoids and the density methods can use great-circle distance."
    ]
