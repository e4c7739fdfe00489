"""How `tables/`, `saved/` and `manual/` were made. **Never write them again.**

This runs only at commit 3e70114, the first release, and is kept to show what each file holds. The files
stand for those that users saved then, so every later release must open them as they are. It was run as

    PYTHONPATH=.:tests python tests/released/write_files.py
"""

import json
import re
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from released import calls
from released.outcomes import HERE, ROW_NAMES, SAVED, TABLES, close_to, outcome, read
from scipy.cluster.hierarchy import linkage

import clusterwidgets as cw

RELEASE = "3e70114"
ROOT = HERE.parents[1]
NEW_ROWS = 8


def planted(rng, rows, columns, spread=2.0):
    """Three groups of unequal size, for the table's rows and the new ones."""
    group = rng.choice(3, rows + NEW_ROWS, p=[0.45, 0.33, 0.22])
    return group, rng.normal(0, spread, (3, columns))[group] + rng.normal(size=(len(group), columns))


def mostly(rng, group, words, share=0.8):
    chosen = np.where(rng.random(len(group)) < share, group, rng.integers(len(words), size=len(group)))
    return np.array(words)[chosen % len(words)]


def customers(rng):
    """A numeric ID, a year, a two-valued code, a real variable named like our output, skewed amounts."""
    group, x = planted(rng, 60, 4)
    return pd.DataFrame(
        {
            "CUSTID": 10_000 + np.cumsum(rng.integers(1, 9, len(x))),
            "Year": rng.integers(2018, 2025, len(x)),
            "Channel": mostly(rng, group, [1, 2]),
            "cluster_size": rng.integers(2, 40, len(x)),
            **dict(zip(["fresh", "milk", "frozen", "paper"], np.exp(6 + x / 2.5).round(1).T, strict=True)),
            "region": mostly(rng, group, ["north", "south", "coast"]),
        }
    )


def countries(rng):
    """A numeric code, a sparse column, and a row of totals, which ends the table proper."""
    group, x = planted(rng, 48, 4)
    names = ["farming", "industry", "services", "exports"]
    table = pd.DataFrame(np.exp(4 + x / 4).round(2), columns=names)
    table.insert(0, "country", [f"Land {number}" for number in range(len(x))])
    table.insert(1, "iso_num", rng.choice(np.arange(4, 895), len(x), replace=False))
    table["aid"] = np.where(rng.random(len(x)) < 0.25, rng.gamma(2, 5, len(x)).round(2), np.nan)
    table["continent"] = mostly(rng, group, ["east", "west", "islands"])
    table.loc[47, ["country", "iso_num"]] = "Total", 999
    table.loc[47, [*names, "aid"]] = table.loc[:46, [*names, "aid"]].sum().round(2)
    return table


def survey(rng):
    """Ratings with scattered gaps, ordered categories, and whole-number weights near 1,000."""
    group, x = planted(rng, 72, 7, spread=1.5)
    table = pd.DataFrame((4 + x[:, :6]).round().clip(1, 7), columns=[f"q{item}" for item in range(1, 7)])
    table = table.mask(rng.random(table.shape) < 0.035).astype("Int64")
    return table.assign(
        hours=(20 + 3 * x[:, 6]).round(2),
        visits=mostly(rng, group, ["never", "sometimes", "often"]),
        mood=mostly(rng, group, ["bad", "fair", "good", "excellent"]),
        weight=rng.integers(700, 1400, len(x)),
        town=mostly(rng, group, ["Ash", "Elm", "Oak"]),
    )


def patients(rng):
    """Categories with one number, ordered words as mere text, and dates as text."""
    group, x = planted(rng, 56, 1)
    table = pd.DataFrame(
        {
            "age": (50 + 6 * x[:, 0]).round(2),
            "smoker": mostly(rng, group, ["no", "yes"]),
            "ward": mostly(rng, group, ["heart", "lung", "bone"]),
            "blood": mostly(rng, group, ["A", "B", "O", "AB"], 0.6),
            "pain": mostly(rng, group, ["low", "medium", "high"]),
            "diet": mostly(rng, group, ["mixed", "vegan", "fish"]),
            "admitted": [f"{month}/{day}/2013 0:00" for month, day in rng.integers(1, [4, 6], (len(x), 2))],
        }
    )
    table.loc[[5, 31], "diet"] = None
    return table


def cells(rng):
    """Principal-component scores, whose variances fall."""
    group, x = planted(rng, 50, 8)
    left, lengths, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    table = pd.DataFrame((left * lengths).round(3), columns=[f"PC{number}" for number in range(1, 9)])
    return table.assign(
        cell=[f"c{row}" for row in range(len(x))], tissue=mostly(rng, group, ["T", "B", "NK"])
    )


def embedding(rng):
    """Vectors of unit length."""
    group, x = planted(rng, 40, 16, spread=0.9)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    table = pd.DataFrame(x.round(4)).add_prefix("emb_")
    return table.assign(topic=mostly(rng, group, ["sport", "money", "arts"]))


