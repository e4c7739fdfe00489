"""The public names explain themselves: signatures, docstrings, tab completion, and pickling."""

import ast
import doctest
import inspect
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from changing import fit
from widgets.wire import PYTHON

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.keywords import TABLE
from clusterwidgets.analysis.methods.registry import KEYWORDS, WITHOUT_TREES
from clusterwidgets.app.cli import run_parser
from clusterwidgets.data.reading.options import READING

HERE = Path(__file__).parent
ARRESTS, IRIS = cw.datasets.usarrests(), cw.datasets.iris()
FUNCTIONS = {name: each for name in cw.__all__ if inspect.isfunction(each := getattr(cw, name))}
METHODS = {
    f"{kind.__name__}.{name}": each
    for kind in (cw.Tree, cw.Partition, cw.ClusterExplorer)
    for name, each in inspect.getmembers_static(kind, inspect.isfunction)
    if name[0] != "_"
    and each.__module__.startswith("clusterwidgets")
    and getattr(kind, "_is_documented", bool)(name)
}
CLUSTERING = [
    "hierarchical",
    "kmeans",
    "kmedoids",
    "twostep",
    "mixture",
    "density",
    "block_clustering",
    "q_factors",
    "explore",
]


@pytest.mark.parametrize("name", CLUSTERING)
def test_a_signature_shows_every_keyword_with_a_default_that_changes_nothing(name):
    function = FUNCTIONS[name]
    _, *parameters = inspect.signature(function).parameters.values()
    defaults = {each.name: each.default for each in parameters}
    assert defaults.keys() >= (KEYWORDS if name == "explore" else TABLE).keys()
    assert repr(function(IRIS[::3], **defaults)) == repr(function(IRIS[::3]))
    with pytest.raises(TypeError, match="Did you mean 'standardize'"):
        function(IRIS, standardise="z")


