"""Made-up files under the names that the manual's examples use, for its tests and its pictures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlsxwriter

import clusterwidgets as cw


def customers(count, seed, pace=1.0):
    rng = np.random.default_rng(seed)
    kind = rng.choice(3, count, p=[0.5, 0.3, 0.2])
    usual = np.array([[2, 25, 40], [12, 20, 6], [4, 140, 20]])[kind]
    visits, basket, days_away = (usual * rng.lognormal(0, 0.25, usual.shape) * [pace, 1, 1]).T
    satisfaction = rng.normal(np.array([5, 8, 7])[kind], 1.2).round().clip(1, 10)
    return pd.DataFrame(
        {
            "customer_id": 10_000 * seed + np.arange(count),
            "joined": (pd.Timestamp("2020") + pd.to_timedelta(rng.integers(1500, size=count), "D")).date,
            "visits": visits.round(1),
            "basket": basket.round(2),
            "days_away": days_away.round().astype(int),
            "satisfaction": np.where(rng.random(count) < 0.04, 99, satisfaction).astype(int),
            "age": rng.normal(np.array([45, 33, 52])[kind], 9).clip(18).astype(int),
            "region": rng.choice(["North", "South", "East", "West"], count),
            "member": np.where(rng.random(count) < np.array([0.1, 0.8, 0.5])[kind], "yes", "no"),
            "card": rng.choice(["tin", "silver", "gold"], count),
        }
    )


def write_survey(path, rng):
    answers = dict(enumerate(["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"], 1))
    usual = np.array([[4.5, 4.5, 2, 3], [2.5, 2, 4.5, 4.5], [2, 2.5, 3, 1.5]])[rng.integers(3, size=200)]
    table = pd.DataFrame(rng.normal(usual, 0.7).round().clip(1, 5), columns=["q1", "q2", "q3", "q4"])
    labels = dict.fromkeys(table, answers)
    pyreadstat.write_sav(table.assign(age=rng.integers(18, 80, 200)), path, variable_value_labels=labels)


def write_provinces(path, rng):
    names = [f"{side} {land}" for land in ("Coast", "Hills", "Plain") for side in ("North", "South", "West")]
    values = rng.lognormal([12, 9, 11], 0.5, (len(names), 3)).round()
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("2023")
        rows = [["Employment by province"], [], ["Province", "Services", "Farming", "Industry"]]
        rows += [[name, *row] for name, row in zip([*names, "Total"], [*values, values.sum(0)], strict=True)]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def grouped(rng, rows, columns, groups=4, spread=0.5):
    return rng.normal(rng.normal(size=(groups, columns))[np.arange(rows) % groups], spread).round(3)


def write_all(folder: Path):
    rng = np.random.default_rng(0)
    cw.datasets.usarrests().to_csv(folder / "states.csv")
    customers(600, seed=5).to_csv(folder / "customers.csv", index=False)
    customers(400, seed=6, pace=0.7).to_csv(folder / "june.csv", index=False)
    write_survey(folder / "survey.sav", rng)
    write_provinces(folder / "provinces.xlsx", rng)

    places = grouped(rng, 300, 3, spread=0.1) * [4, 4, 100] + [-20, 178, 300]
    pd.DataFrame(places.round(2), columns=["lat", "long", "depth"]).to_csv(folder / "quakes.csv", index=False)
    countries = pd.Index([f"Country {number}" for number in range(40)], name="country")
    life = pd.DataFrame(60 + grouped(rng, 40, 8).cumsum(axis=1), countries, range(1970, 2010, 5))
    life.round(1).to_csv(folder / "life-expectancy.csv")

    samples = pd.Index([f"S{number}" for number in range(24)], name="sample")
    genes = pd.Index([f"gene {number}" for number in range(120)], name="gene")
    pd.DataFrame(grouped(rng, 120, 24, 6), genes, samples).to_csv(folder / "genes.csv")
    kinds = {"tissue": ["heart", "liver", "kidney"] * 8, "treatment": ["control", "treated"] * 12}
    pd.DataFrame(kinds, samples).to_csv(folder / "samples.csv")

    topics = ["The parcel came late", "The price is fair", "The screen broke", "The staff were kind"]
    texts = [f"{topics[row % 4]} with order {row}." for row in range(200)]
    reviews = pd.DataFrame({"review": texts, "embedding": list(grouped(rng, 200, 32))})
    reviews.to_parquet(folder / "reviews.parquet")
    pd.DataFrame(grouped(rng, 2000, 3)).add_prefix("x").to_parquet(folder / "rows.parquet")
