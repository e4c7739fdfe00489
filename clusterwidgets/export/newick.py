"""A tree in Newick's format, which R's ape, FigTree and iTOL read."""

import re

import numpy as np

from clusterwidgets.analysis.results.tree import Tree

# ape keeps the quotes around a label, and loses one that holds an apostrophe. So none is quoted.
_UNRESERVED = str.maketrans(dict.fromkeys("()[],:;", "-") | {"'": "’", '"': "”"})


def newick(tree: Tree) -> str:
    """The leaves in the dendrogram's order, each half a merge's height from that merge.

    That is how ape lays a tree out, so its `as.hclust` gives the heights back. An inversion gives a negative
    length.
    """
    hierarchy, n = tree.hierarchy, tree.n
    heights = np.concatenate([np.zeros(n), hierarchy.heights / 2])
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
    """Newick's underscore is a space. Its own punctuation becomes a hyphen, as when ape writes a tree."""
    return re.sub(r"\s", "_", name.strip()).translate(_UNRESERVED)
