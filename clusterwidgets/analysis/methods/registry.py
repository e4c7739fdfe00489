"""Every method. Validation, menus, flags and `explore`'s keywords follow from these two tables."""

from dataclasses import replace
from typing import Any

from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.auto import AUTO
from clusterwidgets.analysis.methods.blocks import BLOCKS, BlockOptions
from clusterwidgets.analysis.methods.density.fitting import DENSITY_FAMILIES, DensityOptions
from clusterwidgets.analysis.methods.hierarchical import TREES, TreeOptions
from clusterwidgets.analysis.methods.kmeans.fitting import KMEANS, KMeansOptions
from clusterwidgets.analysis.methods.kmedoids import KMEDOIDS, MedoidsOptions
from clusterwidgets.analysis.methods.mixture import MIXTURE, MixtureOptions
from clusterwidgets.analysis.methods.q_factors import Q_FACTORS
from clusterwidgets.analysis.methods.twostep.fitting import TWOSTEP
from clusterwidgets.analysis.methods.twostep.rules import TwoStepOptions
from clusterwidgets.analysis.results.family import CUT, FAMILIES, CutOptions, Family
from clusterwidgets.data.keywords import Keyword, described, explained, one_of
from clusterwidgets.data.kinds import VARIABLE_KINDS
from clusterwidgets.data.messages import choose
from clusterwidgets.engine.linkage import METHODS

WITHOUT_TREES = (KMEANS, KMEDOIDS, TWOSTEP, MIXTURE, *DENSITY_FAMILIES, BLOCKS, Q_FACTORS)
FAMILIES.update({family.name: family for family in WITHOUT_TREES})


class AnyOptions(
    CutOptions,
    TreeOptions,
    KMeansOptions,
    MedoidsOptions,
    TwoStepOptions,
    MixtureOptions,
    DensityOptions,
    BlockOptions,
):
    """The keywords of all methods, for type checkers. `KEYWORDS` describes them."""


def _merged(name: str) -> Keyword:
    """One description of a keyword that some methods take. Each checks a value again by its own."""
    owners = {each.function: each.keywords[name] for each in (TREES, *WITHOUT_TREES) if name in each.keywords}
    first, *others = owners.values()
    if all(explained(each) == explained(first) for each in others):
        return replace(first, help=f"({', '.join(owners)}) {first.help}")
    # Where the methods' defaults differ, each of them is a choice like any other.
    text = " ".join(f"({function}) {explained(keyword)}" for function, keyword in owners.items())
    return replace(first, help=text, default=None)


METHOD = Keyword(
    "Method",
    one_of(*METHODS, AUTO, *WITHOUT_TREES),
    help='A linkage, a method without a tree, or "auto" for the linkage and k that suit the table. '
    "Default: the linkage that suits the measure, mostly Ward.",
)
_SHARED = {"method": METHOD, **CUT}
KEYWORDS = (
    _SHARED | {name: _merged(name) for name in described(AnyOptions) if name not in _SHARED | TABLE} | TABLE
)


def family_of(method: Any) -> Family:
    """For no name, or a linkage's, the family of trees."""
    found: Any = None if method is None else choose(METHOD.takes.options, method, "method")
    return found if isinstance(found, Family) else TREES


def offered_families(space: Space) -> list[Family]:
    """The families for a menu. One that needs another measure is offered if the table has numbers for it."""
    has_numbers = space.measure is not None and (
        space.measure.takes == "numbers"
        or any(space.kinds.get(name) in VARIABLE_KINDS for name in space.variables)
    )

    def suits(family: Family) -> bool:
        return has_numbers if family.measures else space.measure is not None or not family.needs_variables

    return [family for family in WITHOUT_TREES if suits(family) and family.worth_offering(space)]
