"""Which columns are clustered on: what is no measurement goes, and nothing else does."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.decomposition import PCA

import clusterwidgets as cw
from clusterwidgets.analysis.inputs.building import build_space
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.engine.runtime import memory

N = 120
RANDOM = np.random.default_rng(0)
BASE = pd.DataFrame(RANDOM.normal(size=(N, 4)).round(2), columns=list("abcd"))
COUNTER = np.arange(1, N + 1)


def between(least, greatest):
    return RANDOM.integers(least, greatest + 1, N)


def distinct(least, greatest):
    return RANDOM.choice(np.arange(least, greatest), N, replace=False)


def words(*levels):
    return RANDOM.choice(levels, N)


def each(names, values, *more):
    return [(name, values, *more) for name in names.split(", ")]


def beside(name, values, table=BASE):
    return pd.concat([pd.Series(values, name=name), table], axis=1)


def variables(table, **options):
    return build_space(table, options).variables


NO_MEASUREMENTS = [
    *each(
        "CUSTID, custid, Customer Key, AreaKey, ID#, id_cliente, Código, Kundennummer",
        distinct(1, 9000),
        "identifier",
    ),
    *each(
        "iso_num, ISO3N, code_client, Artikel-Nr., patient_no, subject, zip, code postal",
        distinct(4, 900),
        "identifier",
    ),
    *each("S.No, Sl_No, Sr. No., N°, Nr, X, Unnamed: 0, num_cliente", COUNTER + 100, "identifier"),
    *each("district, docno, provnum, pid, Phone", distinct(100_000, 900_000), "identifier"),
    *each("STATE_FIPS, store_id, PatientID", between(1, 20), "identifies groups"),
    *each("site, Batch", between(1, 7), "codes"),
    ("Chick", np.repeat(np.arange(1, 11), 12), "identifies groups"),
    *each("V1, bird, t", COUNTER, "counts the rows"),
    ("index", np.tile(np.arange(1, 31), 4), "counts the rows of each group"),
    *each(
        "year, YEAR, Año, Année, Geburtsjahr, yearBuilt, Year_Birth, yr_sold", between(1950, 2020), "a year"
    ),
    ("model year", between(70, 82), "a year"),
    *each("Month, mes, Mois, Monat, birth_month, Day, day_of_week, hour", between(1, 7), "part of a date"),
    *each("date, order_date, Fecha", between(20200101, 20200131), "dates"),
    *each("target, Class, label, true_label, Clase, Diagnosis, V1", between(0, 2), "a known class"),
    *each("target, Outcome", between(0, 1), "a known class"),
    ("target", RANDOM.normal(size=N), "the target"),
    *each(
        "QCL_1, CLU4_1, TSC_3051, cluster, Cluster4, kmeans_label, Conglomerado",
        between(1, 4),
        "earlier cluster",
    ),
    *each(
        "Region, race, Sexo, Geschlecht, tipo_cliente, carType, marital_status, region_code",
        between(1, 4),
        "codes",
    ),
    *each("Channel, Filiale2, side", between(1, 2), "codes"),
    ("total", 100 + RANDOM.choice([-0.1, 0, 0.1], N), "constant but for rounding"),
]

MEASUREMENTS = [
    *each(
        "cluster_size, class_size, group_size, n_clusters, Family, children, NoOfPools, Number", between(1, 6)
    ),
    *each(
        "rating, q7, satisfaction, age_group, code_quality, ID1, day3, health_status, education_num",
        between(1, 5),
    ),
    *each("visits_per_month, drinks_week, days, years, months_in_job, hours, YearsAtCompany", between(0, 11)),
    *each("smoker, has_id, is_urban_region, vs, phone", between(0, 1)),
    *each("bathrooms, n_cars, kids", between(1, 2)),
    *each(
        "paid, acid, humid, lipid, NumEmpresas, lines_of_code, price_index, income, Area", distinct(5, 90_000)
    ),
    *each("amount_paid, population, num_steps, weight, Madrid, ozono", np.sort(distinct(10_000, 90_000))),
    *each("rank, Ranking, puesto, age", COUNTER),
    *each("stress, bedrooms, tenure", np.sort(RANDOM.poisson(2, N))),
    *each("score, visits", np.repeat(np.arange(1, 7), 20)),
    *each("sales_last_year, income_per_year, weight_g", between(1500, 2100) + between(0, 900)),
    *each("ID, year, month, cluster_distance, type, code", RANDOM.normal(20, 3, N)),
    *each("city, state, industry", between(9, 60)),
    *each("year, id, day", RANDOM.poisson(0.4, N)),
    *each("total, Fall, obs, COD", between(50, 150)),
]


@pytest.mark.parametrize(
    ("name", "values", "reason"), NO_MEASUREMENTS, ids=[case[0] for case in NO_MEASUREMENTS]
)
def test_what_is_no_measurement_is_left_out_with_its_reason_until_it_is_asked_for(name, values, reason):
    table = beside(name, values)
    space = build_space(table, {})
    assert space.variables == list("abcd")
    assert reason in space.left_out[name]
    as_numbers = squareform(pdist(zscore(table.to_numpy(float), ddof=1)))
    for asked in ({"include": name}, {"types": {name: "numeric"}}, {"columns": list(table)}):
        assert np.allclose(cw.distances(table, **asked), as_numbers)


@pytest.mark.parametrize(("name", "values"), MEASUREMENTS, ids=[case[0] for case in MEASUREMENTS])
def test_a_measurement_stays(name, values):
    assert variables(beside(name, values)) == [name, *"abcd"]


@pytest.mark.parametrize("seed", range(20))
def test_no_table_of_measurements_loses_a_column_or_a_row_however_it_is_sorted(seed):
    random, n = np.random.default_rng(seed), [15, 40, 300, 5000][seed % 4]
    table = pd.DataFrame(
        {
            "pulse": random.normal(70, 9, n).round(),
            "spend": random.lognormal(5, 1.5, n).round(),
            "stock": random.lognormal(4, 2, n).round(1),
            "sick": random.poisson(3, n),
            "mood": random.integers(1, 8, n),
            "smoker": np.arange(n) % 2,
        }
    )
    table = table[random.permutation(table.columns)]
    space = build_space(table.sort_values(table.columns[0], ascending=seed % 3 > 0), {})
    assert (space.variables, space.n) == (list(table), n)


def test_a_number_that_brings_traits_of_its_own_names_a_subject_but_one_with_its_square_stays():
    number = RANDOM.permutation(np.arange(N) % 40 + 1)
    table = beside("prof", number)
    assert "prof" not in variables(table.assign(beauty=RANDOM.normal(size=41)[number]))
    assert "prof" in variables(table)
    assert "prof" in variables(table.assign(square=(number - 20) ** 2, band=number // 5))


def test_ranks_stay_when_the_table_is_sorted_by_one():
    table = pd.DataFrame(
        {"anna": COUNTER, "ben": RANDOM.permutation(COUNTER), "cy": RANDOM.permutation(COUNTER)}
    )
    assert variables(table) == list(table)


def test_a_bare_array_and_the_middle_of_a_wide_table_are_taken_as_given():
    assert len(variables(beside("n", COUNTER).to_numpy())) == 5
    genes = (
        pd.DataFrame(RANDOM.poisson(9, (N, 400))).add_prefix("g").rename(columns={"g0": "id", "g200": "SEX"})
    )
    assert variables(genes.assign(id=COUNTER)) == list(genes)[1:]


@pytest.mark.parametrize("coding", [(0, 1), (1, 2), ("No", "Yes"), (False, True), ("non", "oui")])
def test_yes_or_no_among_other_answers_is_an_answer(coding):
    answers = RANDOM.integers(2, size=N)
    ratings = pd.DataFrame({f"q{item}": between(1, 5) for item in range(5)} | {"age": between(18, 80)})
    expected = squareform(pdist(zscore(beside("q9", answers, ratings), ddof=1)))
    assert np.allclose(cw.distances(beside("q9", np.array(coding)[answers], ratings)), expected)


def test_a_files_own_account_counts():
    table = BASE.assign(v1=distinct(1, 900), v2=between(1, 4), v3=between(1, 5), v4=RANDOM.normal(size=N))
    table = table.assign(status=between(1, 3), v5=between(1, 5))
    table.attrs = {
        "variable_labels": {
            "v1": "Respondent ID",
            "v2": "Cluster Number of Case",
            "v3": "How would you rate your region",
        },
        "value_labels": {"status": {1: "Low", 2: "Medium", 3: "High"}},
        "roles": {"v4": "meta"},
    }
    assert variables(table) == [*"abcd", "v3", "status", "v5"]


@pytest.mark.parametrize("options", [{"metric": "gower"}, {"method": "twostep"}])
@pytest.mark.parametrize("form", ["%m/%d/%Y 0:00", "%Y-%m-%d", "%d.%m.%y", "%d %b %Y", "%H:%M", None])
@pytest.mark.parametrize("days", [5, 60])
def test_dates_are_no_categories(options, form, days):
    dates = pd.Series(pd.Timestamp("2013-01-04") + pd.to_timedelta(between(0, days) * 25, "h"))
    table = BASE.assign(seen=dates.dt.strftime(form) if form else dates.dt.date, shop=words("x", "y", "z"))
    part = cw.explore(table, k=2, **options).partition
    assert part.variables == [*"abcd", "shop"]
    assert "seen (dates or times)" in repr(part)


def test_a_table_of_mostly_categories_is_clustered_on_them():
    table = pd.DataFrame(
        {name: words("p", "q", "r") for name in "uvw"} | {"sex": between(1, 2), "age": BASE.a}
    )
    table["class"], table["town"] = words("e", "p"), [f"town {each}" for each in between(1, 50)]
    unequal = sum(
        squareform(pdist(pd.factorize(table[name])[0][:, None], "hamming")) for name in [*"uvw", "sex"]
    )
    expected = (unequal + squareform(pdist(table[["age"]] / np.ptp(table.age)))) / 5
    assert np.allclose(cw.distances(table), expected)
    assert variables(table, ignore=["u", "v", "w"]) == ["sex", "age"]
    assert variables(table, include="class") == [*"uvw", "sex", "age", "class"]
    assert variables(table.join(BASE)) == ["age", *"abcd"]
    assert variables(table, convention="r") == ["age"]


def test_categories_too_many_for_a_matrix_come_with_ways_out(monkeypatch):
    monkeypatch.setattr(memory, "fits", lambda needed: needed < 20_000_000)
    table = pd.DataFrame(RANDOM.choice(list("pqr"), (5000, 3)), columns=list("uvw")).assign(
        x=RANDOM.random(5000)
    )
    with pytest.raises(Refusal, match="memory") as refusal:
        cw.explore(table)
    found = [cw.explore(table, **remedy.change).partition.variables for remedy in refusal.value.remedies]
    assert found == [[*"uvwx"], ["x"]]


def test_a_table_with_nothing_to_cluster_on_offers_what_it_has():
    table = pd.DataFrame({"year": between(1990, 2020), "month": between(1, 12)})
    with pytest.raises(Refusal, match=r"'year' \(a year\)") as refusal:
        cw.hierarchical(table)
    assert variables(table, **refusal.value.remedies[0].change) == ["year", "month"]


def test_what_is_left_out_still_describes_the_clusters():
    table = BASE.assign(
        year=between(2001, 2003), region=between(1, 15), row_id=COUNTER, zip=distinct(1000, 9000)
    )
    ex = cw.explore(table, k=2)
    assert [each["name"] for each in ex._scene["json"]["annotations"]] == ["region", "year", "zip"]
    assert ex.partition.crosstab("region").counts.columns.tolist() == list(range(1, 16))
    assert "year" in repr(ex.partition.profile("annotations"))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("options", [{}, {"metric": "gower"}, {"convention": "spss", "standardize": "z"}])
def test_what_varies_only_by_rounding_is_constant(dtype, options):
    sizes = cw.datasets.iris().iloc[:, :4].astype(dtype)
    shares = sizes.div(sizes.sum(axis=1), axis=0)
    table = shares.assign(all=shares.sum(axis=1))
    assert table["all"].nunique() > 1
    assert np.allclose(cw.distances(table, **options), cw.distances(shares.assign(all=1.0), **options))
    space = build_space(table, options)
    assert np.allclose(build_space(table, space.pinned()).distances.square(), space.distances.square())


@pytest.mark.parametrize("values", [1e9 + BASE.a / 100, 1e-30 * BASE.a, 2**52 + between(0, 3)])
def test_small_differences_that_are_real_stay(values):
    assert "e" in variables(BASE.assign(e=values))


def scores(count):
    return PCA(count).fit_transform(RANDOM.normal(size=(N, 60)) * np.geomspace(9, 0.5, 60))


def unit_vectors():
    vectors = RANDOM.normal(size=(N, 32)) * np.geomspace(3, 1, 32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(scores(50)),
        pd.DataFrame(scores(2)),
        pd.DataFrame(scores(50).round(3)).add_prefix("V"),
        pd.DataFrame(scores(50)[::2]).add_prefix("PC_"),
        pd.DataFrame(scores(5)[:90]).add_prefix("Dim."),
        pd.DataFrame(scores(2) + 3).add_prefix("UMAP"),
        pd.DataFrame(unit_vectors().astype(np.float32)),
        pd.DataFrame(7 * unit_vectors()).add_prefix("emb_"),
    ],
)
def test_scores_and_embeddings_keep_their_spreads(table):
    assert np.allclose(cw.distances(table), squareform(pdist(table)))
    assert np.allclose(
        cw.distances(table, standardize="z"), squareform(pdist(zscore(table.astype(float), ddof=1)))
    )
    assert "Unstandardised" not in repr(cw.check(table))


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(RANDOM.normal(size=(N, 9)) * np.geomspace(9, 1, 9)).pipe(lambda x: x - x.mean()),
        pd.DataFrame(RANDOM.integers(1, 8, (N, 4))).add_prefix("PC"),
        pd.DataFrame(RANDOM.uniform(1, [5, 50, 500], (N, 3))).add_prefix("dim"),
        BASE.assign(PC1=BASE.a**3, PC2=BASE.b**3),
    ],
)
def test_other_columns_are_still_standardised(table):
    assert np.allclose(cw.distances(table), squareform(pdist(zscore(table, ddof=1))))


def test_a_few_numbers_beside_many_scores_describe_them():
    table = pd.DataFrame(scores(20)).add_prefix("PC")
    assert np.allclose(cw.distances(table.assign(reads=distinct(500, 9000))), squareform(pdist(table)))


def test_the_most_variable_rows_are_kept_when_columns_are_clustered():
    genes = pd.DataFrame(RANDOM.normal(size=(300, 60)) * RANDOM.uniform(1, 9, (300, 1))).add_prefix("sample")
    kept = genes.loc[genes.var(axis=1).nlargest(50).index]
    found = cw.distances(genes, of="columns", most_variable=50, metric="pearson")
    assert np.allclose(found, 1 - kept.corr())
    part = cw.hierarchical(genes, of="columns", most_variable=50).cut(3)
    assert part.predict(genes).equals(cw.hierarchical(kept, of="columns").cut(3).predict(kept))
    assert "250 rows left out for varying least" in repr(part)


def test_r_takes_logical_columns_for_asymmetric_and_the_rest_as_stored():
    flags = RANDOM.random((N, 3)) < 0.4
    table = pd.DataFrame(flags, columns=list("uvw")).assign(
        region=between(1, 5), pain=words("low", "mid", "high")
    )
    # As daisy's manual has it: a pair that is absent in both rows does not count.
    either, one = (flags[:, None] | flags).sum(axis=2), (flags[:, None] ^ flags).sum(axis=2)
    region, pain = table.region.to_numpy(), table.pain.to_numpy()
    expected = (one + np.abs(region[:, None] - region) / 4 + (pain[:, None] != pain)) / (either + 2)
    assert np.allclose(cw.distances(table, metric="gower", convention="r"), expected)
    symmetric = cw.distances(
        table[list("uvw")], metric="gower", convention="r", types=dict.fromkeys("uvw", "binary")
    )
    assert np.allclose(symmetric, one / 3)


@pytest.mark.parametrize("mean", [0.2, 20])
def test_a_telling_name_is_judged_anywhere_in_a_wide_table(mean):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.poisson(mean, (60, 400))).add_prefix("day_")
    aside = {
        "PatientID": random.permutation(60),
        "Año": random.integers(2001, 2020, 60),
        "class": [1, 2, 3] * 20,
    }
    genes = {name: random.poisson(mean, 60) for name in ("ID1", "CD4", "BID", "ARID1A")}
    words = {name: random.poisson(mean, 60) for name in ("label", "year", "type") if mean < 1}
    for name, cells in (aside | genes | words).items():
        table.insert(200, name, cells)
    assert set(table).difference(cw.kmeans(table, 2).variables) == set(aside)
