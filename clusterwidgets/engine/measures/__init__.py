"""Distance measures. Validation, menus and defaults all follow from the `MEASURES` table."""

from functools import partial

import numpy as np

from clusterwidgets.engine.measures import correlation, counts, interval, mixed, sphere
from clusterwidgets.engine.measures.binary import BINARY_MEASURES
from clusterwidgets.engine.measures.metric import Measure, Requirement

NOT_ALL_ZERO = Requirement(
    lambda x: ~((np.fmax.reduce(x, axis=1) > 0) | (np.fmin.reduce(x, axis=1) < 0)), "is 0 throughout"
)
NOT_CONSTANT = Requirement(
    lambda x: np.fmin.reduce(x, axis=1) == np.fmax.reduce(x, axis=1), "has the same value throughout"
)
NOT_NEGATIVE = Requirement(lambda x: (x < 0).any(axis=1), "has a negative count")

_weighted = partial(Measure, keywords=("weights",))
_difference = partial(_weighted, by_differences=True)
_correlation = partial(
    Measure,
    group="Correlation",
    ceiling=1.0,
    signed=True,
    requires=(NOT_CONSTANT,),
    fewest_variables=2,
    linkage="ward.D",
)
_count = partial(Measure, group="Counts", requires=(NOT_NEGATIVE, NOT_ALL_ZERO), fewest_variables=2)
_mixed = partial(_weighted, group="Mixed", takes="any", linkage="ward.D")
_gower = partial(_mixed, missing="pairwise", keywords=("weights", "present", "absent"))

GREAT_CIRCLE = Measure(
    "great_circle",
    "Great-circle",
    sphere.great_circle,
    ("haversine", "great-circle"),
    group="Places",
    pairwise=False,
    requires=sphere.IN_DEGREES,
)

MEASURES = (
    _difference("euclidean", "Euclidean", interval.euclidean, ("euclid",)),
    _difference("sqeuclidean", "Squared Euclidean", interval.sqeuclidean, ("squared_euclidean",)),
    _difference("manhattan", "Manhattan", interval.manhattan, ("cityblock", "block")),
    _difference("chebyshev", "Chebyshev", interval.chebyshev, ("chebychev", "maximum")),
    _difference("minkowski", "Minkowski", interval.minkowski, keywords=("weights", "p")),
    _difference("power", "Power", interval.power, keywords=("weights", "p", "r")),
    _difference("seuclidean", "Standardised Euclidean", interval.standardized_euclidean, keywords=()),
    _difference("mahalanobis", "Mahalanobis", interval.mahalanobis, keywords=(), pairwise=False),
    _weighted("canberra", "Canberra", interval.canberra),
    GREAT_CIRCLE,
    _correlation("cosine", "Cosine", correlation.cosine, keywords=("weights",), requires=(NOT_ALL_ZERO,)),
    _correlation("pearson", "Pearson", correlation.pearson, ("correlation",), keywords=("weights",)),
    _correlation("spearman", "Spearman", correlation.spearman),
    _correlation("kendall", "Kendall", correlation.kendall),
    _count("chisq", "Chi-square", counts.chi_square, ("chi_square", "chisquare", "chi2")),
    _count("ph2", "Phi-square", counts.phi_square, ("phi_square", "phisquare", "phi2")),
    _weighted("braycurtis", "Bray-Curtis", interval.bray_curtis, ("bray",), group="Counts"),
    _gower("gower", "Gower", mixed.gower),
    _gower("gower_root", "Root of Gower", mixed.gower_root, ("gower_sqrt", "sqrt_gower"), linkage="ward"),
    _mixed("hamming", "Hamming", mixed.hamming),
    *BINARY_MEASURES,
)
