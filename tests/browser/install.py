"""Installs Chromium and Firefox, where they are missing."""

import os
import shutil
import subprocess
import sys

from browser import chromium, firefox
from playwright.sync_api import sync_playwright

COMMANDS = {
    "apt-get": [["update"], ["install", "-y", "fonts-liberation"]],
    "dnf": [["install", "-y"]],
    "pacman": [["-S", "--noconfirm"]],
}


def install(*names):
    """The first of these that the system's package manager has."""
    if manager := next(filter(shutil.which, COMMANDS), None):
        command = [*([] if os.geteuid() == 0 else ["sudo"]), manager]
        *preparing, installing = COMMANDS[manager]
        for arguments in preparing:
            subprocess.run([*command, *arguments], check=True)
        if any(subprocess.run([*command, *installing, name]).returncode == 0 for name in names):
            return
    sys.exit(f"Could not install {names[-1]}. Install it yourself, put it on PATH, and run this again.")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        has_chromium = chromium.find(playwright)
    if (
        not has_chromium
        and subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode
    ):
        install("chromium")
    if not firefox.find():
        install("firefox-esr", "firefox")
