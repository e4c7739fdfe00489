"""Tests of whether the cluster that splits next, between k and k+1, is really two."""

import numpy as np
from scipy.special import fdtri

from clusterwidgets.engine.validity.indices.evidence import Abstain, Evidence

# The normal score that Milligan and Cooper found best for Duda and Hart's test, and Beale's level.
DUDA_SCORE = 3.2
BEALE_LEVEL = 0.1


def _split(found: Evidence, k: int) -> tuple[np.float64, int]:
    """The share of the cluster's sum of squares that its two halves keep, and its size."""
    coarse, fine = found.scatter(k), found.scatter(k + 1)
    if not found.nested:
        raise Abstain("it tests a split, and these partitions are not nested")
    parents = np.empty(k + 1, np.intp)
    parents[fine.labels] = coarse.labels
    parent = np.bincount(parents).argmax()
    if coarse.sizes[parent] <= 2:
        raise Abstain("the cluster that splits has only two rows")
    return fine.squares[parents == parent].sum() / coarse.squares[parent], int(coarse.sizes[parent])


def duda(found: Evidence, k: int) -> float:
    return _split(found, k)[0]


def duda_critical(found: Evidence, k: int) -> float:
    size, p = _split(found, k)[1], found.p
    return 1 - 2 / (np.pi * p) - DUDA_SCORE * np.sqrt(2 * (1 - 8 / (np.pi**2 * p)) / (size * p))


def pseudo_t2(found: Evidence, k: int) -> float:
    kept, size = _split(found, k)
    return (1 / kept - 1) * (size - 2)


def pseudo_t2_critical(found: Evidence, k: int) -> float:
    return (1 / duda_critical(found, k) - 1) * (_split(found, k)[1] - 2)


def beale(found: Evidence, k: int) -> float:
    kept, size = _split(found, k)
    freedom, shrinkage = (size - 1) / (size - 2), 2 ** (2 / found.p)
    return (1 / kept - 1) / (freedom * (shrinkage - 1) if found.as_nbclust else freedom * shrinkage - 1)


def beale_critical(found: Evidence, k: int) -> float:
    return fdtri(found.p, (_split(found, k)[1] - 2) * found.p, 1 - BEALE_LEVEL)
