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
from clusterwidgets.data.refusals import DROP_ROWS, Conflict, Refusal, Remedy
from clusterwidgets.data.standardize import NONE
from clusterwidgets.data.variables import Kinds, named_columns
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.sphere import IN_DEGREES

# A flat map misleads where places come this near its two edges, or lie far round a pole.
WIDEST_MAP, POLAR_LATITUDE, WIDEST_AT_POLE = 330, 75, 90
# To give one of these is to choose the measure, or to treat the degrees as plain numbers.
_NOT_AS_PLACES = (
    "metric convention of standardize standardize_by per shift transform most_variable weights components "
    "factors"
)


def default_places(
    table: pd.DataFrame, prepared: Prepared | Space, options: Options
) -> list[Hashable] | None:
    """The latitude and longitude, if they are all that would be clustered on and nothing says otherwise."""
    variables = prepared.preparation.variables if prepared.preparation else []
    asked = not set(options).isdisjoint(_NOT_AS_PLACES.split()) or options.get("missing", "drop") != "drop"
    if asked or not 0 < len(variables) <= 2:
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
    narrowest = min(wrapped(given, -180), wrapped(given, 0), key=np.ptp)
    # Places that go all round the globe keep the table's own values.
    if np.ptp(narrowest) > np.ptp(given) - 10:
        return prepared
    places = np.column_stack([places[:, 0], narrowest])
    return replace(prepared, values=places, items=places)


def as_in_table(space: Space, places: Floats) -> Floats:
    """With longitudes counted as the table counts them."""
    least = 0 if space.table[space.variables[1]].iloc[space.rows].max() > 180 else -180
    return np.column_stack([places[:, 0], wrapped(places[:, 1], least)])


def counted_like(longitudes: Floats, new: Floats) -> Floats:
    return wrapped(new, (longitudes.min() + longitudes.max()) / 2 - 180)


def wrapped(longitudes: Floats, least: float | Floats) -> Floats:
    return longitudes + 360 * (longitudes < least) - 360 * (longitudes >= least + 360)


def require_flat_enough(space: Space, options: Options, method: str) -> None:
    """For a method that takes degrees as plain numbers, which does no harm within a region."""
    if not (pair := default_places(space.table, space, options)):
        return
    latitudes, longitudes = space.table[pair].iloc[space.rows].dropna().to_numpy(float).T
    if np.ptp(longitudes) > (WIDEST_AT_POLE if np.abs(latitudes).max() > POLAR_LATITUDE else WIDEST_MAP):
        raise Refusal(
            f"{method} needs a flat map, which would part places that lie across its edge or round a pole.",
            Remedy("Use k-means, on the globe", method="kmeans"),
            Remedy("Take the degrees as plain numbers", standardize="z"),
        )
