"""Where a table says that its rows lie."""

from collections.abc import Hashable

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.places import are_degrees, holds_shapes, may_be_sizes, place_columns


def places_in(space: Space) -> list[Hashable]:
    """A column of shapes, a latitude and a longitude, or nothing, among the columns that are on show."""
    if space.of_columns or not space.variables:
        return []
    table = space.table
    if shapes := [
        name for name in space.left_out if space.kinds[name] != "numeric" and holds_shapes(table[name])
    ]:
        return shapes[:1]
    pair = place_columns(table, [*space.variables, *space.left_out])
    return pair if pair and are_degrees(table, pair) and not may_be_sizes(table, pair) else []
