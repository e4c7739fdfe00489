"""`twostep`: from a table of any size and mix of variables to clusters, and their number."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Unpack

from clusterwidgets.analysis.inputs.keywords import own
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.methods.twostep.distributed import fit_partitions
from clusterwidgets.analysis.methods.twostep.model import TwoStepModel
from clusterwidgets.analysis.methods.twostep.result import TwoStepPartition
from clusterwidgets.analysis.methods.twostep.rules import DISTANCES, KEYWORDS, TwoStepOptions, rules_of
from clusterwidgets.analysis.methods.twostep.variables import fit_coding, settled_options
from clusterwidgets.analysis.results.family import AROUND_MEANS, Family
from clusterwidgets.data.keywords import (
    Options,
    spelled_out,
)
from clusterwidgets.data.messages import choose
from clusterwidgets.data.refusals import (
    Refusal,
)
from clusterwidgets.engine.twostep.summary import summarise


@spelled_out()
def twostep(data: Any, k: int | None = None, **options: Unpack[TwoStepOptions]) -> TwoStepPartition:
    """Summarise the rows in sub-clusters, merge those into a tree, and cut it where a criterion says.

    Parameters:
        data: The table, or a Dask DataFrame. Numeric columns are continuous variables, and all others
            categorical ones.
        k: The number of clusters. Default: chosen by `criterion`.
        **options: How to summarise and to choose k, and how to prepare the table.

    Returns:
        The clusters, with the model that labels new rows.

    Examples:
        >>> import clusterwidgets as cw
        >>> part = cw.twostep(cw.datasets.iris())
        >>> part.k, part.variables[-1]
        (3, 'Species')
    """
    return TWOSTEP(data, {"k": k, **options})


def _respell(given: Mapping[str, Any]) -> dict[str, Any]:
    """A call may name the distance as `metric`. Gower's is what log-likelihood distance goes with."""
    options = dict(given)
    with suppress(Refusal):
        if (metric := options.get("metric")) != "gower":
            distance = choose(DISTANCES, metric, "metric").name
            options["distance"] = options.get("distance") or distance
        del options["metric"]
    return options


def _fit(space: Space, keywords: Options) -> TwoStepPartition:
    rules = rules_of(keywords, space.convention)
    coding, rows = fit_coding(space, keywords["distance"] == "euclidean")
    model = TwoStepModel.of(coding, rules, *summarise(rows, coding.layout, rules.limits, rules.seed))
    return TwoStepPartition.assigned(space, rows, model, keywords)


def _fit_partitions(frame: Any, options: Options) -> TwoStepPartition:
    space, model = fit_partitions(frame, options, rules_of(options, options["convention"]))
    return TwoStepPartition.assigned(space, model.coding.read(space.table)[0], model, own(options), frame)


TWOSTEP = Family(
    "twostep",
    "TwoStep",
    "Models",
    "twostep",
    _fit,
    KEYWORDS,
    ("two-step", "two_step"),
    ignores=AROUND_MEANS["ignores"],
    refuses=("metric", "of", "standardize_by"),
    takes_gaps=False,
    worth_offering=lambda space: not space.of_columns,
    respell=_respell,
    settle=settled_options,
    fit_partitions=_fit_partitions,
)
