"""What compiling adds to the first large table: after installing, and in each later Python process."""

import os
import subprocess
import sys
import tempfile

TWICE = """
import time, numpy as np, clusterwidgets as cw
table, times = np.random.default_rng(0).normal(size=(10_000, {columns})), []
for _ in range(2):
    start = time.perf_counter()
    cw.hierarchical(table, metric={metric!r})
    times.append(time.perf_counter() - start)
print(f"{{times[0] - times[1]:.1f}} s", end="")
"""

if __name__ == "__main__":
    print("|First tree of|After installing|In a later process|\n|-|-|-|")
    for columns, metric in ((10, "euclidean"), (384, "cosine"), (10, "gower")):
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", TWICE.format(columns=columns, metric=metric)]
            variables = os.environ | {"NUMBA_CACHE_DIR": cache}
            waits = [subprocess.check_output(command, env=variables, text=True) for _ in range(2)]
        print(f"|10,000 × {columns}, {metric}|{'|'.join(waits)}|", flush=True)
