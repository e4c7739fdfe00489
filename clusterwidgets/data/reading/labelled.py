"""What SPSS and Stata files share: variables with labels, formats and codes for no value."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from clusterwidgets.data.originals.original import MISSING_CODES
from clusterwidgets.data.reading.codes import as_numbers, doubt_bare_codes
from clusterwidgets.data.reading.levels import Variable, whole_if_possible, with_roles
from clusterwidgets.data.reading.options import NAME_ENCODING, Options, require_few_enough_cells
from clusterwidgets.data.refusals import Refusal


def parsed(
    read: Callable[..., Any], program: str, content: bytes, options: Options, user_missing: bool = False
) -> tuple[pd.DataFrame, Any]:
    """The stored values, and what the file declares. pyreadstat would turn 30 hours into six o'clock."""
    how = {"encoding": options.encoding, "disable_datetime_conversion": True}
    try:
        _, declared = read(io.BytesIO(content), metadataonly=True, user_missing=True, **how)
        require_few_enough_cells(declared.number_rows or 0, declared.number_columns)
        return read(io.BytesIO(content), user_missing=user_missing, **how)[0], declared
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        cause = f"This {program} file could not be read ({error})."
        if isinstance(error, UnicodeError) or any(
            word in str(error) for word in ("encoding", "character set")
        ):
            raise Refusal(cause, NAME_ENCODING) from error
        raise ValueError(f"{cause} It may be damaged; save it again.") from error


def labelled_table(
    table: pd.DataFrame,
    declared: Any,
    options: Options,
    in_time: Callable[[np.ndarray, str], Any],
    weight: str | None = None,
) -> pd.DataFrame:
    """`in_time` gives a variable's dates or durations, if its format says that it holds those."""
    notes = doubt_bare_codes(table.items(), options)
    columns: dict[str, Any] = {}
    variables, missing = {}, dict[str, list[Any]]()
    for name, (_, values) in zip(declared.column_names, table.items(), strict=True):
        words, is_text = options.missing_words(name), declared.readstat_variable_types[name] == "string"
        codes = ["", *words] if is_text else list(as_numbers(words).values())
        if codes:
            values = values.mask(values.isin(codes))
        cells = values.array if is_text else whole_if_possible(values.to_numpy(float, na_value=np.nan))
        if (
            not is_text
            and (times := in_time(cells, declared.original_variable_types.get(name) or "")) is not None
        ):
            columns[name] = times
            continue
        ranges = declared.missing_ranges.get(name, [])
        labels = {
            code: label
            for code, label in declared.variable_value_labels.get(name, {}).items()
            # Stata's missing codes are letters.
            if isinstance(code, str) == is_text
            and code not in codes
            and not any(span["lo"] <= code <= span["hi"] for span in ranges)
        }
        unlabelled = declared.variable_value_labels.get(name, {}).items() - labels.items()
        spans = [[span["lo"], span["hi"]] for span in ranges] + sorted([text, text] for _, text in unlabelled)
        missing |= {name: spans} if spans else {}
        columns[name] = cells
        variables[name] = Variable(cells, declared.variable_measure.get(name, "unknown"), labels)

    roles = with_roles({name: v for name, v in variables.items() if name != weight}, options.value_labels)
    table = pd.DataFrame({**columns, **roles})
    table.attrs = {
        "notes": notes,
        "variable_labels": {name: label for name, label in declared.column_names_to_labels.items() if label},
        "value_labels": {name: variable.labels for name, variable in variables.items() if variable.labels},
        **({MISSING_CODES: missing} if missing else {}),
        **({} if weight is None else {"weight": weight}),
    }
    return table


def as_spans(counts: np.ndarray, unit: str) -> np.ndarray:
    return counts.astype(float).round().astype(f"timedelta64[{unit}]")
