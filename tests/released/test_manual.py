"""The examples in the first release's manual still run, and give what it said.

`manual/` holds each page's code blocks word for word, and is never edited. A test supplies the names and
files that its page takes for granted. If one fails, mend the package.
"""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pyreadstat
import pytest
import scipy.cluster.hierarchy
import scipy.spatial.distance
from released import calls
from released.outcomes import HERE, close_to
from sklearn.cluster import AgglomerativeClustering

import clusterwidgets as cw

MANUAL = HERE / "manual"
CALLS_GAVE = json.loads((MANUAL / "calls.json").read_text(encoding="utf-8"))


def blocks(page, language):
    text = (MANUAL / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.MULTILINE | re.DOTALL)


def run(page, *, before=None, leave_out=(), **names):
    """Run a page's Python blocks in order, and display every value as a notebook would.

    `before` maps a block's position to the names to set first. Returns the names at the end, and the last
    value of each statement under its text; that of an assignment is what it assigned.
    """
    names, values, left_out = {"cw": cw, **names}, {}, []
    for position, block in enumerate(blocks(page, "python")):
        names |= (before or {}).get(position, {})
        for statement in ast.parse(block).body:
            text = ast.get_source_segment(block, statement)
            where = f"<{page}: {text}>"
            if text in leave_out:
                left_out.append(text)
            elif isinstance(statement, ast.Expr):
                values[text] = eval(compile(ast.Expression(statement.value), where, "eval"), names)
                repr(values[text])
            else:
                exec(compile(ast.Module([statement], []), where, "exec"), names)
                if isinstance(statement, ast.Assign):
                    values[text] = eval(ast.unparse(statement.targets[0]), names)
    assert left_out == list(leave_out)
    return names | values


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def arrests():
    return cw.datasets.usarrests()


@pytest.fixture
def new_rows(arrests):
    return arrests[::5].rename(lambda name: f"New {name}")


@pytest.fixture
def people():
    """Three groups of twenty, far apart on every number."""
    rng, group = np.random.default_rng(0), np.repeat([0, 1, 2], 20)
    return pd.DataFrame(
        {
            "age": rng.normal(25 + 20 * group, 2).round(1),
            "income": rng.normal(20_000 + 15_000 * group, 1500).round(2),
            "region": group + 1,
            "smoker": group == 1,
            "rating": rng.integers(1, 6, 60),
            "grade": rng.integers(1, 4, 60),
        }
    )


@pytest.fixture
def survey_file(people):
    table = people[["age", "income", "region"]].copy()
    table.loc[7, "income"] = 99
    pyreadstat.write_sav(
        table,
        "survey.sav",
        variable_value_labels={"region": {1: "North", 2: "South", 3: "Coast"}},
        variable_measure={"age": "scale", "income": "scale", "region": "nominal"},
    )


def sizes(labels):
    return sorted(labels.value_counts().loc[lambda counts: counts > 0], reverse=True)


def same(first, second):
    return first.tolist() == second.tolist()


def test_front_page():
    page = run("front-page")
    assert same(page["df"]["cluster"], page["ex"].labels)
    assert page["df"]["cluster"].notna().all()
    assert len(page["ex.partition.describe()"]) == page["ex"].k
    assert "Alabama" in Path("clusters.html").read_text(encoding="utf-8")


def test_checking_data(arrests):
    ex = cw.explore(arrests)
    ex.selection = [1, 2]
    page = run("checking-data", df=arrests, ex=ex)
    assert round(page["checked.kmo"], 2) == 0.79
    assert page["cw.pca(cities).retained()"].tolist() == [2, 1, 2, 1]
    assert pd.isna(page['cw.explore(cities, exclude="GUARANDA")'].labels["GUARANDA"])
    assert page['cw.hierarchical(df, exclude=["Alaska", "Nevada"])'].n == 48
    assert page['cw.hierarchical(df, exclude=df["Rape"] > 40)'].n == 47
    assert ex.labels.notna().all()
    assert page["found.varimax(2).correlations"].shape == (4, 2)


