"""Print the tables of docs/performance.md. Each script also runs alone, most on further shapes."""

import subprocess
import sys
import time

SUITE = (
    "engine",
    "r",
    "partitioning",
    "twostep",
    "density --only times",
    "measures",
    "vectors --rows 20k --shapes overlapping tight --trees cosine-ward.D pearson-average",
    "vectors --rows 100k --shapes overlapping --trees cosine-ward.D pearson-average euclidean-ward"
    " ~cosine-ward.D",
    "mixed --quick",
    "browser",
    "interfaces",
    "figures",
    "reading",
    "scoring speed --only Ward Gower HDBSCAN",
    "first_use",
    "vectors --rows 1m --shapes overlapping --trees ~cosine-ward.D",
)

if __name__ == "__main__":
    failed = []
    for line in SUITE:
        print(f"\n## python -m benchmarks.{line}\n", flush=True)
        start, (script, *words) = time.perf_counter(), line.split()
        command = [sys.executable, "-m", f"benchmarks.{script}", *words]
        failed += [line] * bool(subprocess.run(command).returncode)
        print(f"\n({time.perf_counter() - start:.0f} s)", flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
