import pandas as pd
import pytest

import clusterwidgets as cw

DAYS = pd.Series(pd.to_datetime(["2013-01-04", "2013-12-25", "1999-07-02"]))


def read(options=(), **columns):
    return cw.read_table(pd.DataFrame(columns).to_csv(index=False).encode(), index_col=False, **dict(options))


@pytest.mark.parametrize(
    "form",
    [
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%m/%d/%y",
        "%Y/%m/%d",
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%d%b%Y",
    ],
)
@pytest.mark.parametrize(
    ("clock", "time"), [("", "0h"), (" %H:%M", "15h04min"), (" %I:%M:%S %p", "15h4min5s")]
)
def test_written_dates(form, clock, time):
    days = DAYS + pd.Timedelta(time)
    assert read(day=days.dt.strftime(form + clock), x=[1, 5, 2])["day"].tolist() == days.tolist()


def test_dates_as_text_are_not_categories_to_cluster_on():
    days = [f"{i % 12 + 1}/{i % 28 + 1}/2013{' 0:00' * (i % 2)}" for i in range(200)]
    table = read(day=days, x=[i % 2 * 50 + i % 7 for i in range(200)])
    assert cw.twostep(table).variables == cw.hierarchical(table, metric="gower").variables == ["x"]


def test_one_column_settles_the_order_for_another():
    table = read(start=["1/4/2013", "2/4/2013"], end=["13/4/2013", "?"], x=[1, 2])
    assert table["start"].tolist() == [pd.Timestamp(2013, 4, 1), pd.Timestamp(2013, 4, 2)]
    assert table["end"].isna().tolist() == [False, True]


def test_a_time_zone():
    assert read(at=["2024-01-31T10:00:00+02:00", "2024-01-31T10:00:00Z"], x=[1, 2])[
        "at"
    ].dt.hour.tolist() == [8, 10]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2.10", "1.3.11"],
        ["13/13/2013", "1/1/2013"],
        ["25/1/2013", "1/25/2013"],
        ["3 for 1000", "2 for 1500"],
    ],
)
def test_other_text_stays_text(cells):
    assert read(text=cells, x=[1, 2])["text"].tolist() == cells


def test_iso_alone():
    table = read({"dates": "iso"}, a=["25/1/2013"] * 2, date=[41278, 41633], c=["2013-01-25"] * 2)
    assert table.iloc[0].tolist() == ["25/1/2013", 41278, pd.Timestamp(2013, 1, 25)]


@pytest.mark.parametrize("name", ["Date", "order_date", "InvoiceDate", "Fecha de alta", "Geburtsdatum"])
def test_counts_of_days_under_the_name_of_a_date(name):
    assert read(**{name: [41278, 41633, 36343]}, x=[1, 5, 2])[name].tolist() == DAYS.tolist()


@pytest.mark.parametrize("name", ["salary", "sales to date", "updates", "steps per day"])
def test_amounts_that_could_be_days_stay_numbers_with_a_note(name):
    table = read(**{name: range(41278, 41284)}, x=range(6))
    assert table[name].tolist() == [*range(41278, 41284)]
    assert "41278 is 2013-01-04" in table.attrs["notes"][0]
