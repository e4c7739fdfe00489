"""Seeded tables whose groups, or lack of them, are known."""

import numpy as np
import pandas as pd
from sklearn import datasets

SINGLE_PEAKED = ("uniform", "normal", "correlated", "skewed", "ratings")


def single_peaked(kind, n, width, random):
    if kind == "uniform":
        return random.random((n, width))
    values = random.normal(size=(n, width))
    if kind == "correlated":
        return values @ (random.normal(size=(width, width)) * random.lognormal(0, 0.7, (width, 1)))
    shared = random.normal(size=(n, 1)) * random.choice([0, 0.6, 1.2])
    values = (values + shared) / (values + shared).std()
    if kind == "skewed":
        return (
            np.exp(random.uniform(0.5, 1.1) * values)
            if random.random() < 0.6
            else random.exponential(size=(n, width))
        )
    if kind == "ratings":
        return np.clip(np.rint(random.uniform(2.5, 3.9, width) + values * random.uniform(0.7, 1.2)), 1, 5)
    return random.normal(size=(n, width))


def round_groups(k, width, random, apart=7.0, sizes=(15, 200), uneven=8.0):
    """Each centre lies from `apart` to `uneven` times as many standard deviations from an earlier one."""
    centres = np.zeros((1, width))
    while len(centres) < k:
        direction = random.normal(size=width)
        step = direction / np.linalg.norm(direction) * apart * uneven ** random.random()
        centre = random.choice(centres) + step
        if np.linalg.norm(centres - centre, axis=1).min() >= apart:
            centres = np.vstack([centres, centre])
    counts = np.exp(random.uniform(*np.log(sizes), k)).astype(int)
    labels = random.permutation(np.repeat(np.arange(k), counts))
    return centres[labels] + random.normal(size=(len(labels), width)), labels


def shapes(random):
    """Moons, rings, stretched and unequal groups, at three sizes, with their labels."""
    for n in (300, 1500, 8000):
        seed = int(random.integers(10**6))
        yield datasets.make_moons(n, noise=random.uniform(0.04, 0.09), random_state=seed)
        yield datasets.make_circles(n, noise=random.uniform(0.03, 0.06), factor=0.5, random_state=seed)
        values, labels = round_groups(4, 2, random, 6, (n / 8, n / 3), 1.5)
        yield values @ [[1, 0.9], [0, 0.35]], labels
        yield datasets.make_blobs(
            n, centers=[[0, 0], [9, 0], [4, 8]], cluster_std=[0.5, 2, 1], random_state=seed
        )
        labels, turns = random.integers(3, size=n), np.sqrt(random.uniform(0.1, 1, n)) * 7
        angles = turns + labels * 2 * np.pi / 3
        yield (
            turns[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
            + random.normal(0, 0.15, (n, 2)),
            labels,
        )


def answers(k, n, width, levels, random, agreement=0.7):
    """Questions with so many possible answers. A group gives its own with this chance, else any."""
    labels, own = random.integers(k, size=n), random.integers(levels, size=(k, width))
    is_own = random.random((n, width)) < (agreement if k > 1 else 0)
    codes = np.where(is_own, own[labels], random.integers(levels, size=(n, width)))
    words = np.array(["no", "yes"] if levels == 2 else ["red", "green", "blue", "grey", "pink"])
    return pd.DataFrame(words[codes]).add_prefix("q"), labels
