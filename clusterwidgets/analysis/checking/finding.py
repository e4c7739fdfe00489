"""One thing that a check has to say."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from clusterwidgets.data.refusals import Remedy

Level = Literal["warning", "note", "fine"]
LEVELS = ("warning", "note", "fine")


@dataclass(frozen=True)
class Finding:
    """A statement about the table, with the rows and variables that could be left out in answer.

    Attributes:
        remedies: Other answers, as changes of keywords.
    """

    topic: str
    level: Level
    text: str
    # Positions in the table, the most striking first.
    rows: list[int] = field(default_factory=list)
    variables: list[Hashable] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)
