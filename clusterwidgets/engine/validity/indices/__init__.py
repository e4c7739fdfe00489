"""The 30 indices of the number of clusters, under NbClust's names and in its order.

To add one, write a function of the evidence and k, and give it a line in `INDICES`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterwidgets.engine.arrays import Floats
from clusterwidgets.engine.validity.indices import by_pairs, by_scatter, by_splits, rules
from clusterwidgets.engine.validity.indices.evidence import Abstain, Evidence
from clusterwidgets.engine.validity.indices.rules import Rule

Formula = Callable[[Evidence, int], float]


@dataclass(frozen=True)
class Index:
    name: str
    title: str
    formula: Formula
    # None for an index that is only read from its curve.
    rule: Rule | None
    # Beside the scatter matrices. These are sampled on a large table.
    reads: Literal["sums", "ranks", "references"] | None = None
    critical: Formula | None = None
    # Whether it votes only when asked to, as in NbClust's "alllong".
    extra: bool = False
    nbclust_rule: Rule | None = None
    aliases: tuple[str, ...] = ()


INDICES = (
    Index("KL", "Krzanowski-Lai", by_scatter.krzanowski_lai, rules.LARGEST),
    Index("CH", "Calinski-Harabasz", by_scatter.calinski_harabasz, rules.LARGEST),
    Index("Hartigan", "Hartigan", by_scatter.hartigan, rules.JUMP),
    Index("CCC", "Cubic clustering criterion", by_scatter.cubic_clustering_criterion, rules.LARGEST),
    Index("Scott", "Scott-Symons", by_scatter.scott, rules.JUMP),
    Index("Marriot", "Marriott", by_scatter.marriot, rules.BEND_UP, aliases=("Marriott",)),
    Index("TrCovW", "Trace of the covariance of W", by_scatter.trace_cov_w, rules.JUMP),
    Index("TraceW", "Within-cluster sum of squares", Evidence.wss, rules.BEND, nbclust_rule=rules.BEND_UP),
    Index("Friedman", "Friedman-Rubin trace", by_scatter.friedman, rules.JUMP),
    Index("Rubin", "Friedman-Rubin determinant", by_scatter.rubin, rules.BEND_DOWN),
    Index("Cindex", "Hubert-Levin C", by_pairs.c_index, rules.SMALLEST, "ranks"),
    Index("DB", "Davies-Bouldin", by_scatter.davies_bouldin, rules.SMALLEST),
    Index("Silhouette", "Mean silhouette width", by_pairs.silhouette, rules.LARGEST, "sums"),
    Index("Duda", "Duda-Hart", by_splits.duda, rules.REACHES, critical=by_splits.duda_critical),
    Index(
        "PseudoT2", "Pseudo-T²", by_splits.pseudo_t2, rules.STAYS_UNDER, None, by_splits.pseudo_t2_critical
    ),
    Index("Beale", "Beale's F", by_splits.beale, rules.STAYS_UNDER, critical=by_splits.beale_critical),
    Index("Ratkowsky", "Ratkowsky-Lance", by_scatter.ratkowsky, rules.LARGEST),
    Index("Ball", "Ball-Hall", by_scatter.ball, rules.JUMP),
    Index("PtBiserial", "Point-biserial correlation", by_pairs.point_biserial, rules.LARGEST, "sums"),
    Index("Gap", "Gap statistic", by_scatter.gap, rules.REACHES, "references", by_scatter.gap_to_reach, True),
    Index("Frey", "Frey-Van Groenewoud", by_pairs.frey, rules.BEFORE_FALL, "sums", lambda found, k: 1.0),
    Index("McClain", "McClain-Rao", by_pairs.mcclain, rules.SMALLEST, "sums"),
    Index("Gamma", "Baker-Hubert gamma", by_pairs.gamma, rules.LARGEST, "ranks", extra=True),
    Index("Gplus", "G(+)", by_pairs.g_plus, rules.SMALLEST, "ranks", extra=True),
    Index("Tau", "Tau", by_pairs.tau, rules.LARGEST, "ranks", extra=True),
    Index("Dunn", "Dunn", by_pairs.dunn, rules.LARGEST, "sums"),
    Index("Hubert", "Hubert's Γ", by_pairs.hubert, None, "sums"),
    Index("SDindex", "Scattering and separation", by_scatter.sd_index, rules.SMALLEST),
    Index("Dindex", "Mean distance to the centre", by_scatter.d_index, None),
    Index("SDbw", "Scattering and density between", by_scatter.sd_bw, rules.SMALLEST),
)


@dataclass(frozen=True)
class Curve:
    """An index over the range of k, and its choice. Where that is not a vote, `reason` says why."""

    values: Floats
    critical: Floats
    rule: str
    k: int | None = None
    reason: str | None = None


def curve_of(index: Index, found: Evidence) -> Curve:
    reasons = []

    def value_of(formula: Formula | None, k: int) -> float:
        try:
            return formula(found, k) if formula else np.nan
        except Abstain as reason:
            reasons.append(str(reason))
            return np.nan

    rule = (found.as_nbclust and index.nbclust_rule) or index.rule
    words = rule.words if rule else "look for a knee; it does not vote"
    # Duplicate rows and single clusters divide by zero: an infinite value still counts, and NaN does not.
    with np.errstate(all="ignore"):
        values, critical = (
            np.array([value_of(formula, k) for k in found.ks], float)
            for formula in (index.formula, index.critical)
        )
        try:
            if np.isnan(values).all():
                raise Abstain(reasons[-1] if reasons else "it is undefined on these distances")
            if rule is None:
                return Curve(values, critical, words)
            k = found.ks.start + rule.choose(values, critical)
        except Abstain as reason:
            return Curve(values, critical, words, None, str(reason))
    if k in found.ks:
        return Curve(values, critical, words, k)
    return Curve(
        values, critical, words, k if found.as_nbclust else None, f"it points to k={k}, below the range"
    )
