"""Indices of the centres and the scatter matrices: W within clusters, B between them, and their total T."""

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.validity.indices.evidence import Abstain, Evidence


def _invertible(found: Evidence, k: int) -> Floats:
    if found.scatter(k).is_singular:
        raise Abstain(
            "the within-cluster scatter matrix is singular: a variable follows from the others "
            "or from the clusters, or there are too few rows for so many variables"
        )
    return found.scatter(k).within


def _log_determinant_ratio(found: Evidence, k: int) -> float:
    within = _invertible(found, k)
    return np.linalg.slogdet(found.cloud.total)[1] - np.linalg.slogdet(within)[1]


def _exponential(logarithm: float) -> float:
    if abs(logarithm) > 700:
        raise Abstain("the determinant of so many variables is beyond the range of floating point")
    return np.exp(logarithm)


def _centre_distances(found: Evidence, k: int) -> Floats:
    if k == 1:
        raise Abstain("it needs two clusters")
    return found.scatter(k).centre_distances


def krzanowski_lai(found: Evidence, k: int) -> float:
    before, here, after = (j ** (2 / found.p) * found.wss(j) for j in (k - 1, k, k + 1))
    return abs((before - here) / (here - after))


def calinski_harabasz(found: Evidence, k: int) -> float:
    return (found.wss(1) - found.wss(k)) / (k - 1) / (found.wss(k) / (found.n - k))


def hartigan(found: Evidence, k: int) -> float:
    return (found.wss(k) / found.wss(k + 1) - 1) * (found.n - k - (0 if found.as_nbclust else 1))


def cubic_clustering_criterion(found: Evidence, k: int) -> float:
    n, spectrum = found.n, found.cloud.spectrum
    edges = np.where(spectrum > 0, np.sqrt(spectrum / (n - 1)), 1)

    def in_cubes(dimensions: int) -> Floats:
        return edges / np.exp((np.log(edges[:dimensions]).sum() - np.log(k)) / dimensions)

    q = min(k - 1, int(np.count_nonzero(in_cubes(found.p) >= 1))) or found.p
    cubes = in_cubes(q)
    unexplained = ((1 / (n + cubes[:q])).sum() + (cubes[q:] ** 2 / (n + cubes[q:])).sum()) / (cubes @ cubes)
    unexplained *= (n - k) ** 2 / n * (1 + 4 / n)
    return (
        np.log(unexplained * spectrum.sum() / found.wss(k))
        * np.sqrt(n * q / 2)
        / (1.001 - unexplained) ** 1.2
    )


def scott(found: Evidence, k: int) -> float:
    return found.n * _log_determinant_ratio(found, k)


def marriot(found: Evidence, k: int) -> float:
    return k * k * _exponential(np.linalg.slogdet(_invertible(found, k))[1])


def trace_cov_w(found: Evidence, k: int) -> float:
    if found.p < 2:
        raise Abstain("it needs two variables")
    return found.scatter(k).column_variances()


def friedman(found: Evidence, k: int) -> float:
    within = _invertible(found, k)
    inverse, between = np.linalg.inv(within), found.cloud.total - within
    return np.diag(inverse) @ np.diag(between) if found.as_nbclust else (inverse * between).sum()


def rubin(found: Evidence, k: int) -> float:
    if found.as_nbclust:
        return found.cloud.spectrum.sum() / found.wss(k)
    return _exponential(_log_determinant_ratio(found, k))


def davies_bouldin(found: Evidence, k: int) -> float:
    scatter = found.scatter(k)
    radii = np.sqrt(scatter.squares / scatter.sizes) if found.as_nbclust else scatter.mean_radii
    ratios = (radii[:, None] + radii) / _centre_distances(found, k)
    np.fill_diagonal(ratios, 0)
    return ratios.max(axis=1).mean()


def ratkowsky(found: Evidence, k: int) -> float:
    totals, within = found.cloud.totals, found.scatter(k).by_variable.sum(axis=0)
    varies = totals > 0
    shares = np.maximum(1 - within[varies] / totals[varies], 0)
    return (np.sqrt(shares).mean() if found.as_nbclust else np.sqrt(shares.mean())) / np.sqrt(k)


def ball(found: Evidence, k: int) -> float:
    return found.wss(k) / k


def gap(found: Evidence, k: int) -> float:
    return found.gap(k)[0]


def gap_to_reach(found: Evidence, k: int) -> float:
    value, error = found.gap(k + 1)
    return value - error


def _scattering(found: Evidence, k: int) -> float:
    return found.scatter(k).spreads.mean() / found.scatter(1).spreads[0]


def _separation(found: Evidence, k: int) -> float:
    apart = _centre_distances(found, k)
    between = apart[np.triu_indices(k, 1)]
    return between.max() / between.min() * (1 / apart.sum(axis=1)).sum()


def sd_index(found: Evidence, k: int) -> float:
    finest = max(j for j in found.ks if j in found.labels)
    return _separation(found, finest) * _scattering(found, k) + _separation(found, k)


def d_index(found: Evidence, k: int) -> float:
    return np.average(found.scatter(k).mean_radii, weights=found.scatter(k).sizes)


def sd_bw(found: Evidence, k: int) -> float:
    scatter = found.scatter(k)
    near_centre, near_middle = scatter.neighbours(np.sqrt(scatter.spreads.sum()) / k)
    # At [c, e], the density at centre e: of its own members, and as published of cluster c's too.
    at_centre = np.diag(near_centre) + near_centre * (not found.as_nbclust)
    denser = np.maximum(at_centre, at_centre.T)
    ratios = np.divide(near_middle + near_middle.T, denser, out=np.zeros((k, k)), where=denser > 0)
    return _scattering(found, k) + np.triu(ratios, 1).sum() / (k * (k - 1) / 2)
