"""The texts that an embedding was made from."""

from collections.abc import Hashable

import pandas as pd

FEWEST_WORDS = 3
LOOKED_AT = 200


def text_among(frame: pd.DataFrame, names: list[Hashable]) -> Hashable | None:
    """The column with the most words a cell, if its cells are phrases that mostly differ."""

    def words(name: Hashable) -> float:
        cells = frame[name].iloc[:: max(len(frame) // LOOKED_AT, 1)].dropna().tolist()
        texts = [cell for cell in cells if isinstance(cell, str)]
        return (
            sum(len(text.split()) for text in texts) / len(cells) if len(set(texts)) > len(cells) / 2 else 0
        )

    counts = {name: words(name) for name in names}
    longest = max(counts, key=counts.__getitem__, default=None)
    return longest if counts.get(longest, 0) >= FEWEST_WORDS else None
