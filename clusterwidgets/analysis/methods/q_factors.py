"""`q_factors`: Q-type factor analysis, which groups rows by the shape of their profiles."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.centres import points_of
from clusterwidgets.analysis.results.assignment import NewItems
from clusterwidgets.analysis.results.family import AROUND_MEANS, Family, K
from clusterwidgets.analysis.results.fitted import FittedPartition
from clusterwidgets.data.keywords import Options, spelled_out
from clusterwidgets.data.messages import counted
from clusterwidgets.data.refusals import Conflict, Refusal
from clusterwidgets.engine.arrays import Floats, Ints
from clusterwidgets.engine.partitioning.profiles import leading_shapes, rotated, shapes_of

FEWEST_VARIABLES = 3
MOST_USUAL_FACTORS = 10
# Rows x variables x the lesser of the two, up to which a menu offers it.
MENU_WORK = 5e9


@dataclass(frozen=True)
class QFactorsModel:
    # Variables by factors: a row's loadings are its correlations with these. Any without rows come last.
    patterns: Floats
    eigenvalues: Floats


class QFactorPartition(FittedPartition[QFactorsModel]):
    """What `q_factors` returns: a Partition in which each cluster is a factor. A flat row is labelled 0."""

    family = "q_factors"
    uses_case_weights = False

    def _assign(self, found: NewItems) -> Ints:
        """The factor on which each new row has its largest absolute loading."""
        found = found.complete()
        return found.spread(_strongest(shapes_of(found.points) @ self.model.patterns[:, : self.k]))

    def _model_in_order(self, order: Ints) -> QFactorsModel:
        patterns = self.model.patterns
        return replace(self.model, patterns=np.hstack([patterns[:, order], patterns[:, self.k :]]))

    @property
    def _factors(self) -> pd.Index:
        numbers = pd.RangeIndex(1, self.model.patterns.shape[1] + 1, name="factor")
        return numbers.map(lambda number: self.names.get(number, number)) if self.names else numbers

    @cached_property
    def _loadings(self) -> Floats:
        return shapes_of(points_of(self.space)) @ self.model.patterns

    @property
    def loadings(self) -> pd.DataFrame:
        """Each input row's rotated loading on each factor. Factor j is cluster j."""
        return pd.DataFrame(self.space.on_input(self._loadings, np.nan), self.space.index, self._factors)

    @property
    def _signs(self) -> Floats:
        return np.sign(self._loadings[np.arange(self.space.n), self.members - 1])

    @property
    def signs(self) -> pd.Series:
        """1 for an input row that follows its factor's pattern, and -1 for its mirror image."""
        return pd.Series(self.space.on_input(self._signs, np.nan), self.space.index, name="sign")

    @property
    def patterns(self) -> pd.DataFrame:
        """The profile that each factor stands for, as z-scores across the variables."""
        patterns = self.model.patterns.T * np.sqrt(len(self.space.variables) - 1)
        return pd.DataFrame(patterns, self._factors, self.space.variables)

    @property
    def eigenvalues(self) -> pd.DataFrame:
        """Of the correlations between rows, before rotation, with their shares of the total."""
        values = self.model.eigenvalues
        columns = {"eigenvalue": values, "share": values / values.sum()}
        table = pd.DataFrame(columns, pd.RangeIndex(1, len(values) + 1, name="component"))
        return table.assign(cumulative=table["share"].cumsum())

    def tables(self) -> dict[str, pd.DataFrame]:
        size, signs = len(self._factors) + 1, self._signs
        factors = {
            "share of variance": np.square(self._loadings).sum(axis=0) / self.model.eigenvalues.sum(),
            "positive rows": np.bincount(self.members[signs > 0], minlength=size)[1:],
            "negative rows": np.bincount(self.members[signs < 0], minlength=size)[1:],
        }
        return {
            "Factors": pd.DataFrame(factors, self._factors),
            "Patterns": self.patterns,
            "Eigenvalues": self.eigenvalues.head(20),
        }

    def describe_method(self) -> str:
        return f"Q-type factor analysis (varimax), {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        notes = super().notes
        if mirrored := int((self._signs < 0).sum()):
            notes.append(
                f"Opposite profiles share a factor, and cancel in its centre: {counted(mirrored, 'row')} "
                "with a negative loading."
            )
        if unused := len(self._factors) - self.k:
            notes.append(f"{counted(unused, 'factor')} without a cluster, as the strongest for no row.")
        return notes


@spelled_out()
def q_factors(data: Any, k: int | None = None, **options: Unpack[TableOptions]) -> QFactorPartition:
    """Factor the correlations between rows, and put each row with its largest absolute loading.

    Parameters:
        data: A table of at least three variables. It is never changed.
        k: The number of factors, below the number of variables. Default: those whose eigenvalue is above
            the mean, from 2 to 10.
        **options: How to prepare the table.

    Returns:
        A cluster for each factor, with the rows' loadings.

    Examples:
        >>> import clusterwidgets as cw
        >>> cw.q_factors(cw.datasets.mtcars(), 2).loadings.shape
        (32, 2)
    """
    return Q_FACTORS(data, {"k": k, **options})


def _strongest(loadings: Floats) -> Ints:
    return np.where(loadings.any(axis=1), np.abs(loadings).argmax(axis=1) + 1, 0)


def _fit(space: Space, keywords: Options) -> QFactorPartition:
    if len(space.variables) < FEWEST_VARIABLES:
        raise Refusal(f"Q-type factor analysis correlates rows, so it needs {FEWEST_VARIABLES} variables.")
    shapes = shapes_of(points_of(space))
    eigenvalues, directions = space.remembered("row components", lambda: leading_shapes(shapes))
    if not len(eigenvalues):
        raise ValueError("Every row is flat across the variables, so rows have no correlations. Use k-means.")
    usual = min(max((eigenvalues > eigenvalues.mean()).sum(), 2), MOST_USUAL_FACTORS, len(eigenvalues))
    k = int(keywords.get("k", usual))
    if k > (most := len(eigenvalues)):
        raise Conflict(
            f"is {k}, but these rows' profiles span only {counted(most, 'factor')}.", about="k", k=most
        )
    patterns = rotated(shapes, directions[:, :k])
    sizes = np.bincount(_strongest(shapes @ patterns), minlength=k + 1)[1:]
    patterns = patterns[:, np.argsort(-sizes, kind="stable")]
    model = QFactorsModel(patterns, eigenvalues)
    return QFactorPartition(space, _strongest(shapes @ patterns), model, {"k": k})


Q_FACTORS = Family(
    "q_factors",
    "Q-type factors",
    "Rows with columns",
    "q_factors",
    _fit,
    K,
    aliases=("q_factor", "qfactor"),
    worth_offering=lambda space: (
        len(space.variables) >= FEWEST_VARIABLES and space.values.size * min(space.values.shape) <= MENU_WORK
    ),
    takes_gaps=False,
    **AROUND_MEANS,
)
