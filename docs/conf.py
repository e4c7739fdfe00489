"""Sphinx's settings for the manual. `make docs` builds it."""

from pathlib import Path

import clusterwidgets as cw

project = html_title = "clusterwidgets"
release = cw.__version__
extensions = ["myst_parser", "sphinx_copybutton"]
myst_heading_anchors = 3
smartquotes = False
highlight_language = "text"

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_show_copyright = html_show_sphinx = html_copy_source = False


def write_explorer(app, error):
    if not error:
        explorer = cw.explore(cw.datasets.usarrests(), k=4)
        explorer.save_html(
            Path(app.outdir, "_static", "explorer.html"), title="Arrests in the US states, 1973"
        )


def setup(app):
    app.connect("build-finished", write_explorer)
