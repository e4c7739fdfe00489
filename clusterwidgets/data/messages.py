"""Pieces of the sentences that tell users what happened to their table."""

import copyreg
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, Protocol, TypeVar

from clusterwidgets.data.refusals import Refusal


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def aliases(self) -> tuple[str, ...]: ...


Entry = TypeVar("Entry", bound=Named)


def quoted(name: Hashable) -> str:
    return repr(str(name)) if isinstance(name, str) else str(name)


def title(name: Hashable) -> str:
    return f"Column {name}" if isinstance(name, int) and name < 1000 else str(name)


def listed(items: Iterable[str], most: int = 6) -> str:
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def figure(value: float) -> str:
    """Four significant digits, or all those of a large whole part."""
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e15 else f"{value:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(wanted: Hashable, known: Iterable[Hashable]) -> str:
    by_lower_case = {str(name).lower(): name for name in known}
    close = get_close_matches(str(wanted).lower(), by_lower_case, n=1)
    return f" Did you mean {quoted(by_lower_case[close[0]])}?" if close else ""


def require_different_titles(titles: Sequence[str], names: Iterable[str]) -> None:
    """No given name may be another cluster's title, whether that is a name or comes from its number."""
    for name in names:
        if titles.count(name) > 1:
            raise ValueError(f"Two clusters would both be called {name!r}. Give each its own name.")


def choose(entries: Sequence[Entry], wanted: object, argument: str) -> Entry:
    """The table entry with this name or alias, in any case."""
    for entry in entries:
        if isinstance(wanted, str) and wanted.lower() in map(str.lower, (entry.name, *entry.aliases)):
            return entry
    names = [entry.name for entry in entries]
    cause = f"is not known.{did_you_mean(str(wanted), names)} Choose from {', '.join(map(quoted, names))}."
    raise Refusal(cause, about=argument, given=wanted)


_tables: dict[type, Sequence[Any]] = {}


def pickle_by_name(entries: Sequence[Named]) -> None:
    """A table's entries hold functions that pickle cannot name, and are told apart by identity."""
    _tables[kind := type(entries[0])] = entries
    copyreg.pickle(kind, lambda entry: (_unpickled, (kind, entry.name)))


def _unpickled(kind: type, name: str) -> Any:
    return choose(_tables[kind], name, kind.__name__)
