"""`check`: findings in plain words, and the tables behind them."""

from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.checking import jointly, singly
from clusterwidgets.analysis.checking.finding import LEVELS, Finding
from clusterwidgets.analysis.checking.variables import Variables
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.analysis.inputs.documented import Documented
from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.reduction.pca import leading_scores
from clusterwidgets.data.keywords import spelled_out
from clusterwidgets.data.messages import counted
from clusterwidgets.data.standardize import means, variances
from clusterwidgets.data.transforms import skewness
from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.multivariate.correlations import Structure, cluster_order, correlations, p_values
from clusterwidgets.engine.multivariate.tendency import Hopkins, hopkins
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task

CHECKS = (
    singly.missing_values,
    singly.category_codes,
    jointly.units,
    singly.skew,
    singly.outliers,
    jointly.unusual_rows,
    jointly.redundancy,
    jointly.size_factor,
)
# Degrees can be neither transformed nor left out.
PLACE_CHECKS = (singly.missing_values, jointly.unusual_rows)
HOPKINS_DIMENSIONS = 10
PRINTED_FOR_TOPIC = 5


class Check(Documented):
    """What to know about a table before clustering it. Printing it gives the findings.

    Everything is worked out on first use, from the rows and variables that clustering would use: after
    `per` and `transform`, before standardising, and without case weights.
    """

    _internal = "space seed variables"

    def __init__(self, space: Space, seed: int = 0) -> None:
        self.space, self.seed = space, seed
        self.variables = Variables(space)

    @cached_property
    def all_findings(self) -> list[Finding]:
        """The findings as objects, warnings first."""
        found: list[Finding] = []
        checks = PLACE_CHECKS if self.space.on_globe else CHECKS
        with task("Checking the data", len(checks) + 1) as advance:
            for each in checks if self.variables.names else ():
                found += each(self.variables)
                advance(1)
            found += jointly.tendency(self.hopkins, self.space.item_noun)
        return sorted(found, key=lambda finding: LEVELS.index(finding.level))

    @property
    def findings(self) -> pd.DataFrame:
        """A finding a row: its level ("warning", "note" or "fine"), topic, text, rows and variables."""
        names = self.space.row_names
        records = [
            (each.level, each.topic, each.text, names[each.rows].tolist(), list(each.variables))
            for each in self.all_findings
        ]
        return pd.DataFrame(records, columns=["level", "topic", "text", "rows", "variables"])

    @property
    def summary(self) -> pd.DataFrame:
        """For each variable: counts, moments, quartiles, and how many values lie beyond its whiskers."""
        variables = self._with_variables("summary")
        values = np.where(variables.is_number, variables.values, np.nan)
        boxes = [variables.boxes.get(column) for column in range(len(variables.names))]
        empty = self.space.table[variables.names].isna().to_numpy()
        columns = {
            "n": (~np.isnan(variables.values)).sum(axis=0),
            "missing": np.delete(empty, self.space.unwanted_rows, axis=0).sum(axis=0),
            "distinct": variables.distinct,
            "mean": means(values),
            "sd": np.where(variables.is_number, np.sqrt(variances(values, means(values))), np.nan),
            "min": np.fmin.reduce(values),
            **{key: [getattr(box, key, np.nan) for box in boxes] for key in ("q1", "median", "q3")},
            "max": np.fmax.reduce(values),
            "skewness": skewness(values),
            "outliers": pd.array([len(box.outliers) if box else None for box in boxes], "Int64"),
        }
        return pd.DataFrame(columns, variables.index(), copy=True)

    @property
    def correlations(self) -> pd.DataFrame:
        """Pearson's r for each pair of variables, over the rows that have both."""
        return self._square(self._correlations[0])

    @property
    def p_values(self) -> pd.DataFrame:
        """The two-sided p-value of each correlation, not adjusted for their number."""
        found = p_values(*self._correlations)
        np.fill_diagonal(found, 0)
        return self._square(found)

    @property
    def cluster_order(self) -> pd.Index:
        """The variables with correlated ones side by side, as in the correlogram."""
        return self.variables.index(self.variables.correlated[cluster_order(self._correlations[0])])

    @property
    def vif(self) -> pd.Series:
        """Each variable's variance inflation factor; infinite if the others determine it."""
        return self._by_variable(self._structure.vif, "VIF")

    @property
    def kmo(self) -> float:
        """The Kaiser-Meyer-Olkin measure: how far correlations are shared widely, not just pair by pair."""
        return self._invertible.kmo

    @property
    def msa(self) -> pd.Series:
        """The KMO of each variable, also called its measure of sampling adequacy."""
        return self._by_variable(self._invertible.msa, "KMO")

    @property
    def bartlett(self) -> pd.Series:
        """Bartlett's test that no variables are correlated: `chi_square`, `df` and `p`."""
        return pd.Series(self._invertible.bartlett, ["chi_square", "df", "p"], name="Bartlett's test")

    @property
    def mahalanobis(self) -> pd.DataFrame:
        """Each row's squared Mahalanobis distance `d2` and its unadjusted `p`, on the table's index."""
        found, table = self._structure, np.full((len(self.space.table), 2), np.nan)
        rows = self.space.used_rows[self.variables.complete]
        table[rows] = np.column_stack([found.mahalanobis, found.mahalanobis_p])
        return pd.DataFrame(table, self.space.table.index, ["d2", "p"])

    @cached_property
    def hopkins(self) -> Hopkins | None:
        """Hopkins's clustering tendency, beside what one cloud would give; None under 10 distinct rows."""
        return hopkins(leading_scores(self.space, HOPKINS_DIMENSIONS), self.seed)

    def _with_variables(self, what: str) -> Variables:
        if not self.variables.names:
            raise ValueError(
                f"A precomputed matrix has no variables, so no {what}. Check the table behind it."
            )
        return self.variables

    @cached_property
    def _correlations(self) -> tuple[Floats, Floats]:
        z = self._with_variables("correlations").z
        job = f"The correlations of {z.shape[1]:,} variables"
        require_memory(48 * z.shape[1] ** 2, job, "Choose fewer variables.")
        return correlations(z, z)

    @property
    def _structure(self) -> Structure:
        if (found := self._with_variables("correlations").structure) is None:
            raise ValueError(
                f"There are no Mahalanobis distances, VIF or KMO: {self.variables.why_no_structure}. "
                "Choose other variables, or fewer."
            )
        return found

    @property
    def _invertible(self) -> Structure:
        found = self._structure
        if len(found.vif) < 2:
            raise ValueError("KMO and Bartlett's test need at least 2 numeric variables. Add one.")
        if found.rank < len(found.vif):
            names = self.variables.titles(self.variables.correlated[np.isinf(found.vif)])
            raise ValueError(
                f"KMO and Bartlett's test are undefined, as each of {names} follows exactly from other "
                "variables. Leave one of them out."
            )
        return found

    def _by_variable(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, self.variables.index(self.variables.correlated), name=name, copy=True)

    def _square(self, matrix: Floats) -> pd.DataFrame:
        names = self.variables.index(self.variables.correlated)
        return pd.DataFrame(matrix, names, names, copy=True)

    def __repr__(self) -> str:
        lines = [f"Checks of {self.space.describe_size()}", *self.space.describe_left_out()]
        for level, at_level in self.findings.groupby("level", sort=False):
            lines += ["", {"warning": "Warnings", "note": "Notes", "fine": "Fine"}[str(level)]]
            for topic, texts in at_level.groupby("topic", sort=False)["text"]:
                lines += [f"- {text}" for text in texts.iloc[:PRINTED_FOR_TOPIC]]
                if (rest := len(texts) - PRINTED_FOR_TOPIC) > 0:
                    lines.append(f"- {topic}: {counted(rest, 'more finding')} in .findings")
        return "\n".join(lines)


@spelled_out()
def check(data: Any, *, seed: int = 0, **options: Unpack[TableOptions]) -> Check:
    """Look a table over before clustering it: gaps, skew, outliers, redundancy and clustering tendency.

    Parameters:
        data: The table, which is never changed.
        seed: For the random points of Hopkins's statistic.
        **options: The keywords shared by every function on a table, such as `columns` and `exclude`.

    Returns:
        The findings, which it prints, and the tables behind them.

    Examples:
        >>> import clusterwidgets as cw
        >>> round(cw.check(cw.datasets.usarrests()).kmo, 2)
        0.65
    """
    return Check(build_space(data, options), seed)
