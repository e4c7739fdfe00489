import pandas as pd
import pytest

from clusterwidgets.data.sequences import sequence_of


@pytest.mark.parametrize(
    ("names", "places", "first"),
    [
        ([1990, 1995, 2000, 2010], [1990, 1995, 2000, 2010], "1990"),
        (["X2003", "X2002", "X2001", "X2000"], [2003, 2002, 2001, 2000], "2003"),
        ([f"{year} [YR{year}]" for year in range(1990, 1994)], [1990, 1991, 1992, 1993], "1990"),
        (["gdp_1952", "gdp_1957", "gdp_1962", "gdp_1967"], [1952, 1957, 1962, 1967], "1952"),
        (["Nov", "Dec", "Jan", "Feb"], [0, 1, 2, 3], "Nov"),
        (["temp_enero", "temp_febrero", "temp_marzo", "temp_mayo"], [0, 1, 2, 4], "enero"),
        (["Mon", "Tue", "Wed", "Thu", "Fri"], [0, 1, 2, 3, 4], "Mon"),
        (["08:00", "08:30", "09:00", "09:30"], [0, 1, 2, 3], "08:00"),
        (["h0", "h1", "h2", "h6"], [0, 1, 2, 6], "h0"),
        (["Q3 2020", "Q4 2020", "Q1 2021", "Q2 2021"], [0, 1, 2, 3], "Q3 2020"),
        (["30/12/2020", "31/12/2020", "01/01/2021", "02/01/2021"], [0, 1, 2, 3], "30/12/2020"),
        (["1/30/20", "1/31/20", "2/1/20", "2/2/20"], [0, 1, 2, 3], "1/30/20"),
        (pd.date_range("2020-12-30", periods=4).tolist(), [0, 1, 2, 3], "2020-12-30"),
        (pd.period_range("2020-11", periods=4, freq="M").tolist(), [0, 1, 2, 3], "2020-11"),
    ],
)
def test_sequences(names, places, first):
    found, labels = sequence_of(names)
    assert (found.tolist(), labels[0]) == (places, first)


@pytest.mark.parametrize(
    "names",
    [
        ["Q1", "Q2", "Q3", "Q4", "Q5"],
        ["V1", "V2", "V3", "V4"],
        [0, 1, 2, 3, 4],
        ["Jan", "Feb", "Mar"],
        ["Jan", "Feb", "Mar", "height"],
        ["gdp_2000", "gdp_2010", "pop_2000", "pop_2010"],
        [2001, 2003, 2002, 2004],
        ["Murder", "Assault", "UrbanPop", "Rape"],
    ],
)
def test_other_names(names):
    assert sequence_of(names) is None
