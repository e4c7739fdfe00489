"""Which visits end, over longer times than a browser test can wait."""

from clusterwidgets.app.visits import Visit, abandoned

HOUR = 3600


def test_a_page_that_went_without_a_word_is_waited_for_however_many_there_are():
    assert abandoned([Visit(is_used=True, seen_at=-8 * HOUR) for _ in range(30)], now=0) == []


def test_a_whole_class_may_reload_at_once():
    assert abandoned([Visit(is_used=True, is_closed=True, seen_at=-20) for _ in range(30)], now=0) == []


def test_the_last_three_closed_pages_are_kept_for_an_hour_and_unused_ones_not_at_all():
    closed = [Visit(is_used=True, is_closed=True, seen_at=-60 * minutes) for minutes in (50, 40, 30, 20)]
    unused = Visit(seen_at=-90)
    assert abandoned([unused, *closed], now=0) == [closed[0], unused]
    assert abandoned(closed, now=HOUR - 25 * 60) == closed[:3]
