import numpy as np
import pytest
from scipy.spatial.distance import cdist

import clusterwidgets as cw
from clusterwidgets.engine.linkage import ordering


def every_order(linkage):
    orders = [[[leaf]] for leaf in range(len(linkage) + 1)]
    for a, b in linkage[:, :2].astype(int):
        orders.append([joined for x in orders[a] for y in orders[b] for joined in (x + y, y + x)])
    return np.array(orders[-1])


@pytest.mark.parametrize("method", ["complete", "single", "diana"])
@pytest.mark.parametrize("n", [2, 3, 7, 12])
@pytest.mark.parametrize("seed", range(4))
def test_the_optimal_order_is_the_best_of_all(method, n, seed):
    x = np.random.default_rng(seed).normal(size=(n, 3))
    plain = cw.hierarchical(x, method=method, standardize=None)
    tree = cw.hierarchical(x, method=method, standardize=None, leaf_order="optimal")
    d, orders, order = cdist(x, x), every_order(plain.linkage), tree.leaf_order
    assert order.tolist() in orders.tolist()
    assert d[order[:-1], order[1:]].sum() == pytest.approx(d[orders[:, :-1], orders[:, 1:]].sum(axis=1).min())
    assert tree.memberships(1).equals(plain.memberships(1))
    assert tree.schedule().equals(plain.schedule())


def test_the_compiled_product_gives_the_same_order(monkeypatch):
    x = np.random.default_rng(0).normal(size=(300, 4))
    expected = cw.hierarchical(x, leaf_order="optimal").leaf_order
    monkeypatch.setattr(ordering, "SMALL", 0)
    assert cw.hierarchical(x, leaf_order="optimal").leaf_order.tolist() == expected.tolist()


def test_a_deep_chain_on_a_line_comes_out_sorted():
    x = np.random.default_rng(0).permutation(1100) ** 2.0
    steps = np.diff(x[cw.hierarchical(x, method="single", leaf_order="optimal").leaf_order])
    assert (steps > 0).all() or (steps < 0).all()


def test_too_many_rows_are_refused_with_the_limit():
    with pytest.raises(ValueError, match="up to 5,000 rows"):
        cw.hierarchical(np.arange(5001.0) ** 2, leaf_order="optimal")
