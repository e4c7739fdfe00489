"""Trees and their statistics beside fastcluster, SciPy and scikit-learn, printed as Markdown."""

import argparse
from fnmatch import fnmatch
from statistics import median

from benchmarks.jobs import JOBS, OURS, Job
from benchmarks.measure import measure
from benchmarks.shapes import SHAPES


def cells(job: Job, shapes: list[str], seed: int) -> list[str]:
    pairs = [[measure(job.name, name, shape, seed) for name in (OURS, "peer")] for shape in shapes]
    for ours, peer in pairs:
        if peer.result is not None and (gap := abs(ours.result / peer.result - 1)) > 1e-9:
            print(f"{job.name}: the results are {gap:.0e} apart.")
    peaks = (f"{max(each.peak_bytes for each in side) / 1e6:,.0f}" for side in zip(*pairs, strict=True))
    return [
        *(" / ".join(seconds(each.seconds) for each in pair) for pair in pairs),
        f"{median(peer.seconds / ours.seconds for ours, peer in pairs):,.1f}x",
        next(peaks) if job.peer_rows else " / ".join(peaks),
    ]


def seconds(time: float) -> str:
    return f"{time:.2g}" if time < 10 else f"{time:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.engine", description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], help="names or patterns, such as 'ward-20000x*'")
    parser.add_argument(
        "--shapes", nargs="+", choices=list(SHAPES), default=["blobs", "uniform", "heavy_tails"]
    )
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()

    print("|Job", *options.shapes, "Median speed-up|Peak, MB|", sep="|")
    print("|-" * (len(options.shapes) + 3) + "|")
    for job in JOBS.values():
        if job.peer and any(fnmatch(job.name, pattern) for pattern in options.jobs):
            print("", job.name, *cells(job, options.shapes, options.seed), "", sep="|", flush=True)


if __name__ == "__main__":
    main()
