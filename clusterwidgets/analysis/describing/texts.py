"""Clusters of embedded texts: the words that set each apart, and its most typical texts."""

from typing import Any

import numpy as np

from clusterwidgets.analysis.inputs.space import Space
from clusterwidgets.data.words import word_set
from clusterwidgets.engine.arrays import Ints
from clusterwidgets.engine.validity.squares import cluster_means

MOST_TEXTS = 50_000
# A word that fewer texts hold describes them, not their cluster, and could give them away.
FEWEST_TEXTS = 3
LEAST_Z = 1.5
PRIOR_TEXTS = 10
# A list of function words applies if it makes up this share of all words.
LANGUAGE_SHARE = 0.1
FUNCTION_WORDS = [
    word_set(words)
    for words in (
        "the be is are was were been am of and to in it its that this these those for on with as at by from "
        "or an but not no if so than then there they them their he she his her we our us you your me my do "
        "does did done have has had can could will would should may what which who when where why how all "
        "any some just very also about into out up ve ll re don didn doesn isn",
        "el la los las lo un una unos unas de del al en que por para con sin es son era fue ser está están "
        "esta este estos estas eso esto se su sus le les me mi mis te tu nos no ni si sí como cómo qué más "
        "muy pero ya ha han he hay todo cuando donde también porque",
        "le la les un une des de du au aux et ou en que qui ne pas est sont été être ce cet cette ces il "
        "elle ils je tu nous vous on se sa son ses mon ma mes pour par sur dans avec plus très mais qu ai "
        "ont",
        "der die das den dem des ein eine einen einem einer und oder aber nicht ist sind war wird werden "
        "hat haben ich du er sie es wir ihr zu zum zur im in an am auf aus bei mit von vom für als auch "
        "sich so wie dass sehr",
        "os as um uma de do da dos das em no na nos nas que por para com sem não são foi ser está se seu "
        "sua ao mais muito mas como eu ele ela",
        "il lo la gli le un uno una di del della dei in nel nella che per con non sono era si al alla da "
        "dal più molto ma come ho ha",
    )
]


def _word_counts(space: Space) -> tuple[Ints, Any, np.ndarray]:
    """Some or all of the clustered rows, which words each holds, and the words."""
    from sklearn.feature_extraction.text import CountVectorizer

    assert space.texts is not None
    rows = np.sort(np.random.default_rng(0).permutation(space.n)[:MOST_TEXTS])
    counter = CountVectorizer(token_pattern=r"(?u)\b[^\W\d_]{2,}\b")
    # The extra text keeps the vocabulary from being empty.
    counts = counter.fit_transform([*space.texts.iloc[rows], "the"])[:-1]
    words, totals = counter.get_feature_names_out(), np.ravel(counts.sum(axis=0))
    kept = np.ones(len(words), bool)
    for listed in FUNCTION_WORDS:
        is_listed = np.fromiter(map(listed.__contains__, words), bool)
        kept &= ~is_listed | (totals[is_listed].sum() < LANGUAGE_SHARE * totals.sum())
    holds = (counts > 0).astype(float)
    kept &= np.ravel(holds.sum(axis=0)) >= FEWEST_TEXTS
    return rows, holds[:, kept], words[kept]


def distinctive_words(space: Space, labels: Ints, k: int, most: int) -> list[list[str]]:
    """By the z-score of a word's log odds ratio, in a cluster's texts against all the others."""
    rows, holds, words = space.remembered("word counts", lambda: _word_counts(space))
    labels, overall = labels[rows], np.ravel(holds.sum(axis=0))
    rate, found = (overall + 0.5) / (len(rows) + 1), []
    for number in range(1, k + 1):
        size, inside = np.count_nonzero(labels == number), np.ravel(holds[labels == number].sum(axis=0))
        outside = overall - inside
        cells = np.array([inside, size - inside, outside, len(rows) - size - outside])
        cells += PRIOR_TEXTS * np.array([rate, 1 - rate] * 2) + 0.5
        z = np.log(cells[0] * cells[3] / (cells[1] * cells[2])) / np.sqrt((1 / cells).sum(axis=0))
        z[inside < FEWEST_TEXTS] = 0
        best = np.argsort(-z, kind="stable")[:most]
        found.append(words[best[z[best] > LEAST_Z]].tolist())
    return found


def typical_texts(space: Space, labels: Ints, k: int, most: int) -> list[list[str]]:
    """Different ones, nearest to their cluster's mean first."""
    assert space.texts is not None
    points = np.nan_to_num(space.values) if space.coordinates is None else space.coordinates
    found = []
    for number, centre in enumerate(cluster_means(points, labels, k), 1):
        rows = np.flatnonzero(labels == number)
        nearest = rows[np.argsort(np.square(points[rows] - centre).sum(axis=1), kind="stable")[: 50 * most]]
        found.append(
            [*filter(None, dict.fromkeys(" ".join(text.split()) for text in space.texts.iloc[nearest]))][
                :most
            ]
        )
    return found
