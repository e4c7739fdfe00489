"""What a measure is, before and after it is fitted to a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from scipy.spatial.distance import cdist

from clusterwidgets.engine.arrays import Floats, Ints

Form = Literal["euclidean", "sqeuclidean", "manhattan"]
Kernel = Callable[[Any, Any], Floats]


def unchanged(values: Floats) -> Floats:
    return values


@dataclass(frozen=True)
class Terms:
    """Gower's distance by variable: a weighted mean of mismatches, and of differences times their scales."""

    weights: Floats
    nominal: Any
    asymmetric: Any
    least: Floats
    scales: Floats
    # The distance is that mean to this power.
    power: float = 1.0


@dataclass(frozen=True)
class Metric:
    """A measure fitted to one table.

    `embed` turns prepared rows into points, and `between` gives the distances between two sets of
    points. `form` promises that `between` is that plain distance on finite points, which lets fast
    paths work on the points directly.
    """

    # Distances between two sets of packed points. A pair gets the same bits in any block, either way round.
    kernel: Kernel
    embed: Callable[[Floats], Floats] = unchanged
    form: Form | None = None
    # Per-point work that the kernel would otherwise repeat in every block. Its result is indexed by row.
    pack: Callable[[Floats], Any] = unchanged
    # The kernel for prepared rows that have empty cells.
    incomplete: Kernel | None = None
    # Faster, but its last bits depend on the block. It is for filling a matrix, where each pair is met once.
    quick: "Metric | None" = None
    # The values are squares already, so Ward and its kin must not square them again.
    squared: bool = False
    # The formula may give NaN, or something other than 0 between an item and itself.
    irregular: bool = False
    # So slow that a matrix is worth keeping.
    costly: bool = False
    # The points lie on the globe, and the distances are the arcs between them.
    arcs: bool = False
    # From points to coordinates whose squared Euclidean distances are these distances, or to None where
    # these points have none. Unlike `form`, it does not stop Ward and its kin from squaring them.
    coordinates: Callable[[Floats], Floats | None] | None = None
    # The points are the prepared rows, and the distances are Gower's.
    terms: Terms | None = None

    def between(self, first: Floats, second: Floats) -> Floats:
        return self.kernel(self.pack(first), self.pack(second))


SQUARES = Metric(partial(cdist, metric="sqeuclidean"), form="sqeuclidean")


@dataclass(frozen=True)
class Parameters:
    """What a measure may need beside the values."""

    p: float = 2.0
    r: float = 2.0
    weights: Floats | None = None
    convention: str | None = None
    # Positions of the variables that hold unordered codes, and of those where joint absence is ignored.
    nominal: Ints | None = None
    asymmetric: Ints | None = None


@dataclass(frozen=True)
class Requirement:
    """`broken` marks the items that a measure cannot take."""

    broken: Callable[[Floats], Any]
    fault: str


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    fit: Callable[[Floats, Parameters], Metric]
    aliases: tuple[str, ...] = ()
    group: str = "Interval"
    # "numbers" are standardised and have centres; "binary" is 1 or 0; "any" takes category codes too.
    takes: Literal["numbers", "binary", "any"] = "numbers"
    keywords: tuple[str, ...] = ()
    # It depends only on differences, so a constant variable adds nothing and z-scores are the default.
    by_differences: bool = False
    # A similarity s is clustered as `ceiling - s`. A dissimilarity has no ceiling.
    ceiling: float | None = None
    # Whether it can be negative, so that `absolute` means something.
    signed: bool = False
    # What `missing` is by default, and whether it can be "pairwise".
    missing: str = "drop"
    pairwise: bool = True
    requires: tuple[Requirement, ...] = ()
    fewest_variables: int = 1
    # The default linkage. Where the measure is in the nature of a squared distance, Ward must not square it.
    linkage: str = "ward"

    @property
    def on_globe(self) -> bool:
        """Whether its two variables are a latitude and a longitude, which must stay as they are."""
        return self.group == "Places"