def animals(rng):
    """Logical columns, which `daisy` takes for asymmetric, and a number."""
    group, x = planted(rng, 44, 6)
    table = pd.DataFrame(x[:, :5] > 0.5, columns=["flies", "swims", "hunts", "hairy", "social"])
    return table.assign(
        length=(80 + 9 * x[:, 5]).round(2),
        animal=[f"a{row}" for row in range(len(x))],
        home=mostly(rng, group, ["wood", "lake", "plain"]),
    )


def shares(rng):
    """Shares of a whole beside their total, which is 1 but for rounding."""
    group, x = planted(rng, 40, 4)
    parts = np.exp(x / 3)
    table = pd.DataFrame(parts / parts.sum(axis=1, keepdims=True), columns=["sand", "silt", "clay", "stone"])
    return table.assign(total=table.sum(axis=1), soil=mostly(rng, group, ["loam", "marl", "peat"]))


# Each table, the column that two of its new rows lack, and a category to cross with the clusters.
MAKERS = {
    customers: ("milk", "region"),
    countries: ("industry", "continent"),
    survey: ("q2", "town"),
    patients: ("age", "ward"),
    cells: ("PC3", "tissue"),
    embedding: ("emb_4", "topic"),
    animals: ("length", "home"),
    shares: ("silt", "soil"),
}


def write_tables():
    for seed, (make, (lacking, _)) in enumerate(MAKERS.items()):
        name, table = make.__name__, make(np.random.default_rng(seed))
        table = table.set_index(ROW_NAMES[name]) if name in ROW_NAMES else table
        new = table[-NEW_ROWS:].copy()
        new.loc[new.index[[1, 4]], lacking] = None
        for rows, stem in ((table[:-NEW_ROWS], name), (new, f"{name}_new")):
            rows.to_csv(TABLES / f"{stem}.csv", index=name in ROW_NAMES, lineterminator="\n")


def edited_branches(df):
    """The name and colour given to the split cluster are hidden, and return at k=3."""
    ex = cw.explore(df, k=3, exclude={"positions": [3, 17]})
    ex.names = {1: "Whole", 2: "Cafés", 3: "Shops"}
    ex.colors = {1: "#117733", 2: "#aa3377"}
    ex.split(1)
    ex.split(4)
    ex.split(5)
    ex.names = {**ex.names, 1: "Core"}
    ex.min_size = int(ex.partition.sizes.min()) + 1
    ex.selection = [0, 5, 8, 41]
    return ex


def marked(ex):
    ex.wait()
    ex.names, ex.colors, ex.selection = {1: "First", 2: "Second"}, {2: "#332288"}, [2, 9, 20]
    return ex


def dragged(df):
    ex = cw.explore(df, method="twostep")
    ex.k += 2
    return marked(ex)


def configured(df, **change):
    ex = cw.explore(df, k=4)
    ex.configure(**change)
    return marked(ex)


def reclustered(df):
    ex = cw.explore(df, k=2, metric="cosine")
    ex.recluster(cluster=1)
    return marked(ex)


def refined(df):
    ex = cw.explore(df, k=4)
    ex.refine()
    return marked(ex)


def imported(df):
    return cw.from_linkage(linkage(df.select_dtypes("number").drop(columns="cluster_size"), "average"), df)


