"""Finds a Chromium for the browser tests."""

import shutil
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find(playwright):
    found = [*filter(None, map(shutil.which, NAMES)), playwright.chromium.executable_path]
    return next((path for path in found if Path(path).exists()), None)


def launch(playwright):
    path = find(playwright)
    if path is None:
        raise RuntimeError("The browser tests need Chromium. `make browser` installs it.")
    return playwright.chromium.launch(executable_path=path, args=QUIET)
