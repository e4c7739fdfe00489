"""The calls in the tables of the first release's pages on R and SPSS, and a short account of each result."""

import numpy as np
import pandas as pd
from released.outcomes import plain

import clusterwidgets as cw

R, SPSS = "coming-from-r", "coming-from-spss"
R_TREE, SPSS_TREE = 'cw.hierarchical(df, convention="r")', 'cw.hierarchical(df, convention="spss")'
R_LINKAGES = "single complete average mcquitty centroid median ward.D ward.D2 weighted ward"
SPSS_LINKAGES = "BAVERAGE WAVERAGE SINGLE COMPLETE CENTROID MEDIAN WARD"
SPSS_BINARY = """RR SM JACCARD DICE RT SS1 SS2 SS3 SS4 SS5 K1 K2 HAMANN LAMBDA D Y Q OCHIAI PHI DISPER
    BEUCLID BSEUCLID SIZE PATTERN BSHAPE VARIANCE BLWMN"""

# The page, a call with a gap, and the page's own words for that gap.
GROUPS = [
    (
        R,
        "{}",
        [
            'cw.distances(df, convention="r")',
            "cw.hierarchical(df)",
            "cw.kmeans(df, 4)",
            "cw.elbow(df)",
            'cw.density(df, "dbscan", radius=eps, min_samples=minPts, standardize=None)',
        ],
    ),
    (
        R,
        'cw.distances(df, convention="r", {})',
        [
            'standardize="z"',
            'standardize="center"',
            'metric="minkowski", p=3',
            'of="columns"',
            'metric="pearson"',
            'metric="pearson", of="columns", absolute=True',
            'metric="gower", weights=w',
        ],
    ),
    (
        R,
        'cw.distances(df, convention="r", metric={})',
        ['"maximum"', '"canberra"', '"spearman"', '"kendall"'],
    ),
    (R, 'cw.distances(binary, convention="r", metric={})', ['"binary"']),
    (R, 'cw.hierarchical(square, convention="r", {})', ['metric="precomputed"']),
    (R, 'cw.hierarchical(condensed, convention="r", {})', ['metric="precomputed"']),
    (
        R,
        'cw.hierarchical(df, convention="r", {})',
        ['method="centroid", metric="sqeuclidean"', 'method="diana"'],
    ),
    (R, 'a = 0.625; cw.hierarchical(df, convention="r", {})', ['method="flexible", beta=1 - 2*a']),
    (R, 'cw.hierarchical(binary, convention="r", {})', ['method="mona"']),
    (R, 'tree = cw.hierarchical(binary, method="mona", convention="r"); {}', ["tree.split_labels"]),
    (
        R,
        f"tree = {R_TREE}; {{}}",
        [
            "tree.linkage[:, 2]",
            "tree.linkage[:, :2]",
            "tree.leaf_order + 1",
            "tree.coefficient",
            "tree.cut(k=4).labels",
            "tree.cut(height=5).labels",
            "tree.memberships(2, 6)",
            "tree.cophenetic_correlation",
            "tree.cut(k=4).silhouettes",
            "cw.explore(tree, k=4)",
        ],
    ),
    (R, "cw.kmeans(df, 4, {})", ['start="random", restarts=25']),
    *[
        (R, f'a = "{algorithm}"; {{}}', ['cw.kmeans(df, start=centres, algorithm=a, convention="r")'])
        for algorithm in ("hartigan_wong", "lloyd", "macqueen")
    ],
    (
        R,
        'part = cw.kmeans(df, start=centres, convention="r"); {}',
        [
            "part.labels",
            "part.centers",
            "part.sizes",
            "part.wss_by_cluster",
            "part.wss",
            "part.between_ss",
            "part.total_ss",
            "part.iterations",
        ],
    ),
    (R, 'm = "manhattan"; {}', ['cw.kmedoids(df, 4, metric=m, convention="r")']),
    (
        R,
        'part = cw.kmedoids(df, 4, convention="r"); {}',
        ["part.medoids", "part.medoid_rows + 1", "part.cost / n"],
    ),
    *[
        (R, f'm = "{model}"; {{}}', ["cw.mixture(df, covariance=m)"])
        for model in ("VII", "VVI", "EEE", "VVV")
    ],
    (SPSS, 'cw.hierarchical(df, convention="spss", {})', ['method="average"']),
    (SPSS, 'cw.hierarchical(df, convention="spss", method={})', ['"within"']),
    (SPSS, 'cw.distances(named, convention="spss", {})', ['label="name"']),
    (SPSS, 'cw.hierarchical(square, convention="spss", {})', ['metric="precomputed"']),
    (SPSS, 'cw.hierarchical(df.T.corr(), convention="spss", metric="precomputed", {})', ["similarity=True"]),
    (
        SPSS,
        f"tree = {SPSS_TREE}; {{}}",
        ["tree.schedule()", "tree.memberships(2, 5)", "tree.cut(k=3).labels"],
    ),
    (SPSS, f"tree = {SPSS_TREE}; {{}}.tree", ["cw.explore(tree)"]),
    (SPSS, 'cw.proximities(df, convention="spss", {})', ['of="rows"', 'of="columns"', 'metric="euclidean"']),
    (SPSS, 'cw.proximities(df, convention="spss", standardize="z", {})', ['standardize_by="columns"']),
    (SPSS, 'cw.proximities(df, convention="spss", standardize_by={})', ['"rows"']),
    (
        SPSS,
        'cw.proximities(df, convention="spss", standardize={})',
        ['"range"', '"rescale"', '"max"', '"mean"', '"sd"', "None"],
    ),
    (
        SPSS,
        'cw.proximities(df, convention="spss", metric="pearson", standardize="z", {})',
        ["absolute=True", "reverse=True", "rescale=True"],
    ),
    (
        SPSS,
        'cw.proximities(df, convention="spss", metric={})',
        ['"sqeuclidean"', '"block"', '"chebychev"', '"cosine"', '"correlation"', '"chisq"', '"ph2"'],
    ),
    (SPSS, 'cw.proximities(df, convention="spss", metric={}, p=3)', ['"minkowski"']),
    (SPSS, 'cw.proximities(df, convention="spss", metric={}, p=3, r=2)', ['"power"']),
    (SPSS, 'cw.proximities(binary + 1, convention="spss", {})', ['metric="jaccard", present=2, absent=1']),
    (SPSS, "{}", ['cw.kmeans(df, k=3, convention="spss")', 'cw.twostep(df, convention="spss")']),
    (SPSS, 'cw.kmeans(df, convention="spss", {})', ["k=3, max_iter=10, tolerance=0"]),
    (SPSS, 'cw.kmeans(df, 3, convention="spss", {})', ['start="first"', 'algorithm="running_means"']),
    (SPSS, 'cw.kmeans(df, start=centres, convention="spss", {})', ["classify_only=True"]),
    (SPSS, 'cw.kmeans(gaps, 3, convention="spss", {})', ['missing="pairwise"']),
    (
        SPSS,
        'cw.kmeans(df.assign(w=df.UrbanPop // 10), 3, convention="spss", {}).centers',
        ['case_weights="w"'],
    ),
    (
        SPSS,
        'part = cw.kmeans(df, 3, convention="spss"); {}',
        ["part.tables()", "part.center_distances", "part.labels", "part.distances"],
    ),
    (
        SPSS,
        'part = cw.kmeans(df, 3, convention="spss"); {}; cw.kmeans(df, start="centres.csv")',
        ['part.save_centers("centres.csv")'],
    ),
    (
        SPSS,
        'cw.twostep(df, convention="spss", {})',
        [
            'distance="loglikelihood"',
            'max_k=15, criterion="bic"',
            "k=4",
            "outliers=0.25",
            "threshold=0, branches=8, levels=3",
            "standardize=None",
        ],
    ),
    (SPSS, 'cw.twostep(df, convention="spss", distance={})', ['"euclidean"']),
    (
        SPSS,
        'name = "code"; cw.twostep(df.assign(code=df.UrbanPop // 30), convention="spss", {})',
        ['types={name: "nominal"}'],
    ),
    (
        SPSS,
        'part = cw.twostep(df, convention="spss"); {}',
        ["part.criteria", "part.sizes", "part.tables()", "part.importance()", "part.quality"],
    ),
    (SPSS, 'part = cw.twostep(df, convention="spss"); {}.means', ["part.profile()"]),
    (SPSS, 'cw.twostep(df, convention="spss").importance({})', ["by_cluster=True"]),
    (
        SPSS,
        'cw.twostep(df[:40], convention="spss").save("model.xml"); {}.predict(df)',
        ['cw.load("model.xml").update(new_rows)'],
    ),
]
CALLS = [
    *[call.format(snippet) for _, call, snippets in GROUPS for snippet in snippets],
    'cw.distances(df, convention="r", metric="manhattan")',
    *[f'cw.hierarchical(df, convention="r", method="{name}")' for name in R_LINKAGES.split()],
    *[f'cw.hierarchical(df, convention="spss", method="{name}")' for name in SPSS_LINKAGES.split()],
    *[f'cw.proximities(binary, convention="spss", metric="{name}")' for name in SPSS_BINARY.split()],
]


