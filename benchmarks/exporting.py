"""Take the CPU time of each export of an explorer, and weigh its file."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import clusterwidgets as cw

SIZES = (50, 5000, 100_000)
FILES = {
    "table.csv": "save_table",
    "table.xlsx": "save_table",
    "table.sav": "save_table",
    "tree.nwk": "save_newick",
    "analysis.cw": "save",
    "page.html": "save_html",
    "report.html": "report",
}


def main() -> None:
    print("|Rows|", "|".join(FILES), "|\n", "|-" * (len(FILES) + 1), "|", sep="")
    for rows in SIZES:
        rng = np.random.default_rng(0)
        values = rng.normal(0, 3, (5, 5))[rng.integers(5, size=rows)] + rng.normal(size=(rows, 5))
        # From a file, whose cells an export has to look at again.
        text = pd.DataFrame(values, columns=list("abcde")).to_csv(index=False, float_format="%.4f")
        explorer = cw.explore(cw.read_table(text.encode()), k=5)
        # A large table's exact silhouettes would run beside the timings.
        explorer.close()
        explorer.wait()
        cells = []
        with TemporaryDirectory() as folder:
            for name, method in FILES.items():
                start = time.process_time()
                path = getattr(explorer, method)(Path(folder) / name)
                cells.append(f"{time.process_time() - start:.1f} s, {path.stat().st_size / 1e6:.2f} MB")
        print(f"|{rows:,}|", "|".join(cells), "|", sep="", flush=True)


if __name__ == "__main__":
    main()
