"""`mixture`: Gaussian mixtures, chosen by BIC."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from clusterwidgets.analysis.inputs.keywords import TableOptions
from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.analysis.results.assignment import NewItems, new_items
from clusterwidgets.analysis.results.family import AROUND_MEANS, SEED, Family, K
from clusterwidgets.analysis.results.fitted import FittedPartition, require_distinct
from clusterwidgets.data.keywords import (
    Keyword,
    Option,
    Options,
    described,
    explained_by_docstrings,
    one_of,
    spelled_out,
    whole,
)
from clusterwidgets.data.messages import choose, counted
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.engine.arrays import Floats, Ints, sampled_rows
from clusterwidgets.engine.partitioning import mixture as engine
from clusterwidgets.engine.partitioning.mixture import FORMS, Form, Gaussians
from clusterwidgets.engine.partitioning.starts import distinct_rows
from clusterwidgets.engine.runtime.memory import require_memory
from clusterwidgets.engine.runtime.progress import task

# Models are compared on at most this many rows.
COMPARED_ROWS = 5000
# Beyond this many variables, a covariance matrix is tried only on request.
CORRELATED_VARIABLES = 100
MENU_CELLS = 2_000_000


@dataclass(frozen=True)
class MixtureModel:
    covariance: str
    shares: Floats
    means: Floats
    covariances: Floats
    log_likelihood: float
    bic: float
    converged: bool
    collapsed: bool
    # The BIC of each k tried, by each of `FORMS`; NaN where it was not tried or collapsed.
    tried_k: Ints
    tried_bic: Floats
    # The rows that models were compared on, if that was a sample, and the components that won no row.
    sampled: int = 0
    emptied: int = 0


class MixturePartition(FittedPartition[MixtureModel]):
    """What `mixture` returns: a Partition with each row's probability of belonging to each cluster."""

    family = "mixture"
    cluster_axes: ClassVar[Mapping[str, int]] = {"shares": 0, "means": 0, "covariances": 0}
    uses_case_weights = False

    def _probabilities_of(self, items: Floats) -> Floats:
        model = self.model
        return engine.probabilities(_points(self.space, items), model.shares, model.means, model.covariances)

    @cached_property
    def _probabilities(self) -> Floats:
        assert self.space.measuring is not None
        return self._probabilities_of(self.space.measuring.items)

    @property
    def probabilities(self) -> pd.DataFrame:
        """Each input row's probability of belonging to each cluster."""
        return pd.DataFrame(
            self.space.on_input(self._probabilities, np.nan), self.space.index, self._clusters
        )

    @property
    def uncertainty(self) -> pd.Series:
        """For each input row, 1 less the probability of its own cluster."""
        return (1 - self.probabilities.max(axis=1)).rename("uncertainty")

    def predict_probabilities(self, new_rows: Any) -> pd.DataFrame:
        """`probabilities` for new rows; NaN for one that cannot be placed."""
        found = new_items(self.space, new_rows).complete()
        return pd.DataFrame(
            found.spread(self._probabilities_of(found.items), np.nan), found.index, self._clusters
        )

    def _assign(self, found: NewItems) -> Ints:
        """Each new row's most probable cluster."""
        found = found.complete()
        return found.spread(self._probabilities_of(found.items).argmax(axis=1) + 1)

    @property
    def covariance(self) -> str:
        return self.model.covariance

    @property
    def log_likelihood(self) -> float:
        return self.model.log_likelihood

    @property
    def bic(self) -> float:
        """-2 log-likelihood + parameters x ln n, in the standardised space. Lower is better."""
        return self.model.bic

    @property
    def bic_table(self) -> pd.DataFrame:
        """The BIC of each k and form of covariance tried; NaN where a component collapsed."""
        index, forms = pd.Index(self.model.tried_k, name="k"), [form.name for form in FORMS]
        return pd.DataFrame(self.model.tried_bic, index, forms, copy=True).dropna(axis=1, how="all")

    @property
    def chooses_k_by(self) -> str:
        return "BIC"

    def _on_other_rows(self) -> dict[str, Any]:
        """It is the chosen model that is fitted again, not the whole choice."""
        return {"k": self.k, "covariance": self.covariance}

    def tables(self) -> dict[str, pd.DataFrame]:
        own = pd.Series(self._probabilities.max(axis=1)).groupby(self.members)
        columns = {"share": self.model.shares, "mean probability": own.mean(), "least probability": own.min()}
        rows = np.argsort(self._probabilities.max(axis=1), kind="stable")[:10]
        doubtful = pd.DataFrame(
            self._probabilities[rows], self.space.names[self.space.rows[rows]], self._clusters
        )
        tables = {
            "BIC (lower is better)": self.bic_table,
            "Components": pd.DataFrame(columns).set_axis(self._clusters),
            "Least certain rows": doubtful[doubtful.max(axis=1) < 0.995].round(3),
        }
        return {title: table for title, table in tables.items() if not table.empty}

    def describe_method(self) -> str:
        form = choose(FORMS, self.covariance, "covariance").label.lower()
        return f"Gaussian mixture ({form} covariance), {self.space.describe_measure()}"

    @property
    def notes(self) -> list[str]:
        model, notes = self.model, super().notes
        if model.sampled:
            notes.append(f"Models were compared on a sample of {model.sampled:,} rows; the fit uses all.")
        if len(model.tried_k) > 1 and self.k == model.tried_k[-1]:
            notes.append(f"BIC is least at the largest k tried, {self.k}. Allow more to look further.")
        if model.collapsed:
            notes.append("A component has too few rows or no spread in some direction, so BIC means little.")
        if model.emptied:
            notes.append(f"{counted(model.emptied, 'component')} dropped, as the likeliest for no row.")
        if not model.converged:
            notes.append(f"EM had not converged after {engine.MOST_ITERATIONS} iterations.")
        return notes