# A file's name starts with that of its table.
RESULTS = {
    "customers_ward_tree.cw": cw.hierarchical,
    "customers_transformed_cut.cw": lambda df: cw.hierarchical(df, transform="auto").cut(k=4),
    "customers_imported_tree.cw": imported,
    "customers_kmeans.cw": lambda df: cw.kmeans(df, 3),
    "customers_refined.cw": lambda df: cw.hierarchical(df).cut(k=4).refine(),
    "customers_mixture.cw": lambda df: cw.mixture(df, 3, components="kaiser"),
    "customers_twostep.xml": lambda df: cw.twostep(df, 3, transform="auto"),
    "customers_explorer_edited.cw": edited_branches,
    "countries_ward_cut.cw": lambda df: cw.hierarchical(df).cut(k=4),
    "countries_diana_tree.cw": lambda df: cw.hierarchical(df, method="diana", leaf_order="optimal"),
    "countries_gower_cut.cw": lambda df: cw.hierarchical(df, metric="gower").cut(k=5, min_size=3),
    "countries_kmedoids.cw": lambda df: cw.kmedoids(df, 4, metric="manhattan"),
    "countries_dbscan.cw": lambda df: cw.density(df, "dbscan", transform={"farming": "log"}, radius=0.45),
    "countries_explorer_configured.cw": lambda df: configured(df, method="complete", transform="auto"),
    "survey_ward_tree.cw": cw.hierarchical,
    "survey_weighted_cut.cw": lambda df: cw.hierarchical(df, case_weights="weight").cut(height=8),
    "survey_spss_cut.cw": lambda df: cw.hierarchical(df, case_weights="weight", convention="spss").cut(k=3),
    "survey_kmeans.cw": lambda df: cw.kmeans(df, 3, case_weights="weight"),
    "survey_mixture.cw": lambda df: cw.mixture(df, max_k=4, covariance="spherical"),
    "survey_blocks.cw": lambda df: cw.block_clustering(df, 3, case_weights="weight"),
    "survey_wishart.cw": lambda df: cw.density(df, "wishart"),
    "survey_explorer_kmeans.cw": lambda df: marked(cw.explore(df, method="kmeans", k=3)),
    "patients_ward_tree.cw": cw.hierarchical,
    "patients_gower_tree.cw": lambda df: cw.hierarchical(df, metric="gower"),
    "patients_ordinal_cut.cw": lambda df: cw.hierarchical(df, metric="gower", types={"pain": "ordinal"}).cut(
        k=4
    ),
    "patients_kmedoids.cw": lambda df: cw.kmedoids(df, 3, metric="gower"),
    "patients_twostep.cw": cw.twostep,
    "patients_twostep.xml": cw.twostep,
    "patients_explorer_twostep.cw": dragged,
    "patients_explorer_gower.cw": lambda df: configured(df, metric="gower"),
    "cells_ward_tree.cw": cw.hierarchical,
    "cells_kaiser_cut.cw": lambda df: cw.hierarchical(
        df, method="centroid", components="kaiser", standardize=None
    ).cut(k=3),
    "cells_kmeans.cw": lambda df: cw.kmeans(df, 3),
    "cells_optics.cw": lambda df: cw.density(df, "optics", min_samples=3),
    "cells_explorer_refined.cw": refined,
    "embedding_cosine_tree.cw": lambda df: cw.hierarchical(df, metric="cosine"),
    "embedding_pearson_cut.cw": lambda df: cw.hierarchical(df, metric="pearson").cut(k=4),
    "embedding_columns_cut.cw": lambda df: cw.hierarchical(df, of="columns", most_variable=10).cut(k=3),
    "embedding_hdbscan.cw": cw.density,
    "embedding_q_factors.cw": lambda df: cw.q_factors(df, 3),
    "embedding_explorer_reclustered.cw": reclustered,
    "animals_r_gower_tree.cw": lambda df: cw.hierarchical(df, metric="gower", convention="r"),
    "animals_r_kmedoids.cw": lambda df: cw.kmedoids(df, 3, metric="gower", convention="r"),
    "animals_taxmap.cw": lambda df: cw.density(df, "taxmap", metric="gower"),
    "shares_ward_cut.cw": lambda df: cw.hierarchical(df).cut(k=3),
    "shares_twostep.cw": lambda df: cw.twostep(df, 3, distance="euclidean"),
}


def write_saved():
    expected, crossed = {}, {make.__name__: column for make, (_, column) in MAKERS.items()}
    for position, (name, fit) in enumerate(RESULTS.items()):
        table, path = name.split("_")[0], SAVED / name
        case = {"table": table, "other_k": 3 if name.endswith("_edited.cw") else 6}
        result = fit(read(table))
        if path.suffix == ".xml":
            result.save(path)
            gives = outcome(cw.load(path), case)
        else:
            case["annotations"] = position % 2 == 1
            case |= {"of_columns": True} if "_columns_" in name else {"cross": crossed[table]}
            result.save(path, annotations=case["annotations"])
            gives = outcome(cw.load(path, read(table)), case)
            if outcome(result, case) != close_to(gives):
                print(f"{name} does not give what was saved")
        expected[name] = {"case": case, "gives": gives}
    write_json(SAVED / "expected.json", expected, depth=3)


def write_manual():
    """Each page's Python blocks and `clusterwidgets run` blocks, and what its inline calls give."""
    pages = {page.stem: page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
    for page, text in pages.items():
        blocks = re.findall(r"^```(?:python\n|sh\nclusterwidgets run).*?^```\n", text, re.M | re.S)
        if blocks and page != "api":
            name = "front-page" if page == "README" else page
            (HERE / "manual" / f"{name}.md").write_text("\n".join(blocks), "utf-8", newline="\n")
    for page, _, snippets in calls.GROUPS:
        for snippet in snippets:
            if f"`{snippet}`" not in pages[page]:
                raise SystemExit(f"{page} does not say {snippet}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        gives = {call: calls.outcome(call) for call in calls.CALLS}
    write_json(HERE / "manual" / "calls.json", gives, depth=1)


def write_json(path, content, depth):
    """With a line for each value at this depth."""

    def text(value, level):
        if level == depth or not isinstance(value, dict):
            return json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        lines = [
            f"{' ' * (level + 1)}{json.dumps(key)}: {text(each, level + 1)}" for key, each in value.items()
        ]
        return "{\n" + ",\n".join(lines) + "\n" + " " * level + "}"

    path.write_text(text(content, 0) + "\n", "utf-8", newline="\n")


def main():
    differs = subprocess.run(
        ["git", "diff", "--quiet", RELEASE, "clusterwidgets", "docs"], cwd=ROOT
    ).returncode
    if differs or Path(cw.__file__).parents[1] != ROOT:
        raise SystemExit(f"This runs only on the package as it was at commit {RELEASE}.")
    for folder in (TABLES, SAVED, HERE / "manual"):
        if folder.exists():
            raise SystemExit(f"{folder.name}/ exists, and must never be written again.")
        folder.mkdir()
    write_tables()
    write_saved()
    write_manual()


if __name__ == "__main__":
    main()
