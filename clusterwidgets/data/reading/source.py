"""The bytes behind a path, an upload or an open file."""

import io
import mmap
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from clusterwidgets.data.messages import did_you_mean, quoted
from clusterwidgets.data.reading.options import MAX_BYTES

KEPT_IN_MEMORY = 8_000_000


def content_of(source: Any) -> bytes | str:
    """The whole file; text only where it was opened as text, so that its encoding is settled."""
    if isinstance(source, str | os.PathLike):
        path = existing_file(source)
        _require_small_enough(path.stat().st_size)
        return path.read_bytes()
    if isinstance(source, bytes | bytearray | memoryview):
        _require_small_enough(len(source))
        return bytes(source)
    if isinstance(source, Mapping) and "content" in source:
        return content_of(source["content"])
    if isinstance(source, tuple | list):
        if len(source) != 1:
            raise ValueError(f"Expected one uploaded file, but there are {len(source)}. Upload one file.")
        return content_of(source[0])
    if hasattr(source, "read"):
        # An upload is read again whenever an option changes.
        if isinstance(source, io.IOBase) and source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
        _require_small_enough(len(content))
        return content
    if hasattr(source, "accept") and hasattr(source, "value"):  # The FileUpload widget itself.
        return content_of(source.value)
    raise ValueError(f"Expected a path, an uploaded file or an open file, not a {type(source).__name__}.")


def name_of(source: Any) -> str:
    """The file's name, without its folder; empty if it has none."""
    if isinstance(source, tuple | list):
        return name_of(source[0])
    if hasattr(source, "accept") and hasattr(source, "value"):
        return name_of(source.value)
    if not isinstance(source, str | os.PathLike):
        source = source.get("name") if isinstance(source, Mapping) else getattr(source, "name", None)
    return Path(source).name if isinstance(source, str | os.PathLike) else ""


def set_aside(content: bytes | str) -> bytes | str | mmap.mmap:
    """A large file waits for an export in a temporary one, which has no name and goes with its table."""
    if isinstance(content, bytes) and len(content) > KEPT_IN_MEMORY:
        with suppress(OSError), tempfile.TemporaryFile() as file:
            file.write(content)
            file.flush()
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return content


def existing_file(source: str | os.PathLike) -> Path:
    path = Path(source).expanduser()
    if path.is_dir():
        raise ValueError(f"{quoted(str(path))} is a folder. Name a file in it.")
    if not path.exists():
        hint = did_you_mean(path.name, os.listdir(path.parent)) if path.parent.is_dir() else ""
        raise FileNotFoundError(f"There is no file {quoted(str(path.absolute()))}.{hint}")
    return path


def _require_small_enough(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"The file is larger than the limit of {MAX_BYTES / 1e6:,.0f} MB. "
            "Save only the rows and columns that you need, or read it with pandas and pass the DataFrame."
        )