def names():
    """What the calls take for granted."""
    df = cw.datasets.usarrests()
    values = df.to_numpy(float)
    square = np.linalg.norm(values[:, None] - values, axis=2)
    rng = np.random.RandomState(0)  # Unlike a Generator's, its stream is the same in every NumPy.
    return {
        "cw": cw,
        "df": df,
        "n": len(df),
        "named": df.rename_axis("name").reset_index(),
        "gaps": df.mask(np.eye(*df.shape, dtype=bool)),
        "binary": pd.DataFrame(rng.randint(2, size=(12, 16))).add_prefix("v"),
        "square": square,
        "condensed": square[np.triu_indices(len(df), 1)],
        "centres": df[:3],
        "new_rows": df[40:],
        "w": [1, 2, 1, 3],
        "eps": 25,
        "minPts": 4,
    }


def outcome(call):
    """Run the statements of `call`, in a folder that may be written to, and sum up the last one's value."""
    *statements, last = call.split("; ")
    known = names()
    exec("\n".join(statements), known)
    return plain(summary(eval(last, known)))


def summary(value):
    """Labels in full; of other numbers, the shape, the first few, and a sum that depends on their order."""
    if isinstance(value, cw.ClusterExplorer | cw.Partition):
        return summary(value.labels)
    if isinstance(value, cw.Tree):
        return {"heights": summary(value.linkage[:, 2]), "at k=4": summary(value.cut(k=4))}
    if isinstance(value, dict):
        return list(value)
    if isinstance(value, pd.Series) and isinstance(value.dtype, pd.CategoricalDtype):
        return " ".join(map(str, plain(value)))
    if isinstance(value, pd.DataFrame):
        value = value.select_dtypes(["number", "category"]).astype(float)
    elif hasattr(value, "wss"):  # An elbow.
        value = value.wss
    cells = np.asarray(value)
    if cells.ndim == 0 or cells.dtype.kind not in "iuf":
        return cells.tolist()
    flat = cells.astype(float).ravel()
    ordered_sum = np.nansum(flat * np.sqrt(np.arange(1, flat.size + 1)))
    return {"shape": cells.shape, "first": flat[:4], "sum": ordered_sum}
