"""Values as JSON beside a list of arrays. Only the types named here, and the given dataclasses, pass."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionDtype

from clusterwidgets.analysis.saving.conformity import require_conforming
from clusterwidgets.analysis.saving.scalars import SCALARS, read_scalar, write_scalar

# Booleans, numbers, durations and dates.
ARRAY_KINDS = "biufcmM"


def is_record(kind: Any) -> bool:
    """Whether it is one of the package's dataclasses, to be saved field by field."""
    is_ours = isinstance(kind, type) and is_dataclass(kind) and kind.__module__.startswith("clusterwidgets.")
    return is_ours and all(kind is not scalar for scalar, *_ in SCALARS.values())


class Writer:
    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []

    def write(self, value: Any) -> Any:
        if is_record(type(value)):
            values = {each.name: self.write(getattr(value, each.name)) for each in fields(value)}
            return {"object": [type(value).__name__, values]}
        if isinstance(value, list | range):
            return [*map(self.write, value)]
        if isinstance(value, tuple):
            return {"sequence": [*map(self.write, value)]}
        if isinstance(value, Mapping):
            return {"dict": [[write_scalar(key), self.write(entry)] for key, entry in value.items()]}
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, pd.Index):
            return self._index(value)
        if isinstance(value, pd.Series):
            return {"series": [self._column(value), self._index(value.index), write_scalar(value.name)]}
        if isinstance(value, pd.DataFrame):
            return self._frame(value)
        return write_scalar(value)

    def _array(self, array: np.ndarray) -> Any:
        if array.dtype.kind not in ARRAY_KINDS:
            return {"cells": [self.write(array.ravel().tolist()), array.shape]}
        self.arrays.append(stored := np.asarray(array, array.dtype.newbyteorder("<"), order="C"))
        return {"array": [len(self.arrays) - 1, stored.dtype.str, array.shape]}

    def _column(self, column: pd.Series | pd.Index) -> Any:
        dtype = column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            codes = pd.Categorical(column).codes
            return {"categorical": [self._array(codes), self._index(dtype.categories), bool(dtype.ordered)]}
        if isinstance(dtype, pd.SparseDtype) or not isinstance(dtype, ExtensionDtype):
            return self._array(column.to_numpy())
        codes, distinct = pd.factorize(column)
        return {"coded": [self._array(codes), self.write(distinct.tolist()), str(dtype)]}

    def _index(self, index: pd.Index) -> Any:
        names = [*map(write_scalar, index.names)]
        if isinstance(index, pd.RangeIndex):
            return {"range": [index.start, index.stop, index.step, names]}
        return {"index": [[self._column(index.get_level_values(i)) for i in range(index.nlevels)], names]}

    def _frame(self, frame: pd.DataFrame) -> Any:
        dtypes = set(frame.dtypes)
        if len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind in ARRAY_KINDS:
            cells = self._array(frame.to_numpy())
        else:
            cells = [self._column(column) for _, column in frame.items()]
        return {"frame": [cells, self._index(frame.index), self._index(frame.columns)]}


class Reader:
    """Each tag is read by the method `_<tag>`. An array is handed out once, so nothing can multiply."""

    def __init__(self, classes: Mapping[str, type], arrays: dict[str, bytes], longest: int) -> None:
        self.classes, self.arrays, self.longest = classes, arrays, longest
        tags = "object sequence dict array cells categorical coded range index series frame"
        self.readers = {tag: getattr(self, f"_{tag}") for tag in tags.split()}

    def read(self, plain: Any) -> Any:
        if isinstance(plain, list):
            return [*map(self.read, plain)]
        if isinstance(plain, dict) and (tag := next(iter(plain), None)) in self.readers:
            return self.readers[tag](*plain[tag])
        return read_scalar(plain)

    def _object(self, name: str, values: dict[str, Any]) -> Any:
        if name not in self.classes:
            raise ValueError(f"it holds an unknown kind of object, {name!r}")
        values = {field: self.read(value) for field, value in values.items()}
        require_conforming(self.classes[name], values)
        return self.classes[name](**values)

    def _sequence(self, *entries: Any) -> tuple:
        return tuple(map(self.read, entries))

    def _dict(self, *pairs: list) -> dict:
        return {read_scalar(key): self.read(value) for key, value in pairs}

    def _array(self, number: int, dtype: str, shape: list[int]) -> np.ndarray:
        if (kind := np.dtype(str(dtype))).kind not in ARRAY_KINDS or max(shape, default=0) > self.longest:
            raise ValueError("an array has an impossible type or shape")
        content = self.arrays.pop(str(number))
        if kind.kind == "b" and content.translate(None, b"\0\1"):
            raise ValueError("a flag is neither true nor false")
        return np.frombuffer(content, kind).reshape(shape).astype(kind.newbyteorder("="))

    def _cells(self, cells: list, shape: list[int]) -> np.ndarray:
        return np.fromiter(map(self.read, cells), object).reshape(shape)

    def _categorical(self, codes: Any, categories: Any, ordered: bool) -> pd.Categorical:
        return pd.Categorical.from_codes(self.read(codes), self.read(categories), ordered)

    def _coded(self, codes: Any, distinct: list, dtype: str) -> Any:
        try:
            kind = pd.api.types.pandas_dtype(str(dtype))
        except (TypeError, NotImplementedError):
            kind = np.dtype(object)
        # Another release of pandas may not know the type, or know its name as one of NumPy's.
        cells = pd.Series(self.read(distinct), dtype=kind if isinstance(kind, ExtensionDtype) else object)
        return cells.array.take(self.read(codes), allow_fill=True)

    def _range(self, start: int, stop: int, step: int, names: list) -> pd.Index:
        if len(range(start, stop, step)) > self.longest:
            raise ValueError("an index is longer than the file")
        return pd.RangeIndex(start, stop, step, name=read_scalar(names[0]))

    def _index(self, levels: list, names: list) -> pd.Index:
        indexes = [pd.Index(self._column(level), tupleize_cols=False) for level in levels]
        index = indexes[0] if len(indexes) == 1 else pd.MultiIndex.from_arrays(indexes)
        return index.set_names([*map(read_scalar, names)])

    def _column(self, plain: Any) -> pd.Series:
        cells = self.read(plain)
        return pd.Series(cells, dtype=object if cells.dtype == object else None, copy=False)

    def _series(self, cells: Any, index: Any, name: Any) -> pd.Series:
        return self._column(cells).set_axis(self.read(index)).rename(read_scalar(name))

    def _frame(self, cells: Any, index: Any, columns: Any) -> pd.DataFrame:
        if isinstance(cells, list):
            frame = pd.DataFrame(dict(enumerate(map(self._column, cells))))
        else:
            frame = pd.DataFrame(self.read(cells), copy=False)
        frame.index, frame.columns = self.read(index), self.read(columns)
        return frame