def test_umap_as_the_page_on_checking_data_calls_it(arrests, monkeypatch):
    monkeypatch.syspath_prepend(HERE.parent / "stand_ins")
    monkeypatch.delitem(sys.modules, "umap", raising=False)
    try:
        found = cw.umap(arrests, neighbors=15, min_dist=0.1, seed=0)
    finally:
        sys.modules.pop("umap", None)
    assert found.shape == (50, 2)
    assert found.index.equals(arrests.index)


def test_choosing_k():
    page = run("choosing-k")
    assert page["vote.k"] == page["vote.partition"].k == 3
    assert page["vote.votes"][3] == 7
    assert page["vote.values"].shape == (8, 30)


def test_coming_from_r():
    assert sizes(run("coming-from-r")["tree.cut(k=4).labels"]) == [19, 12, 12, 7]


def test_coming_from_spss():
    cars = cw.datasets.mtcars().rename_axis("model").reset_index()
    cars = cars.assign(price=cars.wt * 8, horsepow=cars.hp)[["model", "price", "horsepow", "mpg"]]
    pyreadstat.write_sav(cars, "car_sales.sav")
    page = run("coming-from-spss")
    # Ward's last coefficient is the total sum of squares: n - 1 for each z-score.
    assert page["tree.schedule()"]["coefficient"].iloc[-1] == pytest.approx(31 * 3)
    assert same(page["cars"]["cluster"], page["tree.memberships(2, 5)"]["cluster_3"])


@pytest.mark.parametrize("call", CALLS_GAVE)
def test_a_call_in_the_tables_for_r_and_spss_gives_what_it_gave(call):
    assert calls.outcome(call) == close_to(CALLS_GAVE[call])


def test_dashboards():
    needs_jscatter = 'unlink = ex.link_selection(jscatter.Scatter(data=df, x="Murder", y="Assault"))'
    page = run("dashboards", leave_out=[needs_jscatter])
    assert page["k"].value == 4
    page["k"].value = 6
    assert page["ex"].labels.nunique() == 6


