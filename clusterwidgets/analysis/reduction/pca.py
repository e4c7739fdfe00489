"""`pca`: principal components of a table's variables, or principal coordinates of its distances."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.defaults import REDUCTIONS
from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.reduction.scree import retained_by_rule, scree_table
from clusterwidgets.data.keywords import number_between, spelled_out, whole_number
from clusterwidgets.data.messages import counted, listed
from clusterwidgets.data.presence import Codes
from clusterwidgets.data.standardize import means
from clusterwidgets.data.variables import named_columns, usable_columns
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.measures.sphere import upright
from clusterwidgets.engine.multivariate.components import (
    Components,
    principal_components,
    principal_coordinates,
)
from clusterwidgets.engine.multivariate.factors import Factors, fit_factors

MOST_COORDINATES = 20


class PCA(Documented):
    """Principal components, as R's `prcomp` gives them. Each one's largest loading is positive.

    With `factors=`, they are the varimax factors. Without complete numeric variables they are the leading
    principal coordinates of the distances, as in R's `cmdscale`, which have no loadings.
    """

    _internal = "space"

    def __init__(self, space: Space, rotation: Factors | None = None) -> None:
        self.space = space
        self._factors = factors = rotation or (space.measuring.factors if space.measuring else None)
        self._screes: dict[int, pd.DataFrame] = {}
        if space.measuring and factors:
            assert space.coordinates is not None
            self._title, prefix = (
                ("Varimax factors", "RC") if factors.rotated else ("Principal components", "PC")
            )
            scores = rotation.scores(space.coordinates) if rotation else space.measuring.items
            self._found = Components(factors.variances, factors.total_variance, scores, factors.loadings)
        else:
            self._found = components_of(space, None, MOST_COORDINATES)
            self._title, prefix = (
                ("Principal coordinates", "PCo")
                if self._found.loadings is None
                else ("Principal components", "PC")
            )
        self._names = pd.Index(
            [f"{prefix}{i + 1}" for i in range(len(self._found.variances))], name="component"
        )

    @property
    def eigenvalues(self) -> pd.Series:
        """The variance that each component accounts for."""
        return pd.Series(self._found.variances, self._names, name="eigenvalue", copy=True)

    @property
    def explained(self) -> pd.Series:
        """Each component's share of the total variance."""
        return (self.eigenvalues / self._found.total_variance).rename("explained")

    @property
    def loadings(self) -> pd.DataFrame:
        """Variables by components; each column has unit length."""
        if self._found.loadings is None:
            raise ValueError(
                "Principal coordinates have no loadings. For loadings, use complete numeric variables "
                "and a measure for numbers; or see the correlations."
            )
        return pd.DataFrame(self._found.loadings, self.space.variables, self._names, copy=True)

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable with each component; NaN where it is constant or has no order."""
        space, scores = self.space, self._found.scores
        if self._found.loadings is not None:
            factors = self._factors
            assert space.coordinates is not None
            spreads = factors.spreads if factors else space.coordinates.std(axis=0, ddof=1)
            scales = np.sqrt(self._found.variances) / np.where(spreads > 0, spreads, np.nan)[:, None]
            return self.loadings.mul(scales)
        present = ~np.isnan(space.values)
        deviations = np.where(present, space.values - means(space.values), 0)
        score_squares = present.T @ scores**2 - (present.T @ scores) ** 2 / present.sum(axis=0)[:, None]
        with np.errstate(invalid="ignore", divide="ignore"):
            found = (
                deviations.T @ scores / np.sqrt(np.square(deviations).sum(axis=0)[:, None] * score_squares)
            )
        if space.preparation and space.levels:
            many = [name for name in space.preparation.unordered if len(space.levels[name]) > 2]
            found[space.preparation.positions(many)] = np.nan
        return pd.DataFrame(found, space.variables, self._names)

    @property
    def scores(self) -> pd.DataFrame:
        """Rows by components, on the input's index; NaN for a row that was left out."""
        return pd.DataFrame(self.space.on_input(self._found.scores, np.nan), self.space.index, self._names)

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each variable makes up."""
        return 100 * self.loadings**2

    @property
    def row_contributions(self) -> pd.DataFrame:
        """The percentage of each component's variance that comes from each row."""
        squares = self.scores**2
        return 100 * squares / squares.sum()

    @property
    def communalities(self) -> pd.Series:
        """The share of each variable's variance that these components hold between them."""
        return (self.correlations**2).sum(axis=1, min_count=1).rename("communality")

    def scree(self, seed: int = 0) -> pd.DataFrame:
        """Every unrotated eigenvalue with its share, and the line that each rule compares it with.

        `kaiser` is the mean eigenvalue; `parallel` the 95th percentile for unrelated variables;
        `optimal_coordinates` the value that the later eigenvalues predict; `acceleration` the bend there.
        """
        if seed not in self._screes:
            whole = PCA(without_reduction(self.space)) if self._factors else self
            total = whole._found.total_variance
            variables = None if whole.space.on_globe else whole.space.coordinates
            self._screes[seed] = scree_table(whole.eigenvalues, total, variables, seed)
        return self._screes[seed].copy()

    def retained(self, seed: int = 0) -> pd.Series:
        """How many components each of the four rules keeps; missing where a rule does not apply."""
        return retained_by_rule(self.scree(seed))

    def varimax(self, count: int | None = None) -> "PCA":
        """The first `count` components, rotated so that each variable follows mainly one of them.

        By default, as many as Kaiser's rule keeps. Their `correlations` are SPSS's rotated component matrix.
        """
        space = without_reduction(self.space)
        if space.coordinates is None or space.on_globe:
            raise ValueError(
                "Principal coordinates have no loadings to rotate. Use complete numeric variables."
            )
        count = None if count is None else whole_number("count", count)
        rotation = fit_factors(space.coordinates, count, rotated=True)
        if count and len(rotation.variances) < count:
            spanned = counted(len(rotation.variances), "dimension")
            raise ValueError(f"These variables span {spanned}, so {count} cannot be rotated. Ask for fewer.")
        return PCA(space, rotation)

    def biplot_coordinates(self, scale: float = 1.0) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows' points and the variables' arrows, scaled as by R's `biplot`.

        With `scale=0` the points keep their distances; with 1, the arrows' angles show correlations.
        """
        scale = number_between("scale", scale, 0, 1)
        lengths = np.sqrt(self.eigenvalues * self.space.n)
        # Varimax scores come with variance 1, and not with that of their factor.
        rotated = self._factors is not None and self._factors.rotated
        scores = self.scores * np.sqrt(self.eigenvalues) if rotated else self.scores
        return scores / lengths**scale, self.loadings * lengths**scale

    def __repr__(self) -> str:
        shares = listed(f"{name} {share:.1%}" for name, share in self.explained.items())
        return "\n".join(
            [f"{self._title} of {self.space.describe_size()}: {shares}", *self.space.describe_left_out()]
        )


@spelled_out()
def pca(data: Any, **options: Unpack[TableOptions]) -> PCA:
    """Principal components of the z-scored variables; of their covariances with `standardize=None`.

    `factors=3` gives three varimax factors. A precomputed matrix, Gower's measure, a binary measure or
    pairwise missing values give principal coordinates.

    Parameters:
        data: The table, or a square matrix with `metric="precomputed"`.
        **options: How to prepare the table.

    Returns:
        The components, with their loadings and scores.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.pca(cw.datasets.usarrests()).explained.round(2).tolist()
        [0.62, 0.25, 0.09, 0.04]
    """
    space = build_space(data, options)
    if _has_numbers_behind_its_default(space):
        scaled = {} if space.convention == "r" else {"standardize": "z"}
        space = build_space(space.table, {**scaled, **space.options, "metric": "euclidean"})
    return PCA(space)


def without_reduction(space: Space) -> Space:
    """The space before `components=` or `factors=` cut it down, with its variables scaled the same."""
    if not (space.preparation and space.measuring and space.measuring.factors):
        return space
    dropped = dict.fromkeys((*REDUCTIONS, "similarity", "absolute", "reverse", "rescale", "p", "r"))
    fixed = {name: space.resolved[name] for name in ("standardize", "missing")}
    return build_space(space.table, {**space.options, **dropped, **fixed, "metric": "euclidean"})


def components_of(space: Space, most: int | None, most_coordinates: int) -> Components:
    """Principal components or, without complete variables, principal coordinates."""
    if space.coordinates is None:
        return principal_coordinates(space.distances, most_coordinates)
    found = principal_components(space.coordinates, most)
    if not space.on_globe:
        return found
    # The axes of a globe are none of the variables.
    assert found.loadings is not None
    scores = found.scores * upright(found.loadings, space.coordinates.mean(axis=0))
    return replace(found, scores=scores, loadings=None)


def leading_scores(space: Space, most: int) -> Floats:
    return components_of(space, most, most).scores


def _has_numbers_behind_its_default(space: Space) -> bool:
    """Unlike clustering, PCA takes 0 and 1 and ordinal codes as numbers, and SPSS scales them for it."""
    if space.measure is None or any(
        space.options.get(key) is not None for key in ("metric", "present", "absent")
    ):
        return False
    if space.measure.takes == "numbers":
        return space.convention == "spss" or space.on_globe
    numbers = usable_columns(space.table, space.roles.open_kinds, "numbers", Codes())
    return bool(numbers) and set(named_columns(space.options)).issubset(numbers)
