"""The container: an uncompressed ZIP file of one JSON manifest and the raw bytes of arrays."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from clusterwidgets.data.messages import quoted
from clusterwidgets.data.writing import FilePath, atomically
from clusterwidgets.engine.runtime.memory import require_memory

FORMAT = "clusterwidgets"
VERSION = 2
MANIFEST = "manifest.json"
# Parsed text takes up to about this many times its size.
TEXT_SWELLING = 30


class UnreadableFile(ValueError):
    """A saved file that cannot be opened, with the reason for the user."""


@contextmanager
def reporting_damage(path: Path, *more: type[Exception]) -> Iterator[None]:
    """Whatever goes wrong in making sense of a file's content is the file's fault."""
    faults = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError, EOFError)
    try:
        yield
    except UnreadableFile:
        raise
    except faults + more as error:
        raise UnreadableFile(
            f"{quoted(path.name)} is damaged or incomplete ({str(error)[:200]}). "
            "Restore it from a copy, or save the result again."
        ) from error


def require_version(path: Path, found: Any, known: int) -> None:
    if type(found) is not int or found < 1:
        raise ValueError("it has no format version")
    if found > known:
        raise UnreadableFile(
            f"{quoted(path.name)} is in format version {found}, and this "
            f"release reads up to version {known}. Upgrade with: pip install -U clusterwidgets"
        )


def require_room(path: Path, needed: float) -> None:
    try:
        require_memory(needed, f"Opening {quoted(path.name)}", "Open it on a larger machine.")
    except ValueError as error:
        raise UnreadableFile(str(error)) from None


def write_archive(path: FilePath, content: dict[str, Any], arrays: list[np.ndarray]) -> None:
    manifest = {"format": FORMAT, "version": VERSION, **content}
    text = json.dumps(manifest, allow_nan=False)
    with atomically(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        # Members carry no date, so that the same result always gives the same bytes.
        archive.writestr(zipfile.ZipInfo(MANIFEST), text)
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"arrays/{number}"), "w", force_zip64=True) as member:
                member.write(array.reshape(-1).view(np.uint8).data)


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest, and each array's bytes by its number. Never more than the file's own size is read."""
    size = path.stat().st_size
    with (
        path.open("rb") as file,
        reporting_damage(path, zipfile.BadZipFile, zlib.error, OSError),
        zipfile.ZipFile(file) as archive,
    ):
        members = archive.infolist()
        if MANIFEST not in archive.namelist():
            raise not_ours(path)
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("it has been compressed")
        if sum(max(member.file_size, member.compress_size) for member in members) > size:
            raise ValueError("it claims to hold more than it does")
        require_room(path, 4.0 * size + TEXT_SWELLING * archive.getinfo(MANIFEST).file_size)
        manifest = json.loads(archive.read(MANIFEST))
        if manifest.get("format") != FORMAT:
            raise not_ours(path)
        require_version(path, manifest.get("version"), VERSION)
        arrays = [member for member in members if member.filename != MANIFEST]
        return manifest, {member.filename.removeprefix("arrays/"): archive.read(member) for member in arrays}


def not_ours(path: Path) -> UnreadableFile:
    return UnreadableFile(
        f"{quoted(path.name)} is not a saved clusterwidgets result. To read a table, use cw.read_table."
    )