def shell(line):
    """Run a line that starts with `clusterwidgets`, and may end by sending its output to a file."""
    command, _, target = line.partition(" > ")
    paths = [str(Path(cw.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    done = subprocess.run(
        [sys.executable, "-m", *shlex.split(command)],
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
    )
    assert done.returncode == 0, done.stderr.decode()
    if target:
        Path(target).write_bytes(done.stdout)


@pytest.mark.usefixtures("survey_file")
def test_the_command_line(arrests):
    with pd.ExcelWriter("sales.xlsx") as book:
        arrests[:20].to_excel(book, sheet_name="2023")
        arrests.to_excel(book, sheet_name="2024")
    rng = np.random.default_rng(0)
    shapes = np.repeat([[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [1, 6, 1, 1, 6, 1]], [12, 10, 8], axis=0)
    genes = pd.DataFrame(rng.normal(shapes, 0.3)).add_prefix("sample_").add_prefix("gene_", axis=0)
    genes.to_csv("genes.csv")

    (block,) = blocks("dashboards", "sh")
    for line in block.splitlines():
        shell(line)
    assert sizes(pd.read_excel("labelled.xlsx", engine="openpyxl")["cluster"]) == [19, 12, 12, 7]
    assert sizes(pyreadstat.read_sav("labelled.sav")[0]["cluster"]) == [20, 20, 20]
    assert sizes(pd.read_csv("labelled.csv")["cluster"]) == [12, 10, 8]


def test_the_command_on_the_front_page(arrests):
    arrests.to_csv("FILE")
    shell("clusterwidgets run FILE --k 4 --out labelled.csv")
    assert sizes(pd.read_csv("labelled.csv")["cluster"]) == [19, 12, 12, 7]


def test_describing_clusters():
    page = run("describing-clusters")
    assert page["part.describe()[4]"] == "high Murder and Assault, low UrbanPop"
    assert page["part.profile().means"].shape == (4, 4)
    assert page["table"].counts.sum().tolist() == [50, 50, 50]
    assert page["check"].validates
    assert not page["rule"].validates
    assert same(page["rule.predict(cw.datasets.mtcars().head())"], page["part"].labels.head())


def test_explorer(arrests):
    arrests.to_excel("provinces.xlsx")
    page = run("explorer", ipywidgets=ipywidgets, slider=ipywidgets.IntSlider(min=1, max=50))
    ex = page["ex"]
    assert sizes(page["df"]["cluster"]) == [19, 12, 12, 7]
    assert page["ex.partition.centers"].shape == (4, 4)
    assert ex.selection == np.flatnonzero(arrests["Murder"] > 14).tolist()
    # Undo took back the clustering of a part, and left the change of method.
    assert ex.labels.notna().all()
    assert np.allclose(ex.tree.linkage, cw.hierarchical(arrests, method="average").linkage)
    page["slider"].value = 7
    assert ex.k == 7


def test_exporting(arrests):
    assert sizes(run("exporting", df=arrests)["labels"]) == [19, 12, 12, 7]


def test_the_calls_in_the_table_of_exports(arrests):
    ex = cw.explore(arrests, k=4)
    ex.save_table("clusters.xlsx")
    ex.save_html("clusters.html")
    ex.report("report.html")
    ex.save("analysis.cw")
    ex.save_newick("tree.nwk")
    assert list(ex.table()) == [*arrests, "cluster", "cluster_silhouette", "cluster_distance"]
    assert same(pd.read_excel("clusters.xlsx", engine="openpyxl")["cluster"], ex.labels)
    assert same(cw.load("analysis.cw").labels, ex.labels)
    for name in ("clusters.html", "report.html", "tree.nwk"):
        assert "Alabama" in Path(name).read_text(encoding="utf-8")
    names = {"sales": arrests}
    exec(ex.code("sales"), names)
    assert same(names["labels"], ex.labels)


def test_hierarchies(arrests):
    corners = cw.hierarchical(np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]).repeat(3, axis=0))
    matrix = scipy.cluster.hierarchy.linkage(arrests, "average")
    page = run(
        "hierarchies",
        before={1: {"tree": corners}},
        df=arrests,
        matrix=matrix,
        scipy=scipy,
        AgglomerativeClustering=AgglomerativeClustering,
    )
    assert round(page["tree.coefficient"], 2) == 0.85
    assert list(page["tree.memberships(2, 6)"]) == [f"cluster_{k}" for k in range(2, 7)]
    assert len(page["tree.schedule()"]) == 49
    assert any(note.startswith("Ties affect the cut at k=2") for note in page["tree.cut(k=2).notes"])
    assert page["tree.tied_cuts(10)"][1]
    assert len(page["tree.tie_sensitivity(2)"]) == 10
    assert np.allclose(page["tree"].linkage, matrix)
    assert page["tree"].cut(k=2).labels.index.tolist() == arrests.index.tolist()


def test_kmeans():
    page = run("kmeans")
    labels, _, wss = page["part.labels, part.centers, part.wss"]
    assert wss == pytest.approx(56.40317)
    assert same(page["cw.explore(part)"].labels, labels)
    assert page["cw.hierarchical(df).cut(k=4).refine()"].k == 4
    assert page["part"].held_out["Alaska"]
    assert same(page['cw.kmeans(df, start="centres.csv", classify_only=True)'].labels, page["part"].labels)
    assert same(page["curve[4]"].labels, labels)


def test_measures(arrests, people):
    page = run("measures", df=arrests, before={1: {"df": people}})
    assert page['cw.distances(df, metric="gower")'].shape == (50, 50)
    assert np.allclose(page['cw.proximities(df, metric="pearson", of="columns")'], arrests.corr())
    z_scores = (arrests - arrests.mean()) / arrests.std()
    nearest = scipy.spatial.distance.pdist(z_scores, "minkowski", p=3).min()
    assert page['cw.hierarchical(df, metric="minkowski", p=3)'].linkage[0, 2] == pytest.approx(nearest)
    assert page[blocks("measures", "python")[1].strip()].n == 60


def test_mixed_data(people):
    page = run("mixed-data", df=people)
    assert page["ex"].labels.notna().all()
    assert page['part = cw.kmedoids(df, k=4, metric="gower")'].k == 4
    assert sizes(page["part"].labels) == [20, 20, 20]
    explorer = page[blocks("mixed-data", "python")[1].strip()]
    explorer.k = 3
    assert sizes(explorer.labels) == [20, 20, 20]


def test_other_methods(arrests, new_rows):
    page = run("other-methods", df=arrests, new_rows=new_rows)
    medoids, distances, cost = page["part.medoids, part.distances, part.cost"]
    assert len(medoids) == 4
    assert distances.sum() == pytest.approx(cost)
    _, probabilities, _ = page["part.bic_table, part.probabilities, part.uncertainty"]
    assert np.allclose(page["part.predict_probabilities(new_rows)"], probabilities[::5])
    assert page["part.parameters"]["radius"] == 0.8
    assert page["part.k_distances"].shape[0] == 50
    assert page["part = cw.block_clustering(df, k=3, column_k=2)"].block_means.shape == (3, 2)
    assert page["part"].loadings.shape == (50, 3)


def test_preparing_data(people):
    df = people[["age", "income"]].assign(population=np.linspace(900.5, 5000, 60))
    df.loc[3, "age"] = np.nan
    part = run("preparing-data", df=df)[blocks("preparing-data", "python")[0].strip()].cut(k=3)
    assert part.labels.notna().all()
    assert list(part.centers) == ["age", "income"]


@pytest.mark.usefixtures("survey_file")
def test_reading_files(arrests):
    with pd.ExcelWriter("provinces.xlsx") as book:
        arrests[:20].to_excel(book, sheet_name="2022")
        arrests.to_excel(book, sheet_name="2023")
    page = run("reading-files", upload=b"Arrests in 1973\n\n" + arrests.to_csv().encode())
    assert np.array_equal(page['df = cw.read_table("provinces.xlsx", sheet="2023")'], arrests)
    survey = page['df = cw.read_table("survey.sav", na_values={"income": 99})']
    assert np.flatnonzero(survey["income"].isna()).tolist() == [7]
    assert np.array_equal(page["df"], arrests)
    assert page['df.attrs["notes"]']


def test_saving(arrests, new_rows):
    saved = cw.hierarchical(arrests).cut(k=4)
    page = run("saving", df=arrests, new_rows=new_rows, part=saved)
    assert same(page["part.predict(new_rows)"], saved.predict(new_rows))
    assert same(page['cw.load("clusters.cw", df)'].labels, saved.labels)


def test_trusting_clusters():
    page = run("trusting-clusters")
    assert page["found.wavering"].index[:3].tolist() == ["Montana", "Nebraska", "Minnesota"]
    assert {"size", "jaccard", "dissolved", "recovered", "verdict"} <= set(page["found.clusters"])
    assert {"cophenetic_correlation", "coefficient", "inversions"} <= set(page["ranking.table"])
    assert page["both.cut(4, 3).table"].shape == (4, 3)
    assert page["found"].table.to_numpy().sum() == 150
    assert len(page["found.moved"]) == 150 - page["found.matches"]["shared"].sum()


def test_twostep(people):
    df = people[["age", "income", "smoker"]]
    df.to_parquet("rows.parquet")
    page = run("twostep", df=df, new_rows=df[::5])
    part = page["part = cw.twostep(df)"]
    assert sizes(part.labels) == [20, 20, 20]
    assert page["part.refit(k=5)"].k == 5
    assert same(page["part.predict(new_rows)"], part.labels[::5])
    assert same(page["model.predict(new_rows)"], part.labels[::5])
    assert cw.load("model.xml").k == 4
    assert sizes(pd.read_parquet("labelled")["cluster"]) == [20, 20, 20]
