"""The scree table, and the number of components that each rule keeps."""

import numpy as np
import pandas as pd

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.multivariate import scree


def scree_table(eigenvalues: pd.Series, total: float, coordinates: Floats | None, seed: int) -> pd.DataFrame:
    """Principal coordinates come without `coordinates`; only their elbow can be found."""
    values = eigenvalues.to_numpy()
    table = pd.DataFrame({"eigenvalue": eigenvalues, "explained": eigenvalues / (total or np.nan)})
    table["cumulative"] = table["explained"].cumsum()
    if coordinates is not None:
        table["kaiser"] = total / coordinates.shape[1]
        table["parallel"] = scree.parallel_eigenvalues(
            len(coordinates), coordinates.std(axis=0, ddof=1), seed
        )
        table["optimal_coordinates"] = scree.optimal_coordinates(values)
    table["acceleration"] = scree.acceleration(values)
    return table


def retained_by_rule(table: pd.DataFrame) -> pd.Series:
    """A rule that needs more eigenvalues than there are gives no number."""
    values, kept = table["eigenvalue"].to_numpy(), {}
    if "kaiser" in table and len(values) > 1:
        kept = {rule: scree.leading_above(values, table[rule].to_numpy()) for rule in ("kaiser", "parallel")}
    if len(values) > 2:
        # As in nFactors, neither rule of shape keeps a component that Kaiser's rejects.
        most = kept.get("kaiser", len(values))
        if "kaiser" in table:
            above = scree.leading_above(values, table["optimal_coordinates"].to_numpy())
            kept["optimal_coordinates"] = min(above, most)
        bends = table["acceleration"].to_numpy()[1:-1][:most]
        kept["acceleration"] = int(bends.argmax()) + 1 if len(bends) else 0
    rules = pd.Index(["kaiser", "parallel", "optimal_coordinates", "acceleration"], name="rule")
    return pd.Series(kept, dtype="Int64", name="components").reindex(rules)
