"""Opening the browser. Other users can read the arguments that it is started with, so they hold no token."""

import json
import os
import secrets
import shutil
import tempfile
import threading
import webbrowser
from pathlib import Path

import tornado.ioloop
from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import JupyterHandler

TICKET_SECONDS = 300


class Ticket:
    """An address that lets one browser in, once."""

    def __init__(self) -> None:
        self._secret: str | None = None
        self._folder: str | None = None

    def open_browser(self, origin: str) -> None:
        self._secret = secrets.token_hex(24)
        address = f"{origin}/enter/{self._secret}"
        if _browser_shares_files():
            self._folder = tempfile.mkdtemp(prefix="clusterwidgets-", dir=_folder_for_snaps())
            page = Path(self._folder) / "open.html"
            page.write_text(f"<script>location.replace({json.dumps(address)})</script>", encoding="utf-8")
            address = page.as_uri()
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        tornado.ioloop.IOLoop.current().call_later(TICKET_SECONDS, self.withdraw)

    def admits(self, secret: str) -> bool:
        if is_right := bool(self._secret and secrets.compare_digest(secret.encode(), self._secret.encode())):
            self.withdraw()
        return is_right

    def withdraw(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._secret = self._folder = None


class Entrance(JupyterHandler):
    @allow_unauthenticated
    def get(self, secret: str) -> None:
        if self.settings["ticket"].admits(secret) and not self.current_user:
            identities = self.identity_provider
            identities.set_login_cookie(self, identities.generate_anonymous_user(self))
        self.redirect("/")


def _browser_shares_files() -> bool:
    """Not under WSL or on a Chromebook, where Jupyter's `use_redirect_file` says to open an address."""
    return not ("WSL_DISTRO_NAME" in os.environ or Path("/dev/.cros_milestone").exists())


def _folder_for_snaps() -> Path | None:
    """A snap has a /tmp of its own, and reads only what is in the home folder and not hidden."""
    return Path.home() if shutil.which("snap") and os.access(Path.home(), os.W_OK) else None
