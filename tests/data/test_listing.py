import calendar

import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.data.listing import listing_order


@pytest.mark.parametrize(
    "labels",
    [
        calendar.month_name[1:],
        [*map(str.upper, calendar.month_abbr[1:]), "unknown"],
        calendar.day_name[:],
        ["Mo", "Di", "Mi", "Do", "Fr"],
        ["enero", "febrero", "abril", "agosto"],
        ["janv.", "févr.", "juin", "juil.", "août"],
        ["Nov 2023", "Dec 2023", "Jan 2024", "Feb 2024"],
        ["spring", "summer", "fall", "winter"],
        ["Week 1", "Week 2", "Week 10"],
        ["0.25 mg", "0.5 mg", "2 mg", "10 mg"],
        ["April", "Bob", "June", "Kim", "May", "Zoe"],
    ],
)
def test_labels_are_listed_as_a_reader_expects(labels):
    alphabetical = sorted(labels)
    assert [alphabetical[place] for place in listing_order(alphabetical)] == labels


def test_an_order_that_someone_gave_stays():
    assert listing_order(["Sun", "Mon", "Tue"]) == [0, 1, 2]


def test_profiles_and_cross_tables_list_months_in_order_with_their_own_counts():
    table = cw.datasets.usarrests().assign(month=(calendar.month_abbr[1:] * 5)[:50])
    part = cw.kmeans(table, k=3)
    counts = pd.crosstab(part.labels, table["month"])[calendar.month_abbr[1:]]
    assert part.crosstab("month").counts.to_dict("split")["data"] == counts.to_numpy().tolist()
    shares = part.profile(on="month").shares["month"]
    assert list(shares) == list(counts)
    assert shares.to_numpy() == pytest.approx(counts.div(counts.sum(axis=1), axis=0).to_numpy())
