"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clusterwidgets.data.messages import quoted

FilePath = str | os.PathLike[str]


@contextmanager
def atomically(path: FilePath) -> Iterator[Path]:
    """Yield a temporary path to write to, which takes the place of `path` if nothing goes wrong."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"{quoted(str(path))} is a folder or a device. Name a file.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {quoted(str(target.parent))}. Create it first.")
    temporary = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")
    try:
        temporary.touch()
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For a library that can only write files. An error says that it was this disk, not the user's."""
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, f"{error.strerror} in the folder for temporary files") from None


def write_bytes(path: FilePath, make: Callable[[], bytes]) -> Path:
    """Check the path before the work, so that a slip in it costs no time."""
    with atomically(path) as temporary:
        temporary.write_bytes(make())
    return Path(path).expanduser()


def format_of(path: FilePath, formats: Collection[str]) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in formats:
        endings = " or ".join(f".{each}" for each in formats)
        raise ValueError(f"The file's name must end in {endings}, unlike {quoted(Path(path).name)}.")
    return ending
