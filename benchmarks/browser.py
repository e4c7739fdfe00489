"""The explorer in headless Chromium, served by Voila: first picture, change of k, and frame times."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from browser import chromium
from browser.hosts import serve
from browser.screen import Screen

BARE_STAGE = "import ipywidgets\nstage = ipywidgets.VBox()\nstage.add_class('stage')\nstage"
TABLE = """
import numpy as np, pandas as pd
rng = np.random.default_rng(7)
df = pd.DataFrame(3 * rng.normal(size=(8, 10))[rng.integers(8, size={n})] + rng.normal(size=({n}, 10)))
"""
FIRST_PICTURE = {
    "ours": ("import clusterwidgets as cw\nstage.children = [cw.explore(df)]", ".cw-plot[aria-busy]"),
    "peer": (
        """
import io, seaborn
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import silhouette_score
z = (df - df.mean()) / df.std()
tree = linkage(z, "ward")
scores = [silhouette_score(z, fcluster(tree, k, "maxclust")) for k in range(2, 11)]
seaborn.clustermap(z, row_linkage=tree).savefig(png := io.BytesIO())
stage.children = [ipywidgets.Image(value=png.getvalue())]
""",
        ".stage img",
    ),
}
SLIDER_PEER = """
import bqplot
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import pairwise_distances, silhouette_score
z = ((df - df.mean()) / df.std()).to_numpy()
tree, distances, palette = linkage(z, "ward"), pairwise_distances(z), np.array(bqplot.CATEGORY10)
scales = lambda: {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
dots = bqplot.Scatter(x=z[:, 0], y=z[:, 1], scales=scales())
lines = bqplot.Lines(x=np.arange(10), y=z, scales=scales())
slider, readout = ipywidgets.IntSlider(2, 2, 10), ipywidgets.Label("start")
def recolour(change):
    labels = fcluster(tree, slider.value, "maxclust")
    silhouette = silhouette_score(distances, labels, metric="precomputed")
    wss = sum(((z[labels == c] - z[labels == c].mean(axis=0)) ** 2).sum() for c in np.unique(labels))
    dots.colors = lines.colors = palette[labels - 1].tolist()
    readout.value = f"{slider.value} {silhouette} {wss}"
slider.observe(recolour, "value")
figures = [bqplot.Figure(marks=[mark], layout={"height": "300px"}) for mark in (dots, lines)]
show(slider, readout, *figures)
"""
# From a key press to the end of the frame that follows the change of a read-out.
STEP = """async ([control, key, readout]) => {
  const shown = document.querySelector(readout);
  const changed = new Promise((done) => new MutationObserver(done).observe(shown, { childList: true }));
  const start = performance.now();
  const keyCode = key === "ArrowRight" ? 39 : 40;
  const event = new KeyboardEvent("keydown", { key, keyCode, bubbles: true });
  document.querySelector(control).dispatchEvent(event);
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
# One event a frame along a path, and the time between frames. Every plot marks itself as it paints.
GESTURE = """async ([path, wheel]) => {
  const target = document.elementFromPoint(...path[0]);
  const gaps = [];
  const painted = new Set();
  const watch = { attributeFilter: ["aria-busy"], subtree: true };
  new MutationObserver(() => painted.add(gaps.length)).observe(document.querySelector(".stage"), watch);
  let before = await new Promise(requestAnimationFrame);
  for (const [i, [clientX, clientY]] of path.entries()) {
    const at = { clientX, clientY, bubbles: true, cancelable: true };
    const zoom = { ...at, ctrlKey: true, deltaY: i < 0.6 * path.length ? -12 : 12 };
    target.dispatchEvent(wheel ? new WheelEvent("wheel", zoom) : new PointerEvent("pointermove", at));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return [gaps, painted.size];
}"""
# Three rows a frame, from the middle of the table.
SCROLL = """async (frames) => {
  const scroller = document.querySelector(".cw-rows");
  const rows = parseInt(document.querySelector(".cw-subtitle").textContent.replaceAll(",", ""));
  const step = (3 * scroller.scrollHeight) / rows;
  scroller.scrollTop = scroller.scrollHeight / 2;
  await new Promise((done) => setTimeout(done, 1000));
  const gaps = [];
  let [before, waiting] = [await new Promise(requestAnimationFrame), 0];
  while (gaps.length < frames) {
    scroller.scrollTop += step;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    waiting += scroller.querySelector("tbody th:only-child") !== null;
    before = now;
  }
  return [gaps, waiting];
}"""
PLACES = "df = df.assign(lat=rng.uniform(30, 60, len(df)), lon=rng.uniform(-10, 40, len(df)))"
SHAPES = """import shapely
centres = shapely.points(np.arange(len(df)) % 75 * 0.5, 30 + np.arange(len(df)) // 75 * 0.5)
df["geometry"] = shapely.buffer(centres, 0.25, quad_segs=12)"""
TEXTS = 'df = pd.DataFrame({"text": [f"the text of row {i}" for i in df.index], "vector": list(df.values)})'
# The rows, what is done to the table, and the view.
ROW_VIEWS = {
    "Table, 1,000,000 rows": (1_000_000, "df = df.iloc[:, :3]", "RowTable"),
    "Table, 2,000 rows": (2000, "", "RowTable"),
    "Map, 100,000 points": (100_000, PLACES, "GeoMap"),
    "Map, 3,000 shapes": (3000, SHAPES, "GeoMap"),
    "Curves, 100,000 rows": (100_000, "df.columns = range(2000, 2010)", "ParallelCoordinates"),
    "Texts, 20,000 rows": (20_000, TEXTS, "ClusterDescriptions"),
    "Steps, 30 rows": (30, "", "StepByStep"),
}
FRAMES = 150


def within(gaps):
    shares = (f"{(np.array(gaps) < limit + 0.9).mean():.0%} in {limit} ms" for limit in (17, 33))
    return f"{', '.join(shares)}, worst {max(gaps):.0f} ms"


def first_picture(server, browser):
    for n in (50, 2000):
        seconds = {side: [] for side in FIRST_PICTURE}
        for side, (code, picture) in [*FIRST_PICTURE.items()] * 3:
            with server.open(browser, [BARE_STAGE]) as session:
                session.page.wait_for_selector(".stage", state="attached")
                start = time.perf_counter()
                session.kernel.execute(TABLE.format(n=n) + code)
                session.page.wait_for_function(f"document.querySelector('{picture}')", timeout=120_000)
                Screen(session).settle()
                seconds[side].append(time.perf_counter() - start)
        ours, peer = (np.median(times) for times in seconds.values())
        print(f"First picture, {n:,} rows: {ours:.2f} s, peer {peer:.2f} s, {peer / ours:.1f}x")


def change_of_k(server, browser):
    def median_step(page, *arguments):
        times = []
        for _ in range(8):
            page.wait_for_timeout(400)
            times.append(page.evaluate(STEP, arguments))
        return np.median(times)

    for n in (2000, 10_000):
        with server.open(browser) as session:
            Screen(session).show(TABLE.format(n=n) + "ex = cw.explore(df, k=2); ex.wait()")
            ours = median_step(session.page, ".cw-cut", "ArrowDown", "[data-stat=wss] b")
            session.run(SLIDER_PEER)
            session.page.wait_for_function(f"document.querySelectorAll('.bqplot .curve').length >= {n}")
            session.page.wait_for_timeout(2000)
            peer = median_step(session.page, ".noUi-handle", "ArrowRight", ".stage > .widget-label")
        print(f"Change of k, {n:,} rows: {ours:.1f} ms, peer {peer:.0f} ms, {peer / ours:.0f}x")


def gestures(screen):
    """Name, path, and whether the button is held."""
    wave = (1 - np.cos(np.linspace(0, 4.5 * np.pi, FRAMES))) / 2
    turn = np.linspace(0, 2 * np.pi, FRAMES)

    def line(start, end):
        return np.array(start) + wave[:, None] * np.subtract(end, start)

    def across(view):
        ends = (0.9, 0.88) if view == "dendrogram" else (0.6, 0.4)
        return line(screen.at(view, 0.2, ends[0]), screen.at(view, 0.85, ends[1]))

    yield "drag the cut", line(screen.handle_centre(), screen.at("dendrogram", 0.5, -23)), True
    screen.run("ex.k = 8")
    for view in ("dendrogram", "heatmap", "biplot", "parallel"):
        yield f"hover {view}", across(view), False
    yield "brush an axis", line(screen.at("parallel", 40, 0.1), screen.at("parallel", 40, 0.8)), True
    yield "lasso", screen.at("biplot", 0.55, 0.45) + 90 * np.column_stack([np.cos(turn), np.sin(turn)]), True
    screen.run("ex.selection = []")
    yield "zoom", np.tile(screen.at("heatmap", 0.4, 0.5), (FRAMES, 1)), False


def frame_times(server, browser):
    for n, ratio in ((2000, 1), (100_000, 1), (2000, 2), (100_000, 2)):
        with server.open(browser, device_scale_factor=ratio) as session:
            screen = Screen(session)
            screen.show(TABLE.format(n=n) + "ex = cw.explore(df, k=2); ex.wait()")
            sent = "sum(len(str(t['json'])) + sum(map(len, t['buffers'])) for t in (ex._scene, ex._scores))"
            print(f"Frames, {n:,} rows, pixel ratio {ratio} ({session.value(sent) / 1e6:.1f} MB sent)")
            for name, path, held in gestures(screen):
                screen.settle()
                session.page.mouse.move(*path[0])
                if held:
                    session.page.mouse.down()
                gaps, painted = session.page.evaluate(GESTURE, [path.tolist(), name == "zoom"])
                if painted < FRAMES / 10:
                    raise RuntimeError(
                        f"The gesture {name!r} painted {painted} frames, so its times mean nothing."
                    )
                session.page.mouse.up() if held else session.page.mouse.move(0, 0)
                print(f"  {name:17} {within(gaps)}; {painted} painted")


def frames_of_rows(server, browser):
    """Each view beside a dendrogram, while its cut is dragged."""
    for name, (n, code, view) in ROW_VIEWS.items():
        with server.open(browser) as session:
            screen, page = Screen(session), session.page
            made = f"{TABLE.format(n=n)}{code}\nex = cw.explore(df, k=2); ex.wait()"
            screen.show(made, f"cw.Dendrogram(ex, layout={{'height': '260px'}}), cw.{view}(ex)")
            page.wait_for_function("!document.querySelector('.cw-notice:not([hidden]), tbody.cw-pending')")
            screen.settle()
            _, path, _ = next(gestures(screen))
            page.mouse.move(*path[0])
            page.mouse.down()
            print(f"{name}, drag the cut: {within(page.evaluate(GESTURE, [path.tolist(), False])[0])}")
            page.mouse.up()
            if view == "RowTable":
                page.wait_for_timeout(3000)
                gaps, waiting = page.evaluate(SCROLL, FRAMES)
                print(f"{name}, scroll: {within(gaps)}; rows were missing in {waiting} frames")


PARTS = {
    "first-picture": first_picture,
    "change-of-k": change_of_k,
    "frames": frame_times,
    "rows": frames_of_rows,
}


def main(parts=()):
    with (
        tempfile.TemporaryDirectory() as folder,
        serve("voila", Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = chromium.launch(playwright)
        for name in parts or PARTS:
            PARTS[name](server, browser)


if __name__ == "__main__":
    main(sys.argv[1:])
