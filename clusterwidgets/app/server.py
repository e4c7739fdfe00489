"""The dashboard's server: Voila, narrowed to one private page."""

import ipaddress
import logging
import os
import secrets
import socket
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import tornado.httpserver
import tornado.ioloop
import tornado.netutil
import tornado.web
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from traitlets.config import Config
from voila.app import Voila

from clusterwidgets.app.launching import Entrance, Ticket
from clusterwidgets.app.visits import Page, Visits, Word
from clusterwidgets.data.reading.options import MAX_BYTES
from clusterwidgets.data.reading.source import existing_file

PORTS_TRIED = 50
SWEEP_SECONDS = 2
EXTENSIONS = ["anywidget", "@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"]
# A socket's path holds about 100 characters, and Jupyter needs most of them.
LONGEST_TEMPORARY_FOLDER = 12


class ThisPython(KernelSpecManager):
    """Kernels run in this interpreter, whichever others are registered, and keep no history."""

    def find_kernel_specs(self) -> dict[str, str]:
        from ipykernel.kernelspec import RESOURCES

        return {"python3": str(RESOURCES)}

    def get_all_specs(self) -> dict[str, Any]:
        return {"python3": {"spec": self.get_kernel_spec("python3").to_dict()}}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        from ipykernel.kernelspec import get_kernel_dict

        # Its own log would hold a traceback for each message that a page sends again.
        arguments = ["--HistoryManager.enabled=False", "--IPKernelApp.log_level=CRITICAL"]
        return KernelSpec(**get_kernel_dict(arguments))


class Locked(tornado.web.RequestHandler):
    """Where a visitor without the token ends up. Jupyter's own page would ask for a password."""

    def get(self) -> None:
        self.set_status(403)
        self.finish("Open the whole address that clusterwidgets printed when it started, with its token.")


class Server(Voila):
    port: int

    def init_handlers(self) -> list[Any]:
        *others, (_, _, notebook) = super().init_handlers()
        return [
            ("/login", Locked),
            ("/enter/(.*)", Entrance),
            ("/voila/api/(used|shutdown)/(.*)", Word),
            # Voila's own misreads what is due to a connection that was replaced, and fills the memory.
            (r"/api/kernels/(?P<kernel_id>[\w-]+)/channels", KernelWebsocketHandler),
            ("/", Page, notebook),
            *others,
        ]

    def listen(self) -> None:
        sockets = _first_free(self.ip, self.port)
        self.port = sockets[0].getsockname()[1]
        tornado.httpserver.HTTPServer(self.app).add_sockets(sockets)
        self.ioloop = tornado.ioloop.IOLoop.current()
        visits, ticket = Visits(self.kernel_manager), Ticket()
        self.app.settings.update(visits=visits, ticket=ticket)
        tornado.ioloop.PeriodicCallback(visits.sweep, SWEEP_SECONDS * 1000).start()
        print(f"The dashboard is at {self.origin}/?token={self.token}\nPress Ctrl+C to stop it.", flush=True)
        if self.open_browser:
            ticket.open_browser(self.origin)
        try:
            self.ioloop.start()
        except KeyboardInterrupt:
            pass
        finally:
            ticket.withdraw()
            self.stop()

    @property
    def origin(self) -> str:
        host = socket.gethostname() if self.ip in ("", "0.0.0.0", "::") else self.ip
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def _first_free(ip: str, first: int) -> list[socket.socket]:
    for port in range(first, min(first + PORTS_TRIED, 2**16)):
        try:
            return tornado.netutil.bind_sockets(port, ip)
        except OSError as error:
            reason = error.strerror
    raise ValueError(f"The dashboard cannot listen on {ip}, port {first} ({reason}). Change --ip or --port.")


def _is_loopback(ip: str) -> bool:
    try:
        return ipaddress.ip_address(ip).is_loopback
    except ValueError:
        return ip == "localhost"


def _configuration(folder: Path, ip: str, idle_seconds: int) -> Config:
    config = Config()
    config.Voila.update(
        token=secrets.token_hex(24),
        connection_dir_root=str(folder),
        config_file_paths=[str(folder)],
        log_level=logging.ERROR,
        tornado_settings={"allow_remote_access": not _is_loopback(ip), "log_function": lambda handler: None},
    )
    config.VoilaConfiguration.update(
        template="clusterwidgets",
        allow_template_override="NO",
        allow_theme_override="NO",
        file_allowlist=[],
        extension_allowlist=EXTENSIONS,
        kernel_spec_manager_class=ThisPython,
    )
    # The cookie is the key to a visitor's work, so it goes when the browser is quit.
    config.IdentityProvider.cookie_options = {"expires_days": None, "samesite": "Lax"}
    config.MappingKernelManager.update(
        cull_idle_timeout=idle_seconds, cull_interval=min(idle_seconds, 60), cull_connected=True
    )
    if os.name == "posix":
        # Any local user could listen to what a kernel sends over TCP.
        config.KernelManager.transport = "ipc"
    return config


def _write_notebook(path: Path, file: Path | None, limit: float) -> None:
    call = f"Dashboard({file and str(file)!r}, {limit!r}, is_app=True)"
    code = f"from clusterwidgets.app.dashboard import Dashboard\n{call}"
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=metadata), path)


def serve(file: str | None, *, ip: str, port: int, limit: float, idle: float, no_browser: bool) -> None:
    """Run until interrupted. `limit` is in megabytes, and `idle` in minutes."""
    if not 0 < limit <= MAX_BYTES / 1e6:
        raise ValueError(f"--limit must be above 0 and at most {MAX_BYTES / 1e6:.0f}.")
    if not 0 <= port < 2**16:
        raise ValueError("--port must be from 0 to 65535.")
    if not 0 < idle < 1e6:
        raise ValueError("--idle must be a number of minutes above 0.")
    path = existing_file(file).resolve() if file else None
    too_long = os.name == "posix" and len(tempfile.gettempdir()) > LONGEST_TEMPORARY_FOLDER
    with tempfile.TemporaryDirectory(prefix="cw-", dir="/tmp" if too_long else None) as name:
        notebook = Path(name) / "clusterwidgets.ipynb"
        _write_notebook(notebook, path, limit)
        templates = [str(Path(__file__).parent / "jupyter"), os.environ.get("JUPYTER_PATH")]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, templates))
        os.environ["IPYTHONDIR"] = os.environ["JUPYTER_RUNTIME_DIR"] = name
        # These would log the traceback of each refused request, and of each lost connection.
        for library in ("tornado", "asyncio"):
            logging.getLogger(library).setLevel(logging.CRITICAL)
        config = _configuration(notebook.parent, ip, max(round(idle * 60), 1))
        server = Server(config=config, ip=ip, port=port, open_browser=not no_browser)
        server.initialize([str(notebook)])
        server.start()
