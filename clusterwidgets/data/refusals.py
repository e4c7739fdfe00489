"""An error as a cause and its remedies, so that Python, the command line and a page can each spell it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

# A remedy's list is shown whole up to this length.
SPELLED_ENTRIES = 8


class Remedy:
    """A change of keywords, under the words for its button. `...` is a value that only the user can give."""

    def __init__(self, label: str, **change: Any) -> None:
        self.label, self.change = label, change

    @property
    def suits_a_button(self) -> bool:
        return bool(self.label) and all(value is not ... for value in self.change.values())


class Refusal(ValueError):
    """`cause` holds no keyword. Where one is its subject, that is `about`, with any value as `given`."""

    def __init__(self, cause: str, *remedies: Remedy, about: str | None = None, given: Any = ...) -> None:
        super().__init__(cause)
        self.cause, self.remedies, self.about, self.given = cause, remedies, about, given

    def stated(self, spell: Callable[[str, Any], str]) -> str:
        """The cause alone. `spell` gets a keyword and a value, or `...` for the keyword by itself."""
        return self.cause if self.about is None else f"{spell(self.about, self.given)} {self.cause}"

    def advice(self, spell: Callable[[str, Any], str]) -> str:
        """The remedies as a sentence, for those who type them."""
        ways, verb = [], "pass "
        for remedy in self.remedies:
            if all(value is None for value in remedy.change.values()):
                ways.append(f"leave {' and '.join(spell(name, ...) for name in remedy.change)} out")
                verb = "pass "
            else:
                settings = (spell(name, _shortened(to)) for name, to in remedy.change.items())
                is_plain = [remedy.label] == [*map(_label_for, remedy.change.values())]
                aside = "" if is_plain else f" ({remedy.label[0].lower()}{remedy.label[1:]})"
                ways.append(f"{verb}{', '.join(settings)}{aside}")
                verb = ""
        text = ", or ".join(ways)
        return text and f" {text[0].upper()}{text[1:]}."

    def __str__(self) -> str:
        subject = self.stated(lambda name, value: name if value is ... else f"{name}={value!r}")
        return subject + self.advice(_as_keyword)


class Conflict(Refusal):
    """Keywords that cannot all hold. Each in `giving_way` would settle it by taking that value, or none.

    A call is refused. Among an explorer's choices, the oldest of them gives way until it can apply again.
    """

    def __init__(
        self, cause: str, *remedies: Remedy, about: str | None = None, given: Any = ..., **giving_way: Any
    ) -> None:
        usual = (Remedy(_label_for(value), **{name: value}) for name, value in giving_way.items())
        super().__init__(cause, *(remedies or usual), about=about, given=given)
        self.giving_way: Mapping[str, Any] = giving_way


def _label_for(value: Any) -> str:
    """To leave out what was just asked for needs no button."""
    return "" if value is None else f"Use {value}"


@contextmanager
def without_remedies() -> Iterator[None]:
    """Where the usual ones would not hold, as for new rows, whose keywords can no longer change."""
    try:
        yield
    except Refusal as refusal:
        refusal.remedies = ()
        raise


def cause_of(error: Exception) -> str:
    """For use within another message, where the remedies would not hold."""
    return (
        error.stated(lambda name, value: name.replace("_", " ").capitalize())
        if isinstance(error, Refusal)
        else str(error)
    )


def lapsing(keyword: str, cause: str, to: Any = None) -> Conflict:
    """A conflict that is about one keyword, which alone can give way."""
    return Conflict(cause, about=keyword, **{keyword: to})


def inapplicable(keyword: str, to: str) -> Conflict:
    return lapsing(keyword, f"does not apply to {to}.")


def leaving_out(column: Hashable) -> Remedy:
    return Remedy("Leave the column out", ignore=[column])


DROP_ROWS = Remedy("Leave incomplete rows out", missing="drop")
ESTIMATE = Remedy("Estimate the empty cells", missing="estimate")
IMPUTE = Remedy("Fill in typical values", missing="impute")


class _Open:
    def __repr__(self) -> str:
        return "..."


_OPEN = _Open()


def _shortened(value: Any) -> Any:
    if isinstance(value, list) and len(value) > SPELLED_ENTRIES:
        return [*value[:3], _OPEN]
    return _OPEN if value is ... else value


def _as_keyword(name: str, value: Any) -> str:
    if value is ...:
        return name
    is_word = isinstance(value, str) and value.replace("_", "").isalpha()
    return f'{name}="{value}"' if is_word else f"{name}={value!r}"
