"""A table and the choices made about it. Every result of an explorer is derived from one, afresh."""

from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.choices import Choices
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.auto import AUTO
from clusterwidgets.analysis.methods.given import GivenPartition
from clusterwidgets.analysis.methods.hierarchical import TREES
from clusterwidgets.analysis.methods.imported import importing
from clusterwidgets.analysis.methods.registry import KEYWORDS, METHOD, family_of
from clusterwidgets.analysis.results.family import Family
from clusterwidgets.analysis.results.linkages import IMPORTED, default_method
from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.analysis.results.tree import Tree
from clusterwidgets.data.exclusion import excluded_mask
from clusterwidgets.data.frames import as_frame, is_dask_frame
from clusterwidgets.data.keywords import Keywords, one_of
from clusterwidgets.data.kinds import VARIABLE_KINDS
from clusterwidgets.data.refusals import Refusal, Remedy
from clusterwidgets.data.roles import roles_of
from clusterwidgets.data.tidying import tidied
from clusterwidgets.engine.runtime.memory import TooLarge

Result = Tree | Partition


@dataclass(frozen=True)
class Analysis:
    # A private copy of the table, once there has been a result.
    table: Any
    choices: Choices = field(default_factory=Choices)
    # The Dask DataFrame that `table` is a sample of.
    whole: Any = None
    # The method of a tree or of clusters that were made elsewhere.
    imported: Family | None = None
    # The keywords of the latest change, which must apply. Any older one may wait.
    required: Collection[str] = ()
    # The keywords that came from Python rather than from a menu.
    typed: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(result: Result) -> "Analysis":
        """The choices that give this result again."""
        tree, imported = result if isinstance(result, Tree) else result.tree, None
        if tree is not None and tree.method is IMPORTED:
            # SciPy's order of children, in case an optimal order is to be undone.
            linkage = tree.linkage
            if "leaf_order" in tree.options:
                linkage[:, :2].sort(axis=1)
            imported = importing(linkage, tree.remarks)
        if isinstance(result, GivenPartition):
            imported = result.entry
        method = imported.name if imported else result.options.get("method", getattr(result, "family", None))
        analysis = Analysis(result.space.own_table, whole=getattr(result, "source", None), imported=imported)
        return analysis.changed({**result.options, "method": method})._after(result.space)

    @property
    def family(self) -> Family:
        return self._family_of(self.choices.get("method"))

    @property
    def gives_tree(self) -> bool:
        return self.family is TREES or self.family.name == IMPORTED.name

    def _family_of(self, method: Any) -> Family:
        return self.imported if self.imported and method == self.imported.name else family_of(method)

    def changed(self, change: Mapping[str, Any], required: bool = True) -> "Analysis":
        change = self._family_of(change.get("method", self.choices.get("method"))).respell(change)
        if str(change.get("method")).lower() == AUTO.name and not change.keys() & {"k", "height"}:
            change |= {"k": None, "height": None}
        keywords: Keywords = KEYWORDS
        if self.imported:
            keywords = KEYWORDS | {
                "method": replace(METHOD, takes=one_of(*METHOD.takes.options, self.imported))
            }
        choices = self.choices.changed(change, keywords)
        typed = {**self.typed, **{name: choices.get(name) for name in change}}
        return replace(self, choices=choices, required=[*change] if required else (), typed=typed)

    def _for_family(self) -> tuple[Choices, list[str]]:
        """A family is not told its own name, nor where its tree is to be cut."""
        spared = ["height", "min_size", *["k"] * self.gives_tree, *["method"] * (self.family is not TREES)]
        return self.choices.without(*spared), list(self.required)

    def prepared(self, earlier: Space | None = None) -> Space:
        """The table as the method would get it. `earlier`, a space of this table, serves again if it can."""
        return self.family.prepare(self.table, *self._for_family(), earlier)

    def derived(self, earlier: Space | None = None) -> tuple["Analysis", Result]:
        family = self.family
        data = self.whole if self.whole is not None and family.fit_partitions else self.table
        try:
            result = family.derive(data, *self._for_family(), earlier)
        except TooLarge as error:
            raise self._too_large(error, earlier) from None
        whole = data if is_dask_frame(data) else self.whole
        table = result.space.own_table if self.whole is None else self.table
        return replace(self, table=table, whole=whole)._after(result.space), result

    def _too_large(self, error: TooLarge, earlier: Space | None) -> ValueError:
        """A long table of categories has two ways out that need no matrix of distances."""
        space = self.prepared(earlier)
        if not (space.measure and space.measure.takes == "any"):
            return error
        remedies = [Remedy("Use TwoStep, which takes categories at any size", method="twostep")]
        if "metric" in self.choices:
            remedies[0].change["metric"] = None
        if any(space.kinds[name] in VARIABLE_KINDS for name in space.variables):
            remedies.append(Remedy("Cluster on the numbers alone", method="ward", metric="euclidean"))
        return Refusal(error.need, *remedies)

    def _after(self, space: Space) -> "Analysis":
        choices = self.choices.applied_in(space, self.family.units(space), self.family.keywords)
        return replace(self, choices=choices, required=())

    def ticking(self, used: Collection[Hashable], wanted: Collection[Hashable]) -> "Analysis":
        """With the wanted columns in place of those used. The others stay free to follow the method."""
        analysis = self
        # Other columns may mean another measure, which has other usual columns. A second round meets that.
        for _ in range(2 if wanted else 0):
            analysis = analysis.changed(analysis.choices.ticking(used, wanted), required=False)
            try:
                space = analysis.prepared()
            except Refusal:  # Deriving it will say the same.
                return analysis
            used = [name for name, on in space.choosable_columns.items() if on]
            if all(space.left_out.get(name) == "constant" for name in set(used).symmetric_difference(wanted)):
                return analysis
        return self.changed({"columns": list(wanted), "most_variable": None})

    def picked(self, change: Mapping[str, Any], earlier: Space) -> "Analysis":
        """A change in the menus. The main ones have no entry for the default, so its value stands in."""
        analysis = self.changed(change)
        required = analysis.required
        for name in change.keys() & {"method", "metric", "standardize"}:
            if change[name] != self.typed.get(name):
                unchosen = analysis.changed({name: KEYWORDS[name].default}, required=False)
                with suppress(Refusal):
                    space = unchosen.prepared(earlier)
                    if change[name] == (
                        default_method(space) if name == "method" else space.resolved.get(name)
                    ):
                        analysis = unchosen
        return replace(analysis, typed=self.typed, required=required)

    def remedied(self, remedy: Remedy) -> "Analysis":
        """A remedy's rows, columns and kinds add to those that were named before."""
        change, before = dict(remedy.change), self.choices
        if "ignore" in change:
            change["ignore"] = [*before.get("ignore", ()), *change["ignore"]]
        if "types" in change:
            change["types"] = {**before.get("types", {}), **change["types"]}
        if "exclude" in change and "exclude" in before:
            table = tidied(as_frame(self.table), before)[0]
            names = roles_of(table, before).row_names(table)
            masks = [excluded_mask(each["exclude"], names, table.index) for each in (before, change)]
            change["exclude"] = {"positions": np.flatnonzero(np.logical_or(*masks))}
        return replace(self.changed(change), required=[*self.required, *change])
