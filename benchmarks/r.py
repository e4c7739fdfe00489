"""DIANA, k-medoids, the vote on k and the bootstrap beside R's cluster, NbClust and fpc, as Markdown."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.jobs import JOBS, OURS
from benchmarks.measure import measure
from benchmarks.shapes import SHAPES
from clusterwidgets.engine.arrays import Floats

SEED = 2027
PROGRAM = """
suppressMessages(library({package}))
pdf(NULL)
given <- commandArgs(TRUE)
x <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), ncol = as.integer(given[2]), byrow = TRUE)
seconds <- system.time(capture.output(found <- {call}))[["elapsed"]]
cat(format(c(seconds, {result}), digits = 17))
"""
# The package, the call, and the number that sums up its result.
CALLS = {
    "diana-2000x10": ("cluster", "diana(x, keep.diss = FALSE, keep.data = FALSE)", "sum(found$height)"),
    "kmedoids-5000x10": ("cluster", "pam(x, 10)", 'found$objective[["swap"]] * nrow(x)'),
    "vote-1000x10": (
        "NbClust",
        'NbClust(x, min.nc = 2, max.nc = 15, method = "ward.D2", index = "all")',
        "max(found$Best.partition)",
    ),
    "bootstrap-2000x10": (
        "fpc",
        'clusterboot(x, B = 100, bootmethod = "boot", clustermethod = hclustCBI, method = "ward.D2", '
        "k = 4, scaling = FALSE, seed = 1, count = FALSE)",
        "mean(found$bootmean)",
    ),
}


def in_r(table: Floats, package: str, call: str, result: str) -> list[float]:
    """R's own time for the call, and its result."""
    with tempfile.TemporaryDirectory() as folder:
        program, cells = Path(folder, "peer.R"), Path(folder, "table")
        program.write_text(PROGRAM.format(package=package, call=call, result=result))
        table.tofile(cells)
        return [
            *map(float, subprocess.check_output(["Rscript", program, cells, str(table.shape[1])]).split())
        ]


def main(shapes: list[str]) -> None:
    print("|Job|Shape|Ours|R|Speed-up|Our result|R's|\n" + "|-" * 7 + "|")
    for name, call in CALLS.items():
        for shape in shapes:
            ours, job, peer = measure(name, OURS, shape, SEED), JOBS[name], "Rscript is not on PATH||{}|"
            if shutil.which("Rscript"):
                seconds, result = in_r(
                    SHAPES[shape](np.random.default_rng(SEED), job.rows, job.columns), *call
                )
                peer = f"{seconds:.1f} s|{seconds / ours.seconds:.0f}x|{{}}|{result:.6g}"
            print(f"|{name}|{shape}|{ours.seconds:.2g} s|{peer.format(f'{ours.result:.6g}')}|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["blobs"])
