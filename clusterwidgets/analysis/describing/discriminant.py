"""Discriminant analysis of clusters: a check on other variables, or a rule for new cases."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.analysis.describing.crosstab import describe_p
from clusterwidgets.analysis.describing.features import Clusters, Features
from clusterwidgets.analysis.describing.summary import category_lines
from clusterwidgets.analysis.inputs.places import counted_like
from clusterwidgets.data.cluster_names import cluster_index, showing_names
from clusterwidgets.data.encoding import encode
from clusterwidgets.data.frames import as_frame, require_columns
from clusterwidgets.data.messages import counted, listed, quoted
from clusterwidgets.data.new_rows import missing_codes_of, without_codes
from clusterwidgets.data.refusals import without_remedies
from clusterwidgets.data.standardize import are_constant, means
from clusterwidgets.data.tidying import tidied
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.describing.discriminant import fit_rule
from clusterwidgets.engine.describing.moments import ratio
from clusterwidgets.engine.describing.tails import log_chi_square_tail
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.validity.squares import cluster_means

MOST_CATEGORIES = 50


class Discriminant:
    """Linear discriminant analysis. Each row is classified by the rule fitted without it.

    `validates` is True only if none of the variables was clustered on. Otherwise a high `accuracy` is to be
    expected even of arbitrary clusters, and this is merely a rule for classifying new cases.
    """

    def __init__(self, part: Clusters, features: Features, priors: str) -> None:
        if priors not in ("sizes", "equal"):
            raise ValueError(f"priors={priors!r} is not known. Choose from 'sizes', 'equal'.")
        self._part, self._space, self._k = part, part.space, part.k
        self._rows = np.flatnonzero(part.members)
        self._actual = part.members[self._rows]
        self._numbers, groups = np.unique(self._actual, return_inverse=True)
        if not 1 < len(self._numbers) < len(groups) - 1:
            raise ValueError(
                "Discriminant analysis needs at least 2 clusters, and 2 more rows than clusters. "
                "Choose another k."
            )
        unwieldy = [column for column in features.nominal if len(features.levels[column]) > MOST_CATEGORIES]
        self._unwieldy = features.names[unwieldy]
        self._features = features = features.take(np.delete(np.arange(len(features.names)), unwieldy))
        self.validates = not features.clustered.any()

        x, names = _design(features)
        x = x if len(self._rows) == len(x) else x[self._rows]
        self._varying = ~(np.isnan(x).all(axis=0) | are_constant(x))
        if not self._varying.any():
            raise ValueError(
                f"None of these columns varies and has at most {MOST_CATEGORIES} categories. Choose others."
            )
        self._terms = names[self._varying]
        x = x if self._varying.all() else x[:, self._varying]
        self._empty = int(np.isnan(features.values).sum(axis=1)[self._rows].sum())
        x = np.where(np.isnan(x), means(x), x) if self._empty else x
        require_memory(24 * x.size + 32 * min(x.shape) ** 2, "Discriminant analysis", "Choose fewer columns.")

        self._rule = rule = fit_rule(x, groups, priors == "equal")
        points = rule.project(x)
        self._predicted = self._numbers[rule.classify_left_out(points, groups)]
        self._count = count = min(len(self._numbers) - 1, points.shape[1])
        self._scores = points[:, :count] * np.sqrt(rule.df)
        inside = x - cluster_means(x, groups + 1, len(self._numbers))[groups]
        self._within = np.sqrt(np.einsum("ij,ij->j", inside, inside))
        self._along = inside.T @ points[:, :count]

    @property
    def title(self) -> str:
        if self.validates:
            return "Validation on variables that were not clustered on"
        return "A rule for classifying new cases, not a validation"

    @property
    def _functions(self) -> pd.Index:
        return pd.Index([f"LD{i + 1}" for i in range(self._count)], name="function")

    @property
    def confusion(self) -> pd.DataFrame:
        """Rows of each cluster, by the cluster that the rule fitted without them gives."""
        k, clusters = self._k, cluster_index(self._part)
        cells = np.bincount((self._actual - 1) * k + self._predicted - 1, minlength=k * k).reshape(k, k)
        return pd.DataFrame(cells, clusters, clusters.rename("predicted"))

    @property
    def accuracy(self) -> float:
        """The cross-validated share of rows that are put in their own cluster."""
        return float(np.mean(self._predicted == self._actual))

    @property
    def baseline(self) -> float:
        """The accuracy of putting every row in the largest cluster."""
        return float(self._rule.sizes.max() / len(self._rows))

    @property
    def predicted(self) -> pd.Series:
        """Each input row's cross-validated cluster; missing for noise and rows that were left out."""
        numbers = np.zeros(len(self._space.index), np.intp)
        numbers[self._space.rows[self._rows]] = self._predicted
        return self._as_labels(numbers, self._space.index)

    def _as_labels(self, numbers: np.ndarray, index: pd.Index) -> pd.Series:
        labels = pd.Categorical.from_codes(numbers - 1, pd.Index(np.arange(1, self._k + 1)))
        return showing_names(self._part, pd.Series(labels, index, name="cluster"))

    @property
    def functions(self) -> pd.DataFrame:
        """Each function's strength, and Bartlett's test of Wilks's lambda for it and those after it."""
        rule = self._rule
        eigenvalues = 1 / rule.unexplained[: self._count] - 1
        p, k, earlier = len(rule.unexplained), len(rule.sizes), np.arange(self._count)
        log_lambda = np.cumsum(np.log(rule.unexplained[: self._count])[::-1])[::-1]
        statistic, df = -(len(self._rows) - 1 - (p + k) / 2) * log_lambda, (p - earlier) * (k - 1 - earlier)
        columns = {
            "eigenvalue": eigenvalues,
            "share": eigenvalues / (eigenvalues.sum() or 1),
            "canonical_correlation": np.sqrt(1 - rule.unexplained[: self._count]),
            "wilks_lambda": np.exp(log_lambda),
            "chi_square": statistic,
            "df": df,
            "p": np.exp(log_chi_square_tail(statistic, df)),
        }
        return pd.DataFrame(columns, self._functions)

    @property
    def coefficients(self) -> pd.DataFrame:
        """In original units, with a constant. Scores have variance 1 within the clusters."""
        slopes = self._rule.axes[:, : self._count] * np.sqrt(self._rule.df)
        terms = self._terms.append(pd.Index(["(constant)"], name="variable"))
        return pd.DataFrame(np.vstack([slopes, -self._rule.centre @ slopes]), terms, self._functions)

    @property
    def standardized_coefficients(self) -> pd.DataFrame:
        """For variables scaled by their pooled within-cluster standard deviations."""
        cells = self._rule.axes[:, : self._count] * self._within[:, None]
        return pd.DataFrame(cells, self._terms, self._functions)

    @property
    def structure(self) -> pd.DataFrame:
        """The pooled within-cluster correlation of each variable with each function."""
        return pd.DataFrame(ratio(self._along, self._within[:, None]), self._terms, self._functions)

    @property
    def scores(self) -> pd.DataFrame:
        """Input rows by functions."""
        scores = np.full((len(self._space.index), self._count), np.nan)
        scores[self._space.rows[self._rows]] = self._scores
        return pd.DataFrame(scores, self._space.index, self._functions)

    @without_remedies()
    def predict(self, new_rows: Any) -> pd.Series:
        """The cluster of each new row. An empty cell counts as the mean; an empty row gets no cluster."""
        frame = as_frame(new_rows.to_frame().T if isinstance(new_rows, pd.Series) else new_rows)
        known = self._features
        if isinstance(frame.columns, pd.RangeIndex) and frame.shape[1] == len(known.names):
            frame.columns = known.names
        require_columns(frame, known.names, "The rule")
        levels = {known.names[column]: found for column, found in known.levels.items()}
        frame = without_codes(frame, missing_codes_of(self._space.table, known.names.tolist()))
        frame = tidied(frame, {"order": levels})[0]
        values = encode(frame, frame.index, known.names.tolist(), levels)
        if self._space.on_globe:
            longitude = known.names.isin(self._space.variables[1:])
            values = np.where(longitude, counted_like(self._space.values[:, 1], values), values)
        x = _design(replace(known, values=values))[0][:, self._varying]
        points = self._rule.project(np.where(np.isnan(x), self._rule.centre, x))
        numbers = np.where(np.isnan(x).all(axis=1), 0, self._numbers[self._rule.classify(points)])
        return self._as_labels(numbers, frame.index)

    def describe_accuracy(self) -> str:
        test = self.functions.iloc[0]
        wilks = f" Wilks's lambda {test['wilks_lambda']:.2g}, {describe_p(test['p'])}." * self.validates
        return (
            f"{self.accuracy:.1%} are classified correctly when left out in turn; "
            f"the largest cluster holds {self.baseline:.1%}.{wilks}"
        )

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._rule.reduced:
            components = counted(len(self._rule.unexplained), "principal component")
            notes.append(f"Too many variables for so few rows: the rule uses their first {components}.")
        if self._empty:
            notes.append(f"{counted(self._empty, 'empty cell')} filled with the overall mean.")
        if len(self._unwieldy):
            notes.append(f"Left out for too many categories: {listed(map(quoted, self._unwieldy))}.")
        if (self._rule.sizes == 1).any():
            notes.append("A cluster of one cannot be found again once its row is left out.")
        if self._space.case_weights is not None:
            notes.append("Case weights are not used: every row counts once.")
        return notes

    def __repr__(self) -> str:
        heading = f"{self.title} ({listed(map(str, self._features.names))})"
        table = self.confusion.to_string(max_rows=40, max_cols=20)
        return "\n".join([heading, table, self.describe_accuracy(), *self.notes])


def _design(features: Features) -> tuple[Floats, pd.Index]:
    """The numbers, and a column of 1 and 0 for every category but the first."""
    parts, names = [features.numbers], features.names[features.numeric].tolist()
    for column in features.nominal:
        lines = category_lines(features.names[column], features.levels[column])
        places, codes = [place for place in lines if place], features.values[:, [column]]
        parts.append(np.where(np.isnan(codes), np.nan, codes - 1 == places))
        names += [lines[place] for place in places]
    x = np.hstack(parts) if features.nominal else parts[0]
    return x, pd.Index(names, name="variable", tupleize_cols=False)
