"""The rows that `exclude=` leaves out."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterwidgets.data.frames import in_row_order
from clusterwidgets.data.messages import did_you_mean, quoted
from clusterwidgets.data.refusals import Refusal

FORMS = 'row names, a mask of booleans, or {"positions": [...]}'


def kept_exclusion(argument: str, wanted: Any) -> Any:
    """A private copy of the keyword: a list of names or booleans, positions, or a mask with its index."""
    if isinstance(wanted, pd.Series) and pd.api.types.is_bool_dtype(wanted):
        return wanted.fillna(False).astype(bool)
    if isinstance(wanted, Mapping):
        positions = np.ravel(wanted.get("positions", "none"))
        if len(wanted) != 1 or (positions.size and positions.dtype.kind not in "iu"):
            raise ValueError(f"{argument} takes {FORMS} with whole numbers.")
        return {"positions": positions.tolist()}
    if isinstance(wanted, bool | np.bool_ | pd.DataFrame):
        raise ValueError(f"{argument} takes {FORMS}, not a {type(wanted).__name__}.")
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [wanted]
    return wanted.tolist() if hasattr(wanted, "tolist") else list(wanted)


def kept_rows(wanted: Any, names: pd.Index, index: pd.Index, besides: Any = ()) -> NDArray[np.intp]:
    """The positions of the rows that stay. A name stands for every row that bears it."""
    left_out = excluded_mask(wanted, names, index).copy()
    left_out[list(besides)] = True
    kept = np.flatnonzero(~left_out)
    if len(kept) < 2:
        raise Refusal(f"Leaving those rows out leaves {len(kept)} of {len(index):,}, and clustering needs 2.")
    return kept


def excluded_mask(wanted: Any, names: pd.Index, index: pd.Index) -> NDArray[np.bool_]:
    mask = np.zeros(len(index), bool)
    if isinstance(wanted, pd.Series):
        return in_row_order(wanted, index, "exclude").to_numpy()
    if isinstance(wanted, dict):
        if not all(0 <= position < len(index) for position in wanted["positions"]):
            raise ValueError(f"exclude takes positions from 0 to {len(index) - 1:,}.")
        mask[wanted["positions"]] = True
    elif wanted and all(isinstance(entry, bool | np.bool_) for entry in wanted):
        if len(wanted) != len(index):
            raise ValueError(
                f"exclude has {len(wanted):,} booleans. Give one for each of {len(index):,} rows."
            )
        mask[:] = wanted
    elif wanted:
        # As objects, since an index of text cannot be searched for a tuple.
        for labels in (each.to_flat_index().astype(object) for each in (names, index)):
            found = pd.Index(wanted, tupleize_cols=False).isin(labels)
            mask |= labels.isin(wanted)
            if not (wanted := [name for name, known in zip(wanted, found, strict=True) if not known]):
                return mask
        hint = did_you_mean(wanted[0], names[:5000]) if isinstance(wanted[0], str) else ""
        raise Refusal(f"names {quoted(wanted[0])}, which is not a row.{hint}", about="exclude")
    return mask