@pytest.mark.parametrize("name", [*FUNCTIONS, *METHODS])
def test_a_docstring_has_parameters_returns_and_an_example_that_runs(name, tmp_path, monkeypatch):
    function = (FUNCTIONS | METHODS)[name]
    text, signature = inspect.getdoc(function), inspect.signature(function)
    listed = " ".join(re.findall(r"^    ([\w*, ]+):", text.partition("Parameters:")[2], re.M))
    assert set(signature.parameters) - {"self"} <= set(re.findall(r"\w+", listed))
    assert ("Returns:" in text) == (signature.return_annotation is not None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(HERE / "stand_ins")
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    # A method that takes and gives nothing, such as undo, has nothing to show.
    assert example.examples or (len(signature.parameters) == 1 and signature.return_annotation is None)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0


def test_every_keyword_has_its_help_and_its_flag():
    flags = run_parser().format_help()
    for name, keyword in (KEYWORDS | READING).items():
        assert len(keyword.help) > 10, name
        assert re.search(rf"--{name.replace('_', '-')}\b", flags)


@pytest.mark.parametrize("method", ["ward", *(family.name for family in WITHOUT_TREES)])
def test_tab_completion_offers_what_the_reference_describes(method):
    reference, result = (
        (HERE.parent / "docs" / "reference" / "api.md").read_text(encoding="utf-8"),
        fit(ARRESTS, method=method),
    )
    for each in (result, result.cut(3)) if method == "ward" else (result,):
        kinds = "|".join(kind.__name__ for kind in type(each).__mro__)
        sections = "".join(re.findall(rf"^### (?:{kinds})\n.*?(?=^##)", reference, re.M | re.S))
        described = set(re.findall(r"\w+", " ".join(re.findall(r"^- \**`([\w, ]+)", sections, re.M))))
        assert {name for name in dir(each) if name[0] != "_"} <= described


def test_the_version_and_the_variables():
    assert re.fullmatch(r"\d+\.\d+\.\d+", cw.__version__)
    tree = cw.hierarchical(IRIS, ignore="Sepal.Width")
    assert tree.variables == tree.cut(3).variables == ["Sepal.Length", "Petal.Length", "Petal.Width"]
    assert cw.hierarchical(cw.distances(ARRESTS), metric="precomputed").variables == []


@pytest.mark.parametrize("method", ["ward", "kmeans", "twostep", "kmedoids"])
def test_to_ignore_a_column_is_to_drop_it_but_keep_it_as_an_annotation(method):
    cars = cw.datasets.mtcars()
    answers = (cars.median() < cars).replace({True: "yes", False: "no"}).assign(Response=cars["mpg"])
    for table, column in ((cars, "mpg"), (answers, "Response")) if method != "kmeans" else ((cars, "mpg"),):
        ex, without = (
            cw.explore(each, method=method, k=3, **more)
            for each, more in ((table, {"ignore": [column]}), (table.drop(columns=column), {}))
        )
        assert ex.labels.equals(without.labels)
        assert column in ex.partition.profile("annotations").means
    with pytest.raises(ValueError, match=r"ignore names 'mpgg', which is not a column\. Did you mean 'mpg'"):
        cw.hierarchical(cars, ignore=["mpgg"])


def test_an_included_category_brings_no_other():
    table = IRIS.assign(plot=list("abc") * 50)
    expected = cw.hierarchical(table, columns=list(IRIS.columns))
    assert np.array_equal(cw.hierarchical(table, include=["Species"]).linkage, expected.linkage)


GAPPY = IRIS.mask(np.eye(150, 5, dtype=bool))[::3]
RESULTS = {
    **{
        family.name: lambda family=family: fit(GAPPY, method=family.name, transform=0.3)
        for family in WITHOUT_TREES
    },
    "tree": lambda: cw.hierarchical(GAPPY, metric="gower", method="diana"),
    "cut": lambda: cw.hierarchical(ARRESTS, metric="pearson", absolute=True, rescale=True).cut(4, min_size=3),
    "imported": lambda: cw.from_linkage(cw.hierarchical(ARRESTS).linkage),
    "model": lambda: cw.twostep(IRIS).model,
    "vote": lambda: cw.best_k(ARRESTS, k_max=4),
    "elbow": lambda: cw.elbow(ARRESTS, 3),
    "check": lambda: cw.check(ARRESTS, transform="log"),
    "pca": lambda: cw.pca(ARRESTS, factors=2),
    "ranking": lambda: cw.compare(IRIS, sample=40),
    "trees": lambda: cw.compare(cw.hierarchical(ARRESTS), cw.hierarchical(ARRESTS, method="single")),
    "partitions": lambda: cw.compare(cw.kmeans(IRIS, 3), IRIS["Species"]),
    "stability": lambda: cw.kmeans(ARRESTS, 3).stability(trials=3),
    "profile": lambda: cw.kmeans(IRIS, 3).profile(),
    "crosstab": lambda: cw.kmeans(IRIS, 3).crosstab("Species"),
    "discriminant": lambda: cw.kmeans(IRIS, 3).discriminant(),
    "description": lambda: cw.kmeans(IRIS, 3).describe(),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_pickles_before_and_after_it_has_been_used(name):
    result = RESULTS[name]()
    fresh, printed = pickle.loads(pickle.dumps(result)), repr(result)
    if isinstance(result, cw.Partition):
        new = result.space.table[:9]
        assert fresh.predict(new).equals(result.predict(new))
        assert fresh.silhouettes.equals(result.silhouettes)
        assert fresh.refit().labels.equals(result.refit().labels)
        assert fresh.options == result.options
    if name == "vote":
        assert fresh.values.equals(result.values)
    assert repr(fresh) == repr(pickle.loads(pickle.dumps(result))) == printed


def test_results_and_errors_cross_between_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(cw.kmeans, IRIS, 3).result().labels.equals(cw.kmeans(IRIS, 3).labels)
        with pytest.raises(ValueError, match=r"^p does not apply to Euclidean distance. Leave p out.$"):
            pool.submit(cw.hierarchical, IRIS, p=3).result()


def test_no_cause_or_button_holds_python():
    texts = [
        part.value
        for file in Path(cw.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", "")
        in ("Refusal", "Conflict", "Ambiguous", "Unfit", "Remedy", "Finding", "require_memory")
        for argument in call.args
        for part in (argument.values if isinstance(argument, ast.JoinedStr) else [argument])
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    assert len(texts) > 100
    assert [text for text in texts if PYTHON.search(text)] == []


def test_new_rows_are_offered_no_keyword_as_a_remedy():
    part = cw.kmeans(ARRESTS, 3, transform="log")
    for new in (ARRESTS.assign(Rape=0), ARRESTS.assign(Rape=pd.Series("many", ARRESTS.index))):
        with pytest.warns(UserWarning, match="Rape") as caught:
            part.predict(new)
        assert "Pass" not in str(caught[0].message)
