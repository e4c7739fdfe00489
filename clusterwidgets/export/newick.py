"""A tree in Newick's format, which R's ape, FigTree and iTOL read."""

import re

import numpy as np

from clusterwidgets.analysis.results.tree import Tree


def newick(tree: Tree) -> str:
    """The leaves in the dendrogram's order, each as far from a merge as that merge is high.

    An inversion gives a negative length.
    """
    hierarchy, n = tree.hierarchy, tree.n
    heights = np.concatenate([np.zeros(n), hierarchy.heights])
    lengths = [f":{length!r}" for length in (heights[hierarchy.parents] - heights).tolist()]
    lengths[-1] = ";"
    names = tree.space.names[tree.space.rows].tolist()
    left, right = hierarchy.left.tolist(), hierarchy.right.tolist()
    pieces: list[str] = []
    waiting: list[int | str] = [2 * n - 2]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node < n:
            pieces.append(_label(str(names[node])) + lengths[node])
        else:
            waiting += [f"){lengths[node]}", right[node - n], ",", left[node - n], "("]
    return "".join(pieces) + "\n"


def _label(name: str) -> str:
    # Unquoted, an underscore would be read as a space.
    if re.fullmatch(r"[A-Za-z0-9.-]+", name):
        return name
    return "'" + re.sub(r"[\r\n]+", " ", name).replace("'", "''") + "'"
