"""Refusing work that cannot fit in memory, before it starts."""

from collections.abc import Iterator
from pathlib import Path

import psutil

# Asking the system costs more than a small job does.
ALWAYS_FITS = 32e6

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
# By controller, which is blank in version 2: the limit's file, the usage's, and the part of that
# usage which is only cached files.
_CGROUP_NAMES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def available_bytes() -> float:
    """What is free on the machine, in the container, and under the process's own limits."""
    return max(float(min(psutil.virtual_memory().available, *_under_cgroups(), *_under_limits(), 2**63)), 0.0)


def fits(needed: float) -> bool:
    return needed <= ALWAYS_FITS or needed <= available_bytes()


class TooLarge(ValueError):
    """A job that would not fit. `need` is the message without its alternatives."""

    def __init__(self, need: str, alternatives: str = "") -> None:
        super().__init__(f"{need} {alternatives}".strip())
        self.need = need


def require_memory(needed: float, job: str, alternatives: str) -> None:
    if not fits(needed):
        free = _amount(available_bytes())
        raise TooLarge(f"{job} needs about {_amount(needed)} of memory, and {free} is free.", alternatives)


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e8 else f"{size / 1e6:.0f} MB"


def _under_limits() -> Iterator[int]:
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        used = process.memory_info()
        for resource, usage in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                yield limit - usage


def _under_cgroups() -> Iterator[int]:
    """The room in this process's control group, and in each group above it."""
    for line in _read(OWN_CGROUPS).splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in _CGROUP_NAMES:
            continue
        limit_file, usage_file, cache_key = _CGROUP_NAMES[controller]
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            folder = CGROUP_ROOT / controller / group
            limit, usage = _read(folder / limit_file), _read(folder / usage_file)
            if limit.isdigit() and usage.isdigit():
                words = _read(folder / "memory.stat").split()
                cached = dict(zip(words[::2], words[1::2], strict=False)).get(cache_key, 0)
                yield int(limit) - int(usage) + int(cached)


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
