"""Each feature through the function, the widget, the dashboard and the command line, at four sizes."""

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import clusterwidgets as cw
from benchmarks.browser import Screen, chromium, serve
from benchmarks.shapes import blobs

SIZES = ("50x10", "5000x10", "100000x10", "200x5000")
COMMAND = Path(sys.executable).with_name("clusterwidgets")
PATIENCE_MS = 300_000
IDLE = """() => !document.querySelector(".cw-plot[aria-busy=true], tbody.cw-pending")
  && ![...document.querySelectorAll(".cw-notice:not([hidden])")].some((one) => /^Work/.test(one.innerText))"""


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def functions(path):
    yield "Read the file", timed(lambda: cw.read_table(path))
    df = cw.read_table(path)
    yield "Cluster", timed(lambda: cw.hierarchical(df).cut(4).labels)
    ex = cw.explore(df, k=4)
    ex.wait()
    for name, work in {
        "Checks": lambda: cw.check(df).findings,
        "How many": lambda: cw.best_k(ex.tree).k,
        "Linkages": lambda: cw.compare(df),
        "Trust": ex.partition.stability,
        "Profiles": lambda: repr(ex.partition.profile()) + repr(ex.partition.describe()),
        "CSV": lambda: ex.save_table(path.with_name("labelled.csv")),
        "Excel": lambda: ex.save_table(path.with_name("labelled.xlsx")),
        "Interactive page": lambda: ex.save_html(path.with_name("page.html")),
        "Report": lambda: ex.report(path.with_name("report.html")),
        "Word report": lambda: ex.report(path.with_name("report.docx")),
        "Figure": lambda: ex.save_figure(path.with_name("figure.png")),
        "Clustermap": lambda: ex.save_figure(path.with_name("figure.pdf"), "clustermap"),
        "Analysis": lambda: ex.save(path.with_name("analysis.cw")),
        "Load": lambda: cw.load(path.with_name("analysis.cw")).close(),
        "Score": lambda: repr(ex.score(df)),
        "From labels": lambda: cw.from_labels(df, ex.labels.to_numpy(int)).describe(),
        "Estimator": lambda: cw.Clusterer(n_clusters=4).fit(df),
        "With 5% gaps": lambda: cw.hierarchical(df.mask(np.random.default_rng(0).random(df.shape) < 0.05)),
        "Best method": lambda: cw.hierarchical(df, method="auto"),
        "Genie": lambda: cw.hierarchical(df, method="genie"),
        "HDBSCAN": lambda: cw.density(df),
        "k-means": lambda: cw.kmeans(df, k=4),
        "TwoStep": lambda: cw.twostep(df, k=4),
    }.items():
        yield name, timed(work)
    ex.close()


def controls(page):
    """The features that a visitor reaches by clicking, on a page that shows an explorer."""

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()
        page.wait_for_function(IDLE)

    def download(name):
        with page.expect_download():
            page.get_by_role("button", name=f"Download {name}", exact=True).click()

    def switch(label):
        page.locator(".cw-menus select").first.select_option(label=label)
        page.wait_for_function(
            "(label) => document.querySelector('[data-view=dendrogram] h3').textContent === label",
            arg="Dendrogram" if label == "TwoStep" else label,
        )
        page.wait_for_function(IDLE)

    page.set_default_timeout(PATIENCE_MS)
    page.wait_for_selector("[data-stat=silhouette][data-estimated=false]")
    page.get_by_label("k", exact=True).fill("4")
    page.keyboard.press("Enter")
    for tab in ("Checks", "How many", "Trust", "Linkages", "Rows", "Data heatmap", "Profiles"):
        yield tab, timed(partial(press, tab))
    press("Profiles")
    press("Export")
    for kind in ("CSV", "Excel", "Interactive page", "Report", "Word report", "PNG", "Analysis"):
        yield kind.replace("PNG", "Figure"), timed(partial(download, kind))
    press("Export")
    for method in ("HDBSCAN", "k-means", "TwoStep"):
        yield method, timed(partial(switch, method))


def widget(path, server, browser):
    with server.open(browser) as session:
        session.run(f"df = cw.read_table({str(path)!r})")
        yield "Cluster", timed(lambda: Screen(session).show("ex = cw.explore(df)"))
        yield from controls(session.page)


@contextmanager
def dashboard_page(browser, **options):
    with subprocess.Popen([COMMAND, "--no-browser", "--port=0"], stdout=subprocess.PIPE, text=True) as app:
        try:
            with browser.new_context(**{"viewport": {"width": 1200, "height": 1000}} | options) as context:
                page = context.new_page()
                page.set_default_timeout(PATIENCE_MS)
                page.goto(app.stdout.readline().split()[-1])
                page.wait_for_selector(".cw-drop")
                yield page
        finally:
            app.terminate()


def dashboard(path, browser):
    with dashboard_page(browser) as page:

        def upload():
            page.set_input_files("input[type=file]", path)
            page.wait_for_selector(".cw-preview")

        def explore():
            page.get_by_role("button", name="Explore", exact=True).click()
            page.wait_for_selector(".cw-plot[aria-busy]")
            page.wait_for_function(IDLE)

        yield "Read the file", timed(upload)
        yield "Cluster", timed(explore)
        yield from controls(page)


def command_line(path):
    for name, out, words in (
        ("Cluster", "out.csv", []),
        ("Excel", "out.xlsx", []),
        ("Word report", "out.docx", []),
        ("Figure", "out.png", []),
        ("Analysis", "out.cw", []),
        ("k-means", "out.csv", ["--method=kmeans"]),
        ("TwoStep", "out.csv", ["--method=twostep"]),
    ):
        command = [COMMAND, "run", path, "--k=4", "--quiet", "--out", path.with_name(out), *words]
        yield name, timed(partial(subprocess.run, command, check=True))
    command = [COMMAND, "predict", path.with_name("out.cw"), path, "--out", path.with_name("out.csv")]
    yield "Score", timed(partial(subprocess.run, command, check=True, stderr=subprocess.DEVNULL))


def table_of(size, folder):
    rows, columns = map(int, size.split("x"))
    path, values = Path(folder) / f"{size}.csv", blobs(np.random.default_rng(rows), rows, columns)
    pd.DataFrame(values.round(4)).add_prefix("v").to_csv(path, index=False)
    return path


def main(sizes=SIZES):
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("voila", Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = chromium.launch(playwright)
        for size in sizes:
            path = table_of(size, folder)
            seconds = {
                "Function": dict(functions(path)),
                "Widget": dict(widget(path, server, browser)),
                "Dashboard": dict(dashboard(path, browser)),
                "Command line": dict(command_line(path)),
            }
            print(
                f"{size}, seconds\n{pd.DataFrame(seconds).to_string(float_format='%.2f', na_rep='')}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
