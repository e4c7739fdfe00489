"""Principal components of coordinates, and principal coordinates of distances."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from clusterwidgets.engine.arrays import Floats, sampled_rows
from clusterwidgets.engine.measures.repeats import many_repeats
from clusterwidgets.engine.measures.source import BLOCK_CELLS, Distances
from clusterwidgets.engine.runtime.process import one_blas_thread
from clusterwidgets.engine.runtime.threads import blocks, stack_blocks

# Up to this much work use the SVD, which keeps small components accurate; beyond it, cross-products.
SVD_WORK = 2e7
LANDMARKS = 1500
# Geometry is judged on this many items. Rounded distances have negative eigenvalues too, but below this
# share of the largest.
JUDGED_ITEMS = 150
NEGATIVE_SHARE = 0.02


@dataclass(frozen=True)
class Components:
    variances: Floats
    total_variance: float
    scores: Floats
    # Variables by components, each of unit length. Principal coordinates have none.
    loadings: Floats | None


def _leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    size = len(matrix)
    values, vectors = eigh(matrix, subset_by_index=(size - count, size - 1) if count < size else None)
    if len(values) < count:  # LAPACK's subset search can come back short when eigenvalues tie.
        values, vectors = eigh(matrix)
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def signs(vectors: Floats) -> Floats:
    """A component's sign is arbitrary; fix it so that its largest entry is positive."""
    largest = np.abs(vectors).round(12).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def principal_components(coordinates: Floats, most: int | None = None) -> Components:
    n, p = coordinates.shape
    count = min(n - 1, p, most or p)
    centred = coordinates - coordinates.mean(axis=0)
    if n * p * min(n, p) <= SVD_WORK:
        loadings = np.linalg.svd(centred, full_matrices=False)[2][:count].T
    elif n >= p:
        loadings = _leading_eigenpairs(centred.T @ centred, count)[1]
    else:
        loadings = np.linalg.qr(centred.T @ _leading_eigenpairs(centred @ centred.T, count)[1])[0]
    loadings = loadings * signs(loadings)
    scores = centred @ loadings
    variances = np.einsum("ij,ij->j", scores, scores) / (n - 1)
    return Components(variances, float(np.vdot(centred, centred)) / (n - 1), scores, loadings)


def _double_centred(squares: Floats) -> Floats:
    means = squares.mean(axis=0)
    return -0.5 * (squares - means - means[:, None] + means.mean())


def are_not_euclidean(distances: Distances) -> bool:
    """Whether clearly no points have these distances. If a sample's have none, nor have the whole's."""
    some = sampled_rows(distances.n, JUDGED_ITEMS)
    block = distances.block(some, some)
    block /= block.max() or 1
    values = np.linalg.eigvalsh(_double_centred(block if distances.squared else block**2))
    return bool(values[0] < -NEGATIVE_SHARE * values[-1])


def principal_coordinates(distances: Distances, most: int, sampled: int = LANDMARKS) -> Components:
    """Classical scaling: exact up to `sampled` items; beyond, the rest are placed against a sample."""
    n = distances.n
    landmarks = sampled_rows(n, sampled)
    power = 1 if distances.squared else 2
    squares = distances.block(landmarks, landmarks) ** power
    means, products = squares.mean(axis=0), _double_centred(squares)
    # On a busy machine, BLAS's threads would spend seconds waiting for each other.
    with one_blas_thread():
        values, vectors = _leading_eigenpairs(products, min(most, len(landmarks) - 1))
    real = values > 1e-10 * values[0]
    projection = (vectors * signs(vectors))[:, real] / np.sqrt(values[real])

    repeats = many_repeats(distances)
    if repeats and repeats.inside.any():
        repeats = None
    placed = repeats.firsts if repeats else np.arange(n)

    def place(rows: slice) -> Floats:
        block = distances.block(placed[rows], landmarks)
        block **= power
        return -0.5 * (block @ projection - means @ projection)

    parts = blocks(len(placed), BLOCK_CELLS // len(landmarks))
    scores = stack_blocks(place, parts, "Principal coordinates")[repeats.places if repeats else slice(None)]
    degrees = len(landmarks) - 1
    # Distances that no Euclidean space holds have negative eigenvalues, which would push shares past 1.
    total = max(np.trace(products), values.sum())
    return Components(values[real] / degrees, float(total) / degrees, scores, None)
