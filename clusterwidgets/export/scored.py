"""A file's rows with what `score` says of them, as a CSV, Excel or SPSS file."""

import pandas as pd

from clusterwidgets.analysis.results.partition import Partition
from clusterwidgets.data.cluster_names import spelled_titles
from clusterwidgets.export.table import with_outputs

OUTPUTS = {
    "cluster": "Cluster",
    "cluster_name": "Name of the cluster",
    "cluster_far": "Far from every cluster",
    "cluster_remoteness": "Remoteness; above 1 is far",
    "cluster_problem": "Why there is no cluster",
}


def scored_bytes(partition: Partition, rows: pd.DataFrame, scores: pd.DataFrame, format: str) -> bytes:
    """`scores` is the `table` that these rows were given."""
    # It needs Arrow, which most scripts never load.
    from clusterwidgets.export.formats.assembling import file_of

    added = {name: column.array for name, column in scores.items()}
    added["cluster_far"] = scores["cluster_far"].astype("Int8").array
    added["cluster_remoteness"] = scores["cluster_remoteness"].round(3).array
    # A reason is text, and no code that SPSS would need a label for.
    added["cluster_problem"] = scores["cluster_problem"].astype("string").array
    titles = spelled_titles(partition, scores["cluster"].cat.categories)
    return file_of(*with_outputs(rows, added, OUTPUTS, titles), partition.space, format)
