"""Take the CPU time of each export of an explorer, and weigh its file."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyreadstat

import clusterwidgets as cw

SHAPES = ((50, 5), (5000, 5), (100_000, 5), (100, 5000))
FILES = {
    "table.csv": "save_table",
    "table.xlsx": "save_table",
    "table.sav": "save_table",
    "tree.nwk": "save_newick",
    "analysis.cw": "save",
    "page.html": "save_html",
    "report.html": "report",
    "report.docx": "report",
}
READERS = ((cw.load, "analysis.cw"), (cw.read_table, "table.sav"), (pyreadstat.read_sav, "table.sav"))


def main() -> None:
    print("|Table|", "|".join(FILES), "|load|read .sav|pyreadstat|\n", "|-" * (len(FILES) + 4), "|", sep="")
    for rows, width in SHAPES:
        rng = np.random.default_rng(0)
        values = rng.normal(0, 3, (5, width))[rng.integers(5, size=rows)] + rng.normal(size=(rows, width))
        # From a file, whose cells an export has to look at again.
        text = pd.DataFrame(values).add_prefix("x").to_csv(index=False, float_format="%.4f")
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
            for read, name in READERS:
                start = time.process_time()
                opened = read(Path(folder) / name)
                cells.append(f"{time.process_time() - start:.1f} s")
                if isinstance(opened, cw.ClusterExplorer):
                    opened.close()
                    opened.wait()
        print(f"|{rows:,} x {width:,}|", "|".join(cells), "|", sep="", flush=True)


if __name__ == "__main__":
    main()
