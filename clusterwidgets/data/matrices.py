"""Tables that hold distances or similarities rather than variables."""

import math
from typing import Any

import numpy as np
import pandas as pd

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.refusals import Refusal, Remedy
from clusterwidgets.data.standardize import Floats

# Rounding may leave a computed matrix this far from symmetric, relative to its largest cell.
TOLERANCE = 1e-7


def looks_like_distances(values: Floats) -> bool:
    if values.shape[0] != values.shape[1]:
        return False
    slack = TOLERANCE * values.max()
    return bool(
        np.abs(values.diagonal()).max() <= slack
        and values.min() >= -slack
        and np.abs(values - values.T).max() <= slack
    )


def expand_condensed(data: Any, similarity: bool) -> Any:
    """SciPy's condensed vector as a square matrix; anything else as it is."""
    if not isinstance(data, np.ndarray | pd.Series | list | tuple) or not len(data):
        return data
    if getattr(data, "ndim", 1) != 1 or not np.isscalar(next(iter(data))):
        return data
    from scipy.spatial.distance import squareform

    n = (1 + math.isqrt(1 + 8 * len(data))) // 2
    if n * (n - 1) // 2 != len(data):
        raise ValueError(
            f"A condensed matrix of n items has n(n-1)/2 entries, such as {n * (n - 1) // 2:,} or "
            f"{n * (n + 1) // 2:,}, and this has {len(data):,}. Pass what pdist returns, or a square matrix."
        )
    matrix = squareform(as_numbers(pd.DataFrame(data)).ravel())
    np.fill_diagonal(matrix, np.nan if similarity else 0)
    return matrix


def as_numbers(frame: pd.DataFrame) -> Floats:
    try:
        return frame.to_numpy(float, na_value=np.nan, copy=True)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The distance matrix holds something other than numbers ({error}).") from error


def distance_matrix(
    frame: pd.DataFrame, names: pd.Index, similarity: bool = False, absolute: bool = False
) -> tuple[Floats, float | None]:
    """The checked dissimilarities, exactly symmetric and with a zero diagonal.

    Similarities are subtracted from 1, or from the largest if that is more; that ceiling is returned too.
    """
    n, columns = frame.shape
    if n != columns:
        cause = f"Precomputed distances need a square matrix, and this table is {n:,} x {columns:,}."
        raise Refusal(cause, Remedy("Cluster on its columns", metric=None, similarity=None))
    if names.is_unique and set(names) == set(frame.columns):
        frame = frame[list(names)]
    matrix = _filled_in(as_numbers(frame), similarity)
    noun = "similarity" if similarity else "distance"

    def refuse(faulty: np.ndarray, fault: str, *remedies: Remedy) -> None:
        if faulty.any():
            row, column = divmod(int(faulty.argmax()), n)
            pair = f"{quoted(names[row])} to {quoted(names[column])}"
            raise Refusal(f"The {noun} from {pair} is {matrix[row, column]:g}, {fault}", *remedies)

    refuse(~np.isfinite(matrix), f"but every {noun} must be a finite number. Fill it in or drop the row.")
    slack = TOLERANCE * max(matrix.max(), -matrix.min())
    if absolute:
        matrix = np.abs(matrix)
    if not similarity:
        remedy = Remedy("These are similarities", similarity=True)
        refuse(matrix < -slack, "but distances cannot be negative.", remedy)
        refuse(np.diag(matrix.diagonal() > slack), "but the diagonal must be 0.", remedy)
    refuse(np.abs(matrix - matrix.T) > slack, f"unlike the {noun} back. The matrix must be symmetric.")
    matrix = (matrix + matrix.T) / 2
    ceiling = max(float(matrix.max()), 1.0) if similarity else None
    matrix = np.maximum(matrix if ceiling is None else ceiling - matrix, 0)
    np.fill_diagonal(matrix, 0)
    return matrix, ceiling


def _filled_in(matrix: Floats, similarity: bool) -> Floats:
    """Printed matrices often leave one triangle, or the diagonal, blank."""
    empty = np.isnan(matrix)
    if not empty.any():
        return matrix
    above = ~np.tri(len(matrix), dtype=bool)
    if empty[above].all() or empty.T[above].all():
        matrix = np.where(empty, matrix.T, matrix)
    if empty.diagonal().all():
        np.fill_diagonal(matrix, float(similarity))
    return matrix
