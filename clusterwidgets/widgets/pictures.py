"""A picture of a widget among a cell's outputs, for GitHub and nbconvert, which run no widgets."""

import base64
import os
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from IPython.display import publish_display_data

from clusterwidgets.export.figures import CSS_INCH, Figure, can_draw

PIXELS_INCH = 1.5 * CSS_INCH
# The live widget comes up first.
DELAY_SECONDS = 1.5

_painter = ThreadPoolExecutor(1, "clusterwidgets-pictures")


def _is_unattended(request: Mapping[str, Any]) -> bool:
    return request.get("content", {}).get("allow_stdin") is False and "cellId" not in request.get(
        "metadata", {}
    )


def wants_picture(request: Mapping[str, Any]) -> bool:
    """Only JupyterLab and Notebook let the live widget hide it, and Voila saves no notebook."""
    if (
        os.environ.get("CLUSTERWIDGETS_PICTURES") == "0"
        or "VOILA_REQUEST_URL" in os.environ
        or not can_draw()
    ):
        return False
    cell = request.get("metadata", {}).get("cellId")
    return _is_unattended(request) or (cell is not None and not cell.startswith("vscode"))


def publish_picture(draw: Callable[[], Figure], request: Mapping[str, Any]) -> None:
    """Keeps its place at once. It is drawn later, unless the kernel may end as soon as the cells have run."""
    place = {"display_id": secrets.token_hex(8)}

    def fill() -> None:
        # The live view says itself why it has nothing to show.
        with suppress(ValueError):
            figure = draw()
            data = {"image/png": base64.b64encode(figure.png(PIXELS_INCH)).decode(), "text/plain": "<Figure>"}
            publish_display_data(data, {"image/png": {"width": figure.width}}, transient=place, update=True)

    publish_display_data({"text/plain": ""}, transient=place)
    if _is_unattended(request):
        fill()
    else:
        timer = threading.Timer(DELAY_SECONDS, _painter.submit, [fill])
        timer.daemon = True
        timer.start()
