"""The user's names for clusters, and how tables and labels show them."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd

from clusterwidgets.data.keywords import whole_number
from clusterwidgets.data.messages import require_different_titles


class Named(Protocol):
    k: int

    @property
    def names(self) -> dict[int, str]: ...


def by_number(argument: str, given: Any, k: int) -> dict[int, Any]:
    """A dict or Series by cluster number, or a list with an entry for each cluster."""
    if isinstance(given, Mapping | pd.Series):
        return {whole_number("The cluster's number", key, most=k): each for key, each in given.items()}
    if not (isinstance(given, list | tuple) and len(given) == k):
        raise ValueError(f"{argument} takes a dict by cluster number, or a list of {k}, one a cluster.")
    return dict(enumerate(given, start=1))


def checked_names(names: Any, k: int) -> dict[int, str]:
    given = {} if names is None else by_number("names", names, k)
    wanted = {number: text for number in sorted(given) if (text := str(given[number] or "").strip())}
    if wanted:
        titles = [wanted.get(number, str(number)) for number in range(1, k + 1)]
        require_different_titles(titles, wanted.values())
    return wanted


def titles(part: Named) -> pd.Index:
    """What tables call cluster 0, 1, ..., k: its name, or else its number."""
    numbers, names = pd.RangeIndex(part.k + 1, name="cluster"), part.names
    return pd.Index([names.get(n, n) for n in numbers], dtype=object, name="cluster") if names else numbers


def spelled_titles(part: Named, numbers: Iterable[int]) -> dict[int, str]:
    """What a file calls these clusters."""
    return {n: part.names.get(n) or (f"Cluster {n}" if n else "Noise") for n in numbers}


def cluster_index(part: Named) -> pd.Index:
    return titles(part)[1:]


def titled(part: Named, numbers: np.ndarray) -> Any:
    """A column of clusters, from their numbers; missing for -1."""
    known = titles(part).array if part.names else pd.array(np.arange(part.k + 1), "Int64")
    return known.take(numbers, allow_fill=True)


class NamedLabels(pd.Series):
    """Cluster numbers that print with their names beside them."""

    _metadata: ClassVar[list[str]] = ["_name", "_names"]
    _names: Mapping[int, str] = {}

    @property
    def _constructor(self) -> type:
        return NamedLabels

    def __repr__(self) -> str:
        plain = pd.Series(self)
        if self.name != "cluster" or self.dtype != "category":
            return repr(plain)
        named = plain.cat.rename_categories({n: f"{n} ({name})" for n, name in self._names.items()})
        # The last line tells what the values are: numbers.
        return "".join(
            [repr(named).rpartition("\nCategories")[0], *repr(plain).rpartition("\nCategories")[1:]]
        )


def showing_names(part: Named, labels: pd.Series) -> pd.Series:
    if not part.names:
        return labels
    named = NamedLabels(labels)
    named._names = part.names
    return named
