"""One seeded table as each kind of file would hold it, and readers of exports that are not ours."""

import csv
import datetime as dt
import io
import tempfile
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
from pandas import DataFrame

ROWS = 14
VARIABLES = ["x", "y"]
SPSS_ZERO = dt.datetime(1582, 10, 14)


@dataclass
class Source:
    """A file, and by format, the columns that its export must begin with."""

    content: bytes
    expected: dict[str, dict[str, list]]
    sep: str = ","
    codes: dict[str, int] = field(default_factory=dict)


def _drawn(seed):
    rng = np.random.default_rng(seed)

    def some(*cells):
        """Each at least once."""
        places = rng.permutation(np.arange(ROWS) % len(cells))
        return [cells[place] for place in places]

    common = {
        "x": (rng.integers(100, 999, ROWS) / 100).tolist(),
        "y": rng.normal(size=ROWS).tolist(),
        "who": [f"Ávila {i}" for i in rng.permutation(ROWS)],
        "test": some("-ve", "+ve", "=1+1", 'a "b";c,d', "--"),
    }
    days = [
        dt.datetime(2020, 1, 13) + dt.timedelta(int(day)) for day in [0, *rng.integers(400, size=ROWS - 1)]
    ]
    return rng, some, common, days


def _shuffled(rng, expected):
    """The column that names the rows may stand anywhere."""
    order = rng.permutation(len(expected["csv"]))
    return {key: dict([*columns.items()][i] for i in order) for key, columns in expected.items()}


def _guarded(cells):
    return [f"'{cell}" if cell in ("-ve", "+ve", "=1+1") else cell for cell in cells]


def _texts(cells):
    return ["" if cell is None else str(cell) for cell in cells]


def _typed(common, **columns):
    """From each column's cells in a CSV, an Excel and an SPSS file."""
    columns |= {name: (_guarded(_texts(cells)), cells, cells) for name, cells in common.items()}
    columns["x"] = ([f"{x:g}" for x in common["x"]], common["x"], common["x"])
    return {
        key: {name: each[i] for name, each in columns.items()} for i, key in enumerate(("csv", "xlsx", "sav"))
    }


def _dates(days):
    return [f"{day:%Y-%m-%d}" for day in days], days, [(day - SPSS_ZERO).total_seconds() for day in days]


def text_file(seed, sep=",", mark="."):
    rng, some, common, days = _drawn(seed)
    padded, versions = some("00501", "10001", "02134"), some("1.10", "1.1", "2.0")
    versions = [each.replace(".", mark) for each in versions]
    phones, kids = (
        some("+10000000001", "+10000000002"),
        some(("2", 2, 2), ("", None, None), ("NA", "NA", None)),
    )
    change = some(("+5", 5, 5), ("-3", -3, -3), ("-1e-3", -0.001, -0.001), ("0", 0, 0))
    score, region = some(1, 2, 3, 99), some("north", " south", "n/a", "")
    expected = _typed(
        common,
        zip=[padded] * 3,
        version=[versions] * 3,
        phone=[phones] * 3,
        kids=[*map(list, zip(*kids, strict=True))],
        change=[*map(list, zip(*change, strict=True))],
        score=(_texts(score), score, score),
        region=(region, [cell or None for cell in region], region),
        nothing=([""] * ROWS, [None] * ROWS, [None] * ROWS),
        day=([f"{day.day}/{day.month}/{day.year}" for day in days], *_dates(days)[1:]),
    )
    expected["csv"]["x"] = [f"{x:.3f}0".replace(".", mark) for x in common["x"]]
    expected["csv"]["y"] = [text.replace(".", mark) for text in expected["csv"]["y"]]
    expected = _shuffled(rng, expected)
    columns = expected["csv"] | {"test": common["test"]}
    csv.writer(file := io.StringIO(), delimiter=sep).writerows(
        [columns, *zip(*columns.values(), strict=True)]
    )
    return Source(file.getvalue().encode(), expected, sep, {"score": 99})


def excel_file(seed):
    rng, some, common, days = _drawn(seed)
    common["y"] = [round(y, 9) for y in common["y"]]
    padded, flags = some(501, 10001), some(True, False)
    kids = some(("2", 2, 2), ("", None, None), ("n/a", "n/a", None), ("#N/A", "#N/A", None), ("99", 99, 99))
    expected = _typed(
        common,
        zip=([f"{each:05}" for each in padded], padded, padded),
        code=[some("007", "010")] * 3,
        kids=[*map(list, zip(*kids, strict=True))],
        member=([str(flag).upper() for flag in flags], flags, flags),
        day=_dates(days),
    )
    expected = _shuffled(rng, expected)
    sheet = (book := openpyxl.Workbook()).active
    for column, (name, cells) in enumerate(expected["xlsx"].items(), start=2):
        for row, value in enumerate([name, *cells], start=3):
            cell = sheet.cell(row, column, value)
            cell.data_type = "s" if value == "=1+1" else cell.data_type
            cell.number_format = {"zip": "00000", "day": "dd/mm/yy"}.get(name, "General")
    book.save(file := io.BytesIO())
    return Source(file.getvalue(), expected, codes={"kids": 99})


