"""A column of vectors as the variables, and the texts beside it."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score
from widgets.wire import ask

import clusterwidgets as cw

TOPICS = [
    ["parcel", "courier", "late"],
    ["refund", "charged", "invoice"],
    ["batería", "pantalla", "cargador"],
]


@pytest.fixture
def reviews():
    rng = np.random.default_rng(0)
    topic = np.arange(90) % 3
    vectors = rng.normal(size=(3, 16))[topic] + rng.normal(0, 0.3, (90, 16)) * np.linspace(0.1, 2, 16)
    # "the" is commoner in the first topic, and must not describe it.
    texts = [
        f"{'the ' * int(each == 0)}{' and '.join(rng.choice(TOPICS[each], 2, False))} is my order {row}z<b>"
        for row, each in enumerate(topic)
    ]
    return pd.DataFrame({"review": texts, "stars": rng.integers(1, 6, 90), "embedding": list(vectors)})


@pytest.mark.parametrize(
    "form", [np.asarray, list, lambda vector: str(vector.tolist()), lambda vector: str(vector)]
)
def test_vectors_are_clustered_unscaled_as_scipy_does(reviews, form):
    table = reviews.assign(embedding=[*map(form, reviews["embedding"])])
    tree = cw.hierarchical(table)
    expected = linkage(np.stack(reviews["embedding"]), "ward")
    assert tree.linkage[:, 2] == pytest.approx(expected[:, 2])
    assert adjusted_rand_score(tree.cut(3).labels, fcluster(expected, 3, "maxclust")) == 1


def test_keywords_name_the_column_of_vectors(reviews):
    table = reviews.assign(
        other=[vector[:2] for vector in reviews["embedding"]], price=np.arange(90) % 7 * 1.5
    )
    assert cw.hierarchical(table, columns=["other"]).variables == ["other[0]", "other[1]"]
    assert cw.hierarchical(table, ignore=["embedding"]).variables == ["stars", "price"]
    assert cw.hierarchical(table, include=["stars"]).variables[0] == "stars"
    ex = cw.explore(table, columns=["embedding"], k=3)
    assert 'columns=["embedding"]' in ex.code()
    ex.configure(method="kmeans")
    assert len(ex.partition.variables) == 16


def test_a_bad_vector_or_no_text_is_named_and_the_rest_works(reviews):
    reviews.at[4, "embedding"], reviews.at[5, "embedding"], reviews.at[6, "review"] = np.ones(7), None, None
    part = cw.hierarchical(reviews).cut(3)
    assert np.flatnonzero(part.labels.isna()).tolist() == [4, 5]
    assert "2 incomplete rows left out for a missing vector, or one of another length: 4, 5." in part.notes
    assert "1 row with no text, clustered all the same: 6." in part.notes
    assert len(part.describe()) == 3


@pytest.mark.parametrize("arrange", [lambda table: table, lambda table: table.set_index("review")])
def test_clusters_are_described_by_their_words_and_typical_texts(reviews, arrange):
    part = cw.hierarchical(arrange(reviews)).cut(3)
    profile, vectors = part.profile(), np.stack(reviews["embedding"])
    for topic, words in enumerate(TOPICS):
        number = part.labels.iloc[topic]
        assert set(profile.words[number]) == set(words)
        rows = np.flatnonzero(part.labels == number)
        nearest = rows[np.linalg.norm(vectors[rows] - vectors[rows].mean(axis=0), axis=1).argmin()]
        assert profile.texts[number][0] == reviews["review"][nearest]
        assert reviews["review"][nearest] in part.describe()[number]
    assert "embedding[" not in repr(profile) + profile._repr_html_()
    assert "<b>" not in profile._repr_html_()


def test_the_table_leaves_as_it_came_and_new_rows_are_placed(reviews, tmp_path):
    reviews.assign(embedding=[str(each.tolist()) for each in reviews["embedding"]]).to_csv(
        tmp_path / "a.csv", index=False
    )
    ex = cw.explore(cw.read_table(tmp_path / "a.csv"), k=3)
    written = pd.read_csv(ex.save_table(tmp_path / "b.csv"))
    pd.testing.assert_frame_equal(written.iloc[:, :3], pd.read_csv(tmp_path / "a.csv"))
    assert written.columns[3] == "cluster"
    loaded = cw.load(ex.save(tmp_path / "a.cw"))
    assert loaded.partition.describe().tolist() == ex.partition.describe().tolist()
    assert loaded.partition.predict(reviews).tolist() == ex.labels.tolist()
    assert [each["name"] for each in ask(ex, "row window", first=0, count=1)["result"]["headings"]] == [
        "review",
        "stars",
    ]


@pytest.mark.parametrize("method", ["kmeans", "twostep", "mixture", "hdbscan"])
def test_every_family_takes_vectors(reviews, method):
    part = cw.explore(reviews, method=method, **({} if method == "hdbscan" else {"k": 3})).partition
    assert adjusted_rand_score(part.predict(reviews), np.arange(90) % 3) == 1
    assert "parcel" in " ".join(part.describe())


@pytest.mark.parametrize("write", ["save_html", "report"])
def test_a_shared_file_has_the_words_but_texts_only_on_request(reviews, write, tmp_path):
    save = getattr(cw.explore(reviews, k=3), write)
    page = save(tmp_path / "a.html").read_text()
    assert "courier" in page
    assert "is my order" not in page
    assert "is my order" in save(tmp_path / "a.html", annotations=["review"]).read_text()


def test_a_saved_analysis_holds_each_vector_once_and_gives_them_all_back(reviews, tmp_path):
    reviews.at[4, "embedding"] = [1.5, 2.5]
    path = cw.explore(reviews, k=3).save(tmp_path / "a.cw")
    assert repr(reviews["embedding"][0][0].item()).encode() not in b"".join(
        map(ZipFile(path).read, ZipFile(path).namelist())
    )
    for loaded in (cw.load(path), cw.load(path, reviews)):
        assert [*map(list, loaded.table()["embedding"])] == [*map(list, reviews["embedding"])]
