"""A real JupyterLab, Voila or marimo on the loopback interface, with a page and a line to its kernel."""

import ast
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import nbformat
from jupyter_client import BlockingKernelClient

# Each test puts its widgets into `stage`, so that one page and one kernel serve them all.
STAGE = """
import ipywidgets, numpy as np, pandas as pd
import clusterwidgets as cw
stage = ipywidgets.VBox()
stage.add_class("stage")
def show(*widgets):
    stage.children = widgets
def clear():
    shown, stage.children = stage.children, ()
    for widget in shown:
        widget.close()
stage
"""


LAPTOP = {"width": 1366, "height": 768}


def among_others(cell):
    return ["before = 1", cell, "after = 2", "last = 3"]


def eventually(check, seconds=30):
    """Retry until `check` returns something true, or stops raising AssertionError."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = check()
            assert result is None or result
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, host, folder, port, token):
        self.host, self.folder, self.port, self.token = host, folder, port, token

    @contextmanager
    def open(self, browser, cells=(STAGE,), query="", interface=None, **page_options):
        """Run these cells as a notebook, and yield its session. Notebook 7 is the `interface` "notebooks"."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell.strip()) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / name)
        before = set(self.folder.rglob("kernel-*.json"))
        context = browser.new_context(**{"viewport": LAPTOP, **page_options})
        session = Session(context.new_page(), f"http://127.0.0.1:{self.port}")
        path = interface or (f"lab/workspaces/{name[:8]}/tree" if self.host == "lab" else "voila/render")
        try:
            session.page.goto(f"{session.origin}/{path}/{name}?token={self.token}{query}", timeout=120_000)
            if self.host == "lab":
                session.page.wait_for_function(
                    "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'",
                    timeout=120_000,
                )
                session.command("notebook:run-all-cells")
            (connection,) = eventually(lambda: set(self.folder.rglob("kernel-*.json")) - before)
            session.connect(connection)
            if STAGE in cells:
                session.page.wait_for_selector(".stage", state="attached", timeout=120_000)
            yield session
        finally:
            session.close()
            context.close()


class Session:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.kernel = None
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))

    def connect(self, connection_file):
        self.kernel = BlockingKernelClient(connection_file=str(connection_file))
        self.kernel.load_connection_file()
        self.kernel.start_channels(iopub=False, stdin=False, hb=False)

    def close(self):
        if self.kernel:
            self.kernel.shutdown()
            self.kernel.stop_channels()

    def command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)",
            [name, arguments],
        )

    def cells(self):
        """The kind and the source of each cell of a Jupyter notebook."""
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.model.toJSON().cells.map(cell => [cell.cell_type, cell.source])"
        )

    def run(self, code, then="None"):
        """Run code in the notebook's kernel, and return the value of the expression `then`."""
        wanted = {"value": f"__import__('json').dumps({then}, default=lambda value: value.tolist())"}
        reply = self.kernel.execute(code, user_expressions=wanted, reply=True, timeout=600)["content"]
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        if result["status"] != "ok":
            raise RuntimeError("\n".join(result["traceback"]))
        return json.loads(ast.literal_eval(result["data"]["text/plain"]))

    def value(self, expression):
        return self.run("", expression)


@contextmanager
def serve(host, folder: Path, site: Path | None = None):
    """Start "lab" or "voila" in a folder. Kernels import the package from `site`, if it is given."""
    port, token = free_port(), secrets.token_hex(16)
    arguments = {
        "lab": [
            *("jupyterlab", "--allow-root", "--expose-app-in-browser", f"--IdentityProvider.token={token}"),
            *("--ip=127.0.0.1", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--JupyterNotebookApp.expose_app_in_browser=True",
        ],
        "voila": [
            "voila",
            "--Voila.ip=127.0.0.1",
            f"--token={token}",
            f"--Voila.connection_dir_root={folder}",
        ],
    }[host]
    # Else a question about news covers a corner of the page.
    settings = folder / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    with running([*arguments, "--no-browser"], port, folder, site):
        yield Server(host, folder, port, token)


@contextmanager
def marimo_page(browser, source, folder, site):
    (folder / "notebook.py").write_text(source)
    with (
        running(["marimo", "run", "notebook.py", "--headless"], port := free_port(), folder, site),
        closing(browser.new_context(viewport=LAPTOP)) as context,
    ):
        session = Session(context.new_page(), f"http://127.0.0.1:{port}")
        session.page.goto(session.origin)
        yield session


@contextmanager
def running(arguments, port, folder, site):
    """A Python module that listens on a port, and keeps its own files in the folder."""
    environment = {
        **os.environ,
        **{f"JUPYTER_{name}_DIR": str(folder / name.lower()) for name in ("RUNTIME", "CONFIG", "DATA")},
        **{f"XDG_{name}_HOME": str(folder) for name in ("CONFIG", "STATE") if "marimo" in arguments},
        "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        **({"PYTHONPATH": str(site)} if site else {}),
    }
    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)

    def has_started():
        if process.poll() is not None:
            raise RuntimeError((folder / "server.log").read_text())
        return is_listening(port)

    try:
        eventually(has_started, 120)
        yield
    finally:
        process.terminate()
        process.wait(30)
