"""Builds the JavaScript bundle whenever it does not match its sources.

A digest of the sources is stored beside the bundle. A source distribution carries both, so a wheel
builds from it without Node; any edit changes the digest, so a stale bundle never ships.
"""

import hashlib
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_bundle(root: Path) -> None:
    js, static = root / "js", root / "clusterwidgets" / "static"
    lock = js / "package-lock.json"
    digest = hashlib.sha256()
    for source in [
        root / "LICENSE",
        js / "package.json",
        js / "build.js",
        lock,
        *sorted((js / "src").rglob("*.*")),
    ]:
        digest.update(source.relative_to(root).as_posix().encode() + source.read_bytes())
    stamp = static / "sources.sha256"
    if (static / "explorer.js").exists() and stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    npm = shutil.which("npm")
    if npm is None:
        raise RuntimeError(
            "Building clusterwidgets from a checkout needs Node 20 or newer. A wheel needs none."
        )
    installed = js / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        subprocess.run([npm, "ci"], cwd=js, check=True)
    subprocess.run([npm, "run", "--silent", "build"], cwd=js, check=True)
    stamp.write_text(digest.hexdigest())


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_bundle(Path(self.root))


if __name__ == "__main__":
    build_bundle(Path(__file__).parent)
