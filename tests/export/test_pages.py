"""What the offline page and the report hold, and what they must not."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

import clusterwidgets as cw
from clusterwidgets.export.report import evidence


@pytest.fixture
def df():
    return cw.datasets.usarrests()


def text_of(path):
    body = path.read_text("utf-8").split("<main>")[1].split("</main>")[0]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", body)).split())


@pytest.mark.parametrize("method", ["ward", "kmeans", "twostep"])
def test_a_page_holds_only_what_it_shows(df, tmp_path, method):
    variables = list(df.columns)
    df = df.assign(
        coast=["east", "west"] * 25,
        secret_salary=np.arange(50) * 1.5 + 1,
        secret_email=[f"secret{i}@example.org" for i in range(50)],
    ).rename(index={"Ohio": "secret incomplete", "Utah": "secret excluded"})
    df.loc["secret incomplete", "Assault":"Rape"] = np.nan
    ex = cw.explore(df, k=3, method=method, columns=variables, exclude=["secret excluded"])
    page = ex.save_html(tmp_path / "a.html").read_text("utf-8")
    assert '"coast"' in page
    assert "secret" not in page
    page = ex.save_html(tmp_path / "a.html", annotations=["secret_salary"]).read_text("utf-8")
    assert "secret_salary" in page
    assert "coast" not in page


def test_bad_arguments_are_named(df, tmp_path):
    ex = cw.explore(df.assign(coast=["east", "west"] * 25))
    with pytest.raises(ValueError, match="Did you mean 'coast'"):
        ex.save_html(tmp_path / "a.html", annotations=["cost"])
    with pytest.raises(ValueError, match=r"must end in \.html"):
        ex.report(tmp_path / "a.pdf")
    assert not list(tmp_path.iterdir())


def test_the_report_states_what_the_functions_find(df, tmp_path):
    ex = cw.explore(df, k=4)
    text = text_of(ex.report(tmp_path / "a.html"))
    jaccard = ex.partition.stability().jaccard
    assert "We clustered 50 cases on 4 variables (Murder, Assault, UrbanPop and Rape)" in text
    assert "4 clusters of 19, 12, 12 and 7 cases" in text
    assert f"silhouette width was {ex.partition.silhouette:.2f}." in text
    assert f"from {jaccard.min():.2f} to {jaccard.max():.2f}" in text
    assert cw.best_k(ex.tree).describe_vote() in text
    assert cw.check(df).findings["text"][0] in text
    assert "Not computed" not in text


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda df: cw.explore(cw.distances(df), metric="precomputed"), "so they have no variables"),
        (lambda df: cw.explore(df, method="dbscan"), "finds the number of clusters itself"),
        (lambda df: cw.explore(df, method="dbscan", radius=0.01), "Every row is noise"),
        (lambda df: cw.explore(df.iloc[:2, :1], k=1), "There is only one cluster"),
        (lambda df: cw.explore(df, k=45), "Profiles show 1 to 40"),
    ],
)
def test_a_part_that_cannot_be_computed_says_why(df, tmp_path, make, reason):
    ex = make(df)
    assert reason in text_of(ex.report(tmp_path / "a.html"))
    ex.save_html(tmp_path / "b.html")


def test_mixed_data_and_columns(df, tmp_path):
    mixed = df.assign(coast=pd.Categorical(["east", "west"] * 25))
    assert "coast east 50%" in text_of(cw.explore(mixed, metric="gower").report(tmp_path / "a.html"))
    assert "4 variables over 50 cases" in text_of(cw.explore(df, of="columns").report(tmp_path / "a.html"))


def test_sampling_and_running_out_of_time_are_marked(df, tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "SAMPLE_ROWS", 30)
    ex = cw.explore(df, k=2)
    assert "resamples of a random sample of 30 cases" in text_of(ex.report(tmp_path / "a.html"))
    monkeypatch.setattr(evidence, "MOST_SECONDS", -1)
    text = text_of(ex.report(tmp_path / "a.html"))
    assert "Stability Not computed. It was stopped" in text
    assert "Jaccard" not in text


def test_the_summary_owns_up_to_clusters_that_dissolve(df, tmp_path):
    noise = cw.explore(np.random.default_rng(0).normal(size=(120, 12)), k=6)
    count = (noise.partition.stability().jaccard <= 0.5).sum()
    assert count > 1
    assert f"{count} of the clusters dissolve when" in text_of(noise.report(tmp_path / "a.html"))
    text = text_of(cw.explore(df, k=2, transform={"Rape": "log"}).report(tmp_path / "b.html"))
    assert "of the clusters dissolve" not in text
    assert "We first transformed the values: log x (Rape). We used hierarchical clustering with Ward" in text
    assert "linkage, Euclidean distance and z-scores." in text