def _offered_forms(part: MixturePartition) -> list[Any]:
    return [Option(None, "Best by BIC"), *_forms(part.space.values, None)]


@explained_by_docstrings
class MixtureOptions(TableOptions, total=False):
    covariance: Annotated[
        str | None, Keyword("Covariance", one_of(*FORMS), shown=True, offers=_offered_forms, main=True)
    ]
    """The clusters' shape. Default: the least BIC."""
    max_k: Annotated[int | None, Keyword("Most clusters", whole(), 9, shown=True)]
    """The largest k to try."""
    restarts: Annotated[int | None, Keyword("Starts", whole(), 3)]
    """The number of starts for each model."""
    seed: Annotated[int | None, SEED]


@spelled_out()
def mixture(data: Any, k: int | None = None, **options: Unpack[MixtureOptions]) -> MixturePartition:
    """Fit a mixture of k normal distributions (Wolfe's method), and put each row in its likeliest.

    Parameters:
        data: The table. It is never changed.
        k: The number of clusters. Default: the one with the least BIC in 1..max_k.
        **options: Which models to try, and how to prepare the table.

    Returns:
        The clusters, with each row's probabilities.

    Examples:
        >>> import clusterwidgets as cw
        >>> part = cw.mixture(cw.datasets.iris())
        >>> part.k, part.covariance
        (2, 'full')
    """
    return MIXTURE(data, {"k": k, **options})


def _points(space: Space, items: Floats) -> Floats:
    """Factor scores stay as they are: laid out among the variables, their covariance would be singular."""
    assert space.measuring is not None
    return items if space.measuring.factors else space.measuring.locate(items)


def _forms(points: Floats, wanted: Any) -> list[Form]:
    n, width = points.shape
    if wanted is not None:
        return [choose(FORMS, wanted, "covariance")]
    return [form for form in FORMS if not form.correlated or width <= min(n - 2, CORRELATED_VARIABLES)]


def _fit(space: Space, keywords: Options) -> MixturePartition:
    assert space.measuring is not None
    points = _points(space, space.measuring.items)
    seed, starts = keywords["seed"], keywords["restarts"]
    sample = points[sampled_rows(space.n, COMPARED_ROWS, seed)]
    if "k" in keywords:
        ks = [require_distinct(sample, keywords["k"])]
    else:
        ks = list(range(1, len(distinct_rows(sample, keywords["max_k"])) + 1))
    forms = _forms(points, keywords.get("covariance"))
    cells = ks[-1] * (space.n + points.shape[1] ** 2 * forms[-1].correlated)
    require_memory(64 * cells, "This mixture", "Use diagonal covariances, or fewer clusters.")

    fits: list[Gaussians] = []
    table = np.full((len(ks), len(FORMS)), np.nan)
    with task("Fitting mixtures", len(ks) * len(forms)) as advance, engine.one_thread():
        for row, k in enumerate(ks):
            for form in forms:
                make = partial(engine.fit_gaussians, sample, k, form, starts, seed)
                if found := space.remembered(("mixture", k, form, starts, seed), make):
                    fits.append(found)
                    table[row, FORMS.index(form)] = np.nan if found.collapsed else found.bic
                advance(1)
        # Among collapsed fits the simplest is the least misleading. With one variable, three forms tie.
        best = min(fits, key=lambda fit: np.inf if fit.collapsed else round(fit.bic, 6), default=None)
        if best and len(sample) < space.n:
            best = engine.continued(points, choose(FORMS, best.form, "covariance"), best)
    if best is None:
        raise Refusal("The covariances are singular. Ask for fewer clusters, or standardise the variables.")
    likeliest = engine.probabilities(points, best.shares, best.means, best.covariances).argmax(axis=1)
    kept, members = np.unique(likeliest, return_inverse=True)
    model = MixtureModel(
        best.form,
        best.shares[kept] / best.shares[kept].sum(),
        best.means[kept],
        best.covariances[kept],
        best.log_likelihood,
        best.bic,
        best.converged,
        best.collapsed,
        np.array(ks),
        table,
        sampled=len(sample) if len(sample) < space.n else 0,
        emptied=len(best.shares) - len(kept),
    )
    return MixturePartition(space, members + 1, model, keywords).in_usual_order()


MIXTURE = Family(
    "mixture",
    "Gaussian mixture",
    "Models",
    "mixture",
    _fit,
    K | described(MixtureOptions),
    aliases=("gmm", "wolfe"),
    worth_offering=lambda space: space.values.size <= MENU_CELLS,
    takes_gaps=False,
    **AROUND_MEANS,
)