def _written(write, columns, **declared):
    with tempfile.TemporaryDirectory() as folder:
        write(DataFrame(columns), str(path := Path(folder) / "file"), **declared)
        return path.read_bytes()


def spss_file(seed):
    rng, some, common, days = _drawn(seed)
    labels = {
        "q": {1: "Tea", 2: "Coffee", 5: "Milk", 8: "Unsure", 9: "Refused"},
        "sex": {"f": "Woman", "m": "Man"},
    }
    q, sex, income, ids = some(1, 2, 8, 9, None), some("f", "m", "?"), some(900000001, -1, -2), some(7, 12)
    worded = [[labels[name].get(code, code) for code in codes] for name, codes in (("q", q), ("sex", sex))]
    expected = _typed(
        common,
        q=(_texts(worded[0]), worded[0], q),
        sex=(worded[1], worded[1], sex),
        income=(_texts(income), income, income),
        id=([f"{each:04}" for each in ids], ids, ids),
        day=_dates(days),
        spent=(["30:15:00"] * ROWS, [dt.timedelta(hours=30.25)] * ROWS, [108_900] * ROWS),
    )
    expected = _shuffled(rng, expected)
    stored = expected["sav"] | {"who": [name.ljust(30) for name in common["who"]]}
    content = _written(
        pyreadstat.write_sav,
        stored,
        file_label="Drinks",
        note=["Wave 2"],
        column_labels={"q": "Favourite drink"},
        variable_value_labels=labels,
        missing_ranges={"q": [8, 9], "sex": ["?"], "income": [{"lo": -9, "hi": -1}]},
        variable_format={"q": "F1.0", "income": "DOLLAR15.2", "id": "N4", "day": "EDATE10", "spent": "TIME8"},
        variable_measure={"q": "nominal", "x": "scale", "y": "scale", "income": "scale", "id": "scale"},
        variable_display_width={"q": 17},
    )
    return Source(content, expected)


def stata_file(seed):
    rng, some, common, days = _drawn(seed)
    kids, q = some((2.0, "2", 2, 2), ("a", ".a", ".a", None), (None, "", None, None)), some(1, 5)
    stored, *kids = map(list, zip(*kids, strict=True))
    worded = [{1: "Tea", 5: "Milk"}[code] for code in q]
    expected = _shuffled(rng, _typed(common, kids=kids, q=(worded, worded, q), day=_dates(days)))
    content = _written(
        pyreadstat.write_dta,
        expected["sav"] | {"kids": stored, "day": [day.date() for day in days]},
        variable_value_labels={"q": {1: "Tea", 5: "Milk"}},
        missing_user_values={"kids": ["a"]},
    )
    return Source(content, expected)


def parquet_file(seed):
    rng, some, common, days = _drawn(seed)
    kids, ids, prices = some(2, None, 99), some(2**60 + 1, None), some("1.10", "20.00")
    amounts = [*map(float, prices)]
    expected = _typed(
        common,
        kids=(_texts(kids), kids, kids),
        key=(_texts(ids), [each and str(each) for each in ids], _texts(ids)),
        price=(prices, amounts, amounts),
        day=_dates(days),
    )
    expected = _shuffled(rng, expected)
    stored = {"key": ids, "price": [*map(Decimal, prices)], "day": [day.date() for day in days]}
    pq.write_table(pa.table(expected["xlsx"] | stored), file := io.BytesIO())
    return Source(file.getvalue(), expected, codes={"kids": 99})


def columns_in(content, format, sep=","):
    if format == "sav":
        table, _ = pyreadstat.read_sav(
            io.BytesIO(content), user_missing=True, disable_datetime_conversion=True
        )
        return {name: [None if cell != cell else cell for cell in cells] for name, cells in table.items()}
    return {cells[0]: [*cells[1:]] for cells in zip(*rows_in(content, format, sep), strict=True)}


def rows_in(content, format="csv", sep=","):
    if format == "csv":
        return [*csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=sep)]
    return [*map(list, openpyxl.load_workbook(io.BytesIO(content)).active.values)]
