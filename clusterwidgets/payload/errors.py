"""Errors for people who write no Python."""

from collections.abc import Iterable
from typing import Any

from clusterwidgets.analysis.methods.registry import KEYWORDS
from clusterwidgets.data.reading.options import READING
from clusterwidgets.data.refusals import Refusal, Remedy

_DESCRIBED = KEYWORDS | READING


def sentence(error: BaseException) -> str:
    """For an error that is no `Refusal`."""
    if isinstance(error, MemoryError) and not isinstance(error, ValueError):
        return "There is not enough memory for this. Use fewer rows, or k-means."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename!r}." if error.filename else f"{error.strerror}."
    text = " ".join(str(error).split())
    if isinstance(error, ValueError | OSError | ImportError):
        return text
    return f"Something unexpected went wrong ({type(error).__name__}: {text})."


def for_page(error: BaseException) -> str:
    """The cause, with controls named in place of keywords. The remedies are `buttons`."""
    if not isinstance(error, Refusal):
        return sentence(error)
    open_ended = [name for remedy in error.remedies for name, value in remedy.change.items() if value is ...]
    controls = [_named(name) for name in open_ended if name in READING]
    return error.stated(_named) + (f" Try setting {' or '.join(controls)}." if controls else "")


def buttons(error: BaseException | None) -> dict[str, Remedy]:
    remedies: Iterable[Remedy] = error.remedies if isinstance(error, Refusal) else ()
    return {remedy.label: remedy for remedy in remedies if remedy.suits_a_button}


def _named(keyword: str, value: Any = ...) -> str:
    if keyword not in _DESCRIBED:
        return keyword[:1].upper() + keyword[1:]
    described = _DESCRIBED[keyword]
    shown = next((each.label for each in described.takes.options if each.name == value), value)
    return f"“{described.label}{'' if value is ... else f': {shown}'}”"
