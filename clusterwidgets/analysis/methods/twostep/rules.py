"""TwoStep's own keywords, checked and with their defaults."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from clusterwidgets.analysis.inputs.keywords import TableOptions, own
from clusterwidgets.analysis.results.family import SEED, K
from clusterwidgets.data.keywords import (
    SWITCH,
    Keyword,
    Kind,
    Option,
    Options,
    described,
    explained_by_docstrings,
    number,
    number_between,
    one_of,
    whole,
)
from clusterwidgets.data.kinds import VARIABLE_KINDS
from clusterwidgets.data.refusals import (
    Refusal,
)
from clusterwidgets.engine.twostep.summary import Limits

OUTLIER_SHARE = 0.25
# The hierarchy over the sub-clusters takes time and memory by the square of their number.
MOST_SUBCLUSTERS = 10_000
DISTANCES = (
    Option("loglikelihood", "Log-likelihood", ("log-likelihood", "log_likelihood", "likelihood")),
    Option("euclidean", "Euclidean", ("euclid", "sqeuclidean")),
)


@dataclass(frozen=True)
class Rules:
    """The settings that a model keeps for its updates."""

    limits: Limits
    # The k that was asked for; otherwise the criterion chooses one up to `max_k`.
    k: int | None
    criterion: str
    max_k: int
    # None inserts the rows in the table's order.
    seed: int | None
    convention: str | None


def _share_or_switch(name: str, value: Any) -> Any:
    return value if isinstance(value, bool | np.bool_) else number_between(name, value, 0, 1)


def _has_summarised(part: Any) -> bool:
    """The CF tree's shape and the order of the rows matter only once it has had to merge rows."""
    return part.model.summary.threshold > 0


def _distances(part: Any) -> tuple[Option, ...]:
    has_numbers = any(part.space.kinds[name] in VARIABLE_KINDS for name in part.space.variables)
    return DISTANCES if has_numbers else DISTANCES[:1]


@explained_by_docstrings
class TwoStepOptions(TableOptions, total=False):
    distance: Annotated[
        str | None,
        Keyword("Distance", one_of(*DISTANCES), DISTANCES[0].name, shown=True, offers=_distances, main=True),
    ]
    """Euclidean distance takes numeric variables only."""
    criterion: Annotated[
        str | None,
        Keyword("Criterion", one_of(Option("bic", "BIC"), Option("aic", "AIC")), "bic", shown=True),
    ]
    """What chooses k."""
    max_k: Annotated[int | None, Keyword("Most clusters", whole(), 15, shown=True)]
    """The most that the criterion may choose."""
    outliers: Annotated[
        bool | float | None,
        Keyword("Set outliers aside", Kind(_share_or_switch, "switch or number"), False, shown=True),
    ]
    """True labels rows that are far from every cluster 0, and sets sub-clusters under a quarter of the
    largest aside whenever the CF tree fills. A number gives another share."""
    branches: Annotated[
        int | None,
        Keyword(
            "Branches of the CF tree", whole(2, MOST_SUBCLUSTERS), Limits.branches, shown=_has_summarised
        ),
    ]
    """The most entries in a node."""
    levels: Annotated[
        int | None,
        Keyword(
            "Levels of the CF tree",
            whole(1, MOST_SUBCLUSTERS.bit_length()),
            Limits.levels,
            shown=_has_summarised,
        ),
    ]
    """Its greatest depth. There are at most branches ** levels sub-clusters."""
    threshold: Annotated[
        float | None, Keyword("Threshold", number(0), Limits.threshold, in_units=lambda threshold: True)
    ]
    """The distance within which a row first joins a sub-cluster."""
    shuffle: Annotated[bool | None, Keyword("Shuffle the rows", SWITCH)]
    """Whether rows enter the tree in a random order, as sorted tables need. Default: True, except under
    SPSS's convention."""
    seed: Annotated[
        int | None,
        replace(SEED, shown=lambda part: _has_summarised(part) and part.model.rules.seed is not None),
    ]


KEYWORDS = K | own(described(TwoStepOptions))


def rules_of(keywords: Options, convention: str | None) -> Rules:
    outliers = keywords["outliers"]
    share = outliers if isinstance(outliers, float) else OUTLIER_SHARE * outliers
    limits = Limits(keywords["branches"], keywords["levels"], keywords["threshold"], share)
    if limits.capacity > MOST_SUBCLUSTERS:
        raise Refusal(
            f"{limits.branches} branches and {limits.levels} levels allow {limits.capacity:,} sub-clusters, "
            f"and the most is {MOST_SUBCLUSTERS:,}. Lower one of them."
        )
    seed = keywords["seed"] if keywords.get("shuffle", convention != "spss") else None
    return Rules(limits, keywords["k"], keywords["criterion"], keywords["max_k"], seed, convention)
