"""Time clusterwidgets beside its peers. Everything takes over an hour, nearly all of it theirs."""

import argparse
import subprocess
import sys
from fnmatch import fnmatch

from benchmarks import engine, partitioning, twostep
from benchmarks.jobs import JOBS
from benchmarks.shapes import SHAPES

# These have tables and options of their own: see `python -m benchmarks.NAME`.
SCRIPTS = (
    "measures",
    "vectors",
    "mixed",
    "default_linkage",
    "divisive",
    "density",
    "reading",
    "roles",
    "gaps",
    "validity",
    "choosing",
    "describing",
    "exporting",
    "figures",
    "scoring",
    "browser",
    "interfaces",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", help="names or patterns, such as 'ward-20000x*'; default: all")
    parser.add_argument("--shapes", nargs="+", choices=list(SHAPES), default=list(SHAPES))
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--no-peers", action="store_true", help="time only clusterwidgets")
    parser.add_argument("--without", nargs="+", default=[], metavar="PEER", help="peers to leave out")
    parser.add_argument("--list", action="store_true", help="print the jobs' names and stop")
    options = parser.parse_args()

    known = [*JOBS, *partitioning.CONTESTS, *twostep.JOBS, *SCRIPTS]
    chosen = [name for name in known if any(fnmatch(name, pattern) for pattern in options.jobs or ["*"])]
    if not chosen:
        parser.error(f"no job matches. Choose from {', '.join(known)}")
    if options.list:
        print(*chosen, sep="\n")
        return
    if jobs := [JOBS[name] for name in chosen if name in JOBS]:
        engine.run(jobs, options.shapes, options.seed, None if options.no_peers else options.without)
    if contests := [name for name in chosen if name in partitioning.CONTESTS]:
        partitioning.run(contests, options.shapes, options.seed)
    twostep.run(chosen, peers=not options.no_peers)
    for script in filter(chosen.__contains__, SCRIPTS):
        subprocess.run([sys.executable, "-m", f"benchmarks.{script}"], check=True)


if __name__ == "__main__":
    main()
