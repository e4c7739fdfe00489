"""A method, and the one way from a table and keywords to its result."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.choices import Choices, giving_way, same
from clusterwidgets.analysis.inputs.defaults import is_precomputed, measure_named, needs_complete_rows
from clusterwidgets.analysis.inputs.keywords import TABLE, of_table, own
from clusterwidgets.analysis.inputs.places import default_places, require_flat_enough
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.frames import is_dask_frame
from clusterwidgets.data.keywords import (
    Keyword,
    Keywords,
    Options,
    checked,
    described,
    explained_by_docstrings,
    number,
    whole,
)
from clusterwidgets.data.refusals import Conflict, Refusal, inapplicable


@explained_by_docstrings
class CutOptions(TypedDict, total=False):
    k: Annotated[int | None, Keyword("Number of clusters", whole())]
    """Default: the method chooses; a tree is cut where its clusters stand best apart."""
    height: Annotated[float | None, Keyword("Height", number(0))]
    """Cut a tree at this height instead."""
    min_size: Annotated[int | None, Keyword("Minimum size", whole(), 1)]
    """A tree's clusters with fewer rows become noise, labelled 0."""


CUT = described(CutOptions)
K = {"k": CUT["k"]}
SEED = Keyword("Seed", whole(0), 0, help="Another seed gives other random numbers.")
ANY_MEASURE = "Trees and k-medoids take any measure."

# What the entries of all methods that work on means have in common.
AROUND_MEANS: dict[str, Any] = {
    "measures": ("euclidean", "sqeuclidean"),
    "ignores": ("absolute", "reverse", "rescale"),
}


@dataclass(frozen=True)
class Family:
    name: str
    label: str
    # Its heading in the menu of methods, and the public function that runs it.
    group: str
    function: str
    # From a space and the method's own keywords to a result.
    fit: Callable[[Space, Options], Any]
    # Those keywords, with or without the table's. A method whose k can be set has "k" among them.
    keywords: Keywords
    aliases: tuple[str, ...] = ()
    # The only measures that it works with, its default first; empty for any.
    measures: tuple[str, ...] = ()
    # Keywords of tables that make no difference to it, and those that it cannot work with.
    ignores: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()
    # Whether it works with missing="pairwise".
    takes_gaps: bool = True
    # Whether a menu should offer it, beyond its being possible: mostly, whether it ends in good time.
    worth_offering: Callable[[Space], bool] = lambda space: True
    # Keywords as a call may give them, in their usual spelling.
    respell: Callable[[Mapping[str, Any]], dict[str, Any]] = dict
    # From a table and all keywords to those of its space, for a method that has its own defaults for them.
    settle: Callable[[Any, Options], Mapping[str, Any]] = lambda data, options: of_table(options)
    # Called in place of all that for a Dask DataFrame, by a method that takes one.
    fit_partitions: Callable[[Any, Options], Any] | None = None

    @property
    def all_keywords(self) -> Keywords:
        return {**self.keywords, **TABLE}

    @property
    def needs_variables(self) -> bool:
        return bool(self.measures) or "metric" in self.refuses

    @property
    def takes_places(self) -> bool:
        return not self.needs_variables or "great_circle" in self.measures

    def __call__(self, data: Any, given: Mapping[str, Any]) -> Any:
        """A call, in which every keyword must apply."""
        options = checked(self.all_keywords, self.respell(given))
        return self.derive(data, Choices(options), options)

    def derive(
        self, data: Any, choices: Choices, required: Collection[str], earlier: Space | None = None
    ) -> Any:
        """The result of these choices, of which all but the required may wait. `earlier` may serve again."""

        def attempt(given: dict[str, Any]) -> Any:
            nonlocal earlier
            options = self._checked(given)
            if self.fit_partitions and is_dask_frame(data):
                result = self.fit_partitions(data, options)
            else:
                space = earlier = self._space(data, options, earlier)
                waiting = choices.not_in(self.units(space))
                result = self.run(
                    space, {name: value for name, value in own(options).items() if name not in waiting}
                )
            result._table_options = of_table(options)
            return result

        return giving_way(attempt, self._own(choices), required)

    def prepare(
        self, data: Any, choices: Choices, required: Collection[str], earlier: Space | None = None
    ) -> Space:
        """The space that `derive` would cluster in."""
        return giving_way(
            lambda given: self._space(data, self._checked(given), earlier), self._own(choices), required
        )

    def run(self, space: Space, keywords: Mapping[str, Any]) -> Any:
        return self.fit(space, checked(own(self.keywords), keywords))

    def units(self, space: Space) -> str:
        return f"{self.name}, {space.describe_measure()}"

    def _own(self, choices: Choices) -> Choices:
        """Without those in another method's units, which this one's checks need not even accept."""
        return choices.without(
            *(name for name, units in choices.units.items() if not units.startswith(f"{self.name},"))
        )

    def _checked(self, given: Mapping[str, Any]) -> Options:
        keywords = self.all_keywords
        if is_precomputed(given) and self.needs_variables:
            raise Refusal(f"{self.label} needs variables, and distances have none. {ANY_MEASURE}")
        for name in given:
            if name == "k" and name not in keywords:
                raise Conflict(f"{self.label} finds its own number of clusters, so k cannot be set.", k=None)
            if name not in keywords or name in self.refuses:
                raise inapplicable(name, self.label)
        measure = measure_named(given["metric"]) if self.measures and "metric" in given else None
        if measure and measure.name not in self.measures:
            cause = f"{self.label} works with Euclidean distance, not {measure.label}. {ANY_MEASURE}"
            raise Conflict(cause, metric=None)
        return checked(keywords, {name: value for name, value in given.items() if name not in self.ignores})

    def _space(self, data: Any, options: Options, earlier: Space | None) -> Space:
        settled = checked(TABLE, self.settle(data, options))
        if options["convention"] == "r" and not self.takes_gaps:
            settled.setdefault("missing", "drop")
        default = next(iter(self.measures), None)
        if earlier:
            built, wanted = dict(earlier.options), dict(settled)
            # A method with a measure of its own asks only that the space has it, by default or not.
            if default and earlier.measure and not default_places(earlier.table, earlier, settled):
                built["metric"], wanted["metric"] = earlier.measure.name, wanted.get("metric", default)
            is_fit = not earlier.on_globe or self.takes_places
            earlier = earlier if is_fit and same(built, wanted) else None
        space = earlier or build_space(data, settled, measures=self.measures)
        if not self.takes_places:
            require_flat_enough(space, options, self.label)
        if not self.takes_gaps and space.measuring and space.measuring.has_gaps:
            raise needs_complete_rows(self.label)
        return space


# By name. `methods/registry.py` fills it, so that a result can run a method without importing it.
FAMILIES: dict[str, Family] = {}
