"""Slow, plain versions of the linkages: the judges of the fast ones."""

import numpy as np

SQUARING = ("ward", "centroid", "median")


class Agglomeration:
    """A full matrix, brought up to date by the Lance-Williams formula after each merge."""

    def __init__(self, square, method, squared=False):
        self.method = method
        self.costs = np.array(square, float) ** (2 if method in SQUARING and not squared else 1)
        np.fill_diagonal(self.costs, np.inf)
        self.sizes = np.ones(len(square))

    def height(self, a, b):
        return np.sqrt(self.costs[a, b]) if self.method in SQUARING else self.costs[a, b]

    def closest_pair(self):
        return np.unravel_index(self.costs.argmin(), self.costs.shape)

    def merge(self, a, b):
        """The union takes a's place."""
        to_a, to_b, between = self.costs[a], self.costs[b], self.costs[a, b]
        size_a, size_b, sizes = self.sizes[a], self.sizes[b], self.sizes
        both = size_a + size_b
        union = {
            "single": np.minimum(to_a, to_b),
            "complete": np.maximum(to_a, to_b),
            "average": (size_a * to_a + size_b * to_b) / both,
            "weighted": (to_a + to_b) / 2,
            "centroid": (size_a * to_a + size_b * to_b) / both - size_a * size_b * between / both**2,
            "median": (to_a + to_b) / 2 - between / 4,
            "ward": ((size_a + sizes) * to_a + (size_b + sizes) * to_b - sizes * between) / (both + sizes),
        }[self.method.removesuffix(".D")]
        self.costs[a] = self.costs[:, a] = union
        self.costs[b] = self.costs[:, b] = self.costs[a, a] = np.inf
        self.sizes[a] = both


def linkage(square, method, squared=False):
    """Merge the closest pair, n-1 times."""
    state, n = Agglomeration(square, method, squared), len(square)
    nodes, rows = list(range(n)), []
    for step in range(n - 1):
        a, b = state.closest_pair()
        rows.append([*sorted((nodes[a], nodes[b])), state.height(a, b), state.sizes[a] + state.sizes[b]])
        state.merge(a, b)
        nodes[a] = n + step
    return np.array(rows)


def assert_merges_closest_pairs(tree, square, method, squared=False, tolerance=1e-11, rounding=0):
    """Replay a linkage matrix. However it broke ties, each merge must be a closest pair at its height.

    `rounding` is how far the distances themselves may be off.
    """
    state, n = Agglomeration(square, method, squared), len(square)
    assert tree.shape == (n - 1, 4)
    places = {node: node for node in range(n)}
    for step, (left, right, height, size) in enumerate(tree):
        a, b = places.pop(int(left)), places.pop(int(right))
        true, least = state.height(a, b), state.height(*state.closest_pair())
        assert abs(height - true) <= tolerance * true + rounding, f"merge {step} is at {height}, not {true}"
        assert true <= least * (1 + tolerance) + rounding, (
            f"merge {step} is at {true}, but a pair was at {least}"
        )
        state.merge(a, b)
        assert size == state.sizes[a]
        places[n + step] = a
