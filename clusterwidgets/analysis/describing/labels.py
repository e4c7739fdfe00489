"""The labels that a file gives to its columns and their values."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.binning import brief
from clusterwidgets.data.messages import title


class Labels:
    def __init__(self, space: Space) -> None:
        attrs = space.table.attrs
        self.values: Mapping[Hashable, Mapping[Any, str]] = attrs.get("value_labels", {})
        given = {name: " ".join(str(text).split()) for name, text in attrs.get("variable_labels", {}).items()}
        self.given = {name: text for name, text in given.items() if text and name in space.kinds}
        self._space = space

    @cached_property
    def titles(self) -> dict[Hashable, str]:
        """Of the labelled columns. A label that could be taken for another column gets its name too."""
        uses = Counter(self.given.get(name) or title(name) for name in self._space.kinds)
        return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in self.given.items()}

    def title(self, name: Hashable) -> str:
        return self.titles.get(name) or title(name)

    def in_a_sentence(self, name: Hashable) -> str:
        text = self.title(name)
        return f"“{text}”" if name in self.titles and " " in text else text

    def category(self, name: Hashable, level: Any) -> Any:
        return self.values.get(name, {}).get(level, level)

    def scale(self, name: Hashable, levels: list[Any] | None, values: np.ndarray) -> str:
        """What the numbers of an averaged column stand for."""
        steps: Iterable[tuple[Any, Any]]
        if levels and any(isinstance(level, str) for level in levels):
            steps = enumerate(levels, 1)
        else:
            held = (levels or np.unique(values).tolist()) if name in self.values else []
            steps = ((code, self.values[name][code]) for code in held if code in self.values[name])
        return "; ".join(f"{brief(code)}\xa0=\xa0{text}" for code, text in steps)
