"""Great-circle distance, against scikit-learn's haversine formula and geometry in 3-D."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from changing import settings
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.pairwise import haversine_distances

import clusterwidgets as cw
from clusterwidgets.data.refusals import Refusal
from clusterwidgets.engine.linkage import agglomerate

RADIUS = 6371.0088
DATE_LINE = pd.DataFrame(
    {
        "latitude": [-17, -17.1, -16.9, -17.05, -17.2, -16.8, 10, 10.1, 10.2],
        "longitude": [179.9, 179.8, 179.7, -179.9, -179.8, -179.7, 100, 100.1, 100.2],
    }
)
# The first release clustered `DATE_LINE` into these. Never write them again.
VERSION_1 = Path(__file__).parent / "places_version_1"


def world(n):
    """Four groups round the globe, in turn. The first lies on the date line, and the second at Greenwich."""
    centres = np.array([[-17, 180], [51, 0], [-30, -70], [20, 100]])[np.arange(n) % 4]
    lat, lon = np.random.default_rng(0).normal(centres, 4).T
    return pd.DataFrame({"lat": lat, "lon": (lon + 180) % 360 - 180})


WORLD = world(120)


def kilometres(first, second=None):
    return RADIUS * haversine_distances(np.radians(first), None if second is None else np.radians(second))


def in_space(places):
    lat, lon = np.radians(np.asarray(places)).T
    return RADIUS * np.c_[np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]


def measure_of(table, **options):
    return cw.hierarchical(table, **options).space.measure.name


def test_distances_are_the_haversine_formula():
    awkward = [[90, 0], [90, 77], [-90, 5], [0, 180], [0, -180], [0, 0], [33, 20], [-33, -160], [5, 359.5]]
    places = pd.DataFrame([*awkward, *WORLD.to_numpy()], columns=["lat", "lon"])
    found, expected = cw.distances(places, metric="haversine").to_numpy(), kilometres(places)
    # Either formula loses half its digits at the antipodes.
    opposite = expected > 20_015
    assert_allclose(found[~opposite], expected[~opposite], rtol=1e-10, atol=1e-9)
    assert_allclose(found[opposite], np.pi * RADIUS, atol=1e-3)
    assert opposite[6, 7]
    assert found[0, 1] == found[3, 4] == 0


def test_millimetres_are_measured():
    places = pd.DataFrame({"lat": [48.85, 48.85 + 1e-8, 0, 0], "lon": [2.35, 2.35, 180 - 1e-8, 1e-8 - 180]})
    found = cw.distances(places).to_numpy()
    assert_allclose([found[0, 1], found[2, 3]], RADIUS * np.radians([1e-8, 2e-8]), rtol=1e-4)


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [
        ("LAT", "LONG"),
        ("lat", "lng"),
        ("Latitud", "Longitud"),
        ("Latitude (°N)", "Longitude (°E)"),
        ("Breitengrad", "Längengrad"),
        ("Breite", "LAENGE"),
        ("decimalLatitude", "decimalLongitude"),
        ("station_lat", "station_lon"),
    ],
)
def test_the_columns_are_found_by_name_in_any_order(latitude, longitude):
    table = pd.DataFrame({longitude: WORLD.lon, latitude: WORLD.lat})
    assert_allclose(cw.distances(table), kilometres(WORLD), atol=1e-6)
    wider = table.assign(population=np.arange(120.0), long_term=1.5)
    assert_allclose(cw.distances(wider, metric="great_circle"), kilometres(WORLD), atol=1e-6)


def test_of_two_pairs_the_named_one_is_taken():
    trips = pd.concat([WORLD.add_prefix("from_"), (WORLD / 2).add_prefix("to_")], axis=1)
    assert cw.hierarchical(trips, metric="great_circle").variables == ["from_lat", "from_lon"]
    assert_allclose(cw.distances(trips, columns=["to_lon", "to_lat"]), kilometres(WORLD / 2), atol=1e-6)
    assert measure_of(trips, columns=["from_lat", "to_lon"]) == "euclidean"


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        (WORLD.assign(name=[f"p{i}" for i in range(120)], altitude=0, blank=np.nan), {}, "great_circle"),
        (WORLD.assign(lat=0), {}, "great_circle"),
        (WORLD.assign(depth=WORLD.lat**2), {"ignore": ["depth"]}, "great_circle"),
        (WORLD.assign(depth=WORLD.lat**2), {}, "euclidean"),
        (WORLD, {"convention": "r"}, "euclidean"),
        (WORLD, {"convention": "spss"}, "sqeuclidean"),
        (WORLD, {"standardize": "range"}, "euclidean"),
        (WORLD, {"weights": [1, 2]}, "euclidean"),
        (WORLD * 1e5, {}, "euclidean"),
        (np.radians(WORLD).add_suffix("_rad"), {}, "euclidean"),
        (WORLD.abs().set_axis(["Breite", "Länge"], axis=1), {}, "euclidean"),
        (WORLD.set_axis(["latency", "longevity"], axis=1), {}, "euclidean"),
    ],
)
def test_it_is_the_default_for_places_alone(table, options, expected):
    assert measure_of(table, **options) == expected


def test_the_menu_offers_it_only_for_a_pair_in_degrees():
    def offered(table):
        return "great_circle" in settings(cw.hierarchical(table))["metric"].choices

    assert offered(WORLD.assign(depth=WORLD.lat**2))
    assert not any(map(offered, [cw.datasets.usarrests(), WORLD * 1e5, WORLD[["lat"]]]))


@pytest.mark.parametrize(("column", "value"), [("lat", 90.5), ("lat", -91), ("lon", 361), ("lon", -181)])
def test_a_value_out_of_range_names_its_row(column, value):
    table = DATE_LINE.set_axis(["lat", "lon"], axis=1).set_axis([*"abcdefghi"])
    part = cw.hierarchical(table).cut(2)
    table.loc["e", column] = value
    with pytest.raises(Refusal, match=f"Row 'e' has a {column}"):
        cw.hierarchical(table)
    with pytest.warns(UserWarning, match=f"row 'e', it has a {column}"):
        assert part.predict(table).dropna().index.tolist() == [*"abcdfghi"]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (WORLD.to_numpy(), {}),
        (WORLD.assign(lat=WORLD.lat.mask(WORLD.index == 3, 99)), {}),
        (WORLD.assign(depth=WORLD.lat**2), {"include": ["depth"]}),
        (WORLD, {"of": "columns"}),
        (WORLD, {"missing": "impute"}),
        (WORLD, {"standardize": "z"}),
        (WORLD, {"transform": "auto"}),
    ],
)
def test_every_remedy_works(table, options):
    options = {"metric": "great_circle", **options}
    with pytest.raises(Refusal) as refusal:
        cw.hierarchical(table, **options)
    assert refusal.value.remedies
    for remedy in refusal.value.remedies:
        cw.hierarchical(table, **options | remedy.change)


def test_the_explorer_joins_places_across_the_date_line(tmp_path):
    DATE_LINE.to_csv(tmp_path / "places.csv", index=False)
    ex = cw.explore(cw.read_table(tmp_path / "places.csv"))
    assert ex.labels.tolist() == [1] * 6 + [2] * 3
    assert ex.partition.describe_method() == "Ward linkage, Great-circle distance in km"
    assert_allclose(ex.partition.profile().means["longitude"], [180, 100.1])
    assert ex.partition.discriminant().predict(DATE_LINE).tolist() == ex.labels.tolist()
    ex.configure(method="twostep", standardize="z")
    assert "z-scores" in ex.partition.describe_method()
    ex.configure(method=None, standardize="auto")
    assert ex.labels.tolist() == [1] * 6 + [2] * 3


@pytest.mark.parametrize("from_zero", [False, True])
def test_centres_and_statistics_are_those_of_the_globe(from_zero):
    table = WORLD.assign(lon=WORLD.lon % 360) if from_zero else WORLD
    ex = cw.explore(table[["lon", "lat"]], k=4)
    part, points = ex.partition, in_space(WORLD)
    assert adjusted_rand_score(np.arange(120) % 4, part.labels) == 1

    means = pd.DataFrame(points).groupby(part.members).mean().to_numpy()
    assert_allclose(in_space(part.centers), RADIUS * means / np.linalg.norm(means, axis=1, keepdims=True))
    assert part.centers.lon.between(*((0, 360) if from_zero else (-180, 180))).all()
    assert part.wss == pytest.approx(np.square(points - means[part.members - 1]).sum())
    expected = silhouette_score(kilometres(WORLD), part.members, metric="precomputed")
    assert part.silhouette == pytest.approx(expected)
    own = kilometres(WORLD, part.centers)[np.arange(120), part.members - 1]
    assert_allclose(ex.table()["cluster_distance"], own)
    assert_allclose(pdist(cw.pca(table, metric="great_circle").scores), pdist(points))

    new = pd.DataFrame(np.random.default_rng(1).uniform([-90, -180], [90, 360], (300, 2)), columns=[*WORLD])
    nearest = kilometres(new, part.centers).argmin(axis=1) + 1
    assert part.predict(new).tolist() == part.predict(new[["lon", "lat"]].to_numpy()).tolist() == [*nearest]


@pytest.mark.parametrize("middle", [(40, -3), (-17, 180), (-30, -70), (20, 100)])
def test_the_map_has_north_up_and_east_to_the_right(middle):
    places = pd.DataFrame(np.random.default_rng(0).normal(middle, [1, 4], (200, 2)), columns=["lat", "lon"])
    found = cw.pca(places, metric="great_circle").correlations
    assert min(found.loc["lon", "PCo1"], found.loc["lat", "PCo2"]) > 0.9


@pytest.mark.parametrize("small", [4000, 10])
@pytest.mark.parametrize("method", ["ward", "centroid", "single", "complete", "average"])
def test_trees_equal_scipys_on_arcs_or_on_points(method, small, monkeypatch):
    monkeypatch.setattr(agglomerate, "SMALL", small)
    given = in_space(WORLD) if method in ("ward", "centroid") else squareform(kilometres(WORLD), checks=False)
    tree = cw.hierarchical(WORLD, method=method)
    assert_allclose(tree.linkage, linkage(given, method))
    assert not tree.tied_cuts(20).any()


@pytest.mark.parametrize("method", [None, "single"])
def test_a_hundred_thousand_places_need_no_matrix(method):
    part = cw.hierarchical(world(100_000), method=method).cut(4)
    assert adjusted_rand_score(np.arange(100_000) % 4, part.labels) == 1


def test_density_methods_count_in_kilometres_with_a_k_d_tree_too():
    places = world(1200)
    part, matrix = cw.density(places, "dbscan", radius=2500, min_samples=320), kilometres(places)
    assert_allclose(part.model.core_distances, np.sort(matrix)[:, 319])
    radius = float(np.median(part.model.core_distances))
    expected = DBSCAN(radius, min_samples=320, metric="precomputed").fit(matrix).core_sample_indices_
    assert cw.density(places, "dbscan", radius=radius, min_samples=320).model.anchors.tolist() == [*expected]
    # Ties can change the walk within a group, but not the steps between groups.
    expected = OPTICS(min_samples=5, metric="precomputed").fit(matrix).reachability_
    found = cw.density(places, "optics", min_samples=5).model.reachability
    assert_allclose(np.sort(found)[-3:], np.sort(expected)[-3:])


def test_k_means_works_on_the_globe(tmp_path):
    part = cw.kmeans(DATE_LINE, 2)
    part.save(tmp_path / "a.cw")
    points = in_space(DATE_LINE)
    cost = sum(((some - some.mean(axis=0)) ** 2).sum() for some in (points[:6], points[6:]))
    explored = cw.explore(DATE_LINE, method="mixture", k=2, metric="euclidean")
    explored.configure(method="kmeans", metric=None)
    refined = cw.hierarchical(DATE_LINE).cut(2).refine()
    for each in (
        part,
        refined,
        explored.partition,
        pickle.loads(pickle.dumps(part)),
        cw.load(tmp_path / "a.cw"),
    ):
        assert each.labels.tolist() == each.predict(DATE_LINE).tolist() == [1] * 6 + [2] * 3
        assert_allclose([each.cost, each.wss], cost)
        assert_allclose(each.final_centers.abs(), [[17.01, 180], [10.1, 100.1]], atol=0.01)
        assert len(each.tables()) >= 5
    assert cw.kmeans(DATE_LINE, start=part.final_centers).labels.equals(part.labels)
    assert_allclose(cw.elbow(DATE_LINE, max_k=3).table["wss"][2], cost)
    assert cw.pca(DATE_LINE).loadings.shape == (2, 2)


@pytest.mark.parametrize("method", ["mixture", "twostep"])
def test_a_flat_map_is_refused_where_it_would_part_a_cluster(method):
    polar = pd.DataFrame({"lat": np.linspace(86, 89, 9), "lon": np.linspace(-150, 150, 9)})
    for places in (DATE_LINE, polar):
        with pytest.raises(Refusal, match="flat map") as refusal:
            cw.explore(places, method=method, k=2)
        for remedy in refusal.value.remedies:
            assert cw.explore(places, **{"method": method, "k": 2, **remedy.change}).k == 2
    regional = DATE_LINE.assign(longitude=DATE_LINE["longitude"] % 360)
    assert cw.explore(regional, method=method, k=2).labels.tolist() == [1] * 6 + [2] * 3


def test_a_profile_keeps_a_cluster_whole_where_places_go_all_round():
    places = pd.DataFrame({"lat": [0, 1] * 8, "lon": np.repeat([176, -178, -2, 4, 89, 91, -89, -91], 2)})
    profile = cw.hierarchical(places).cut(4).profile()
    assert_allclose(sorted(profile.means["lon"]), [-90, 1, 90, 179])
    assert profile.sds["lon"].max() < 4


def test_a_result_is_saved_and_loaded(tmp_path):
    part = cw.hierarchical(WORLD.assign(depth=1.5 * WORLD.lat), metric="haversine").cut(4)
    part.save(tmp_path / "a.cw")
    loaded = cw.load(tmp_path / "a.cw")
    assert loaded.centers.equals(part.centers)
    assert loaded.predict(WORLD).equals(part.labels)


@pytest.mark.parametrize("data", [None, DATE_LINE])
@pytest.mark.parametrize("name", ["cut", "explorer", "kmedoids", "twostep"])
def test_a_file_of_version_1_keeps_its_measure(name, data):
    loaded = cw.load(VERSION_1 / f"{name}.cw", data)
    part = getattr(loaded, "partition", loaded)
    assert part.describe_method().endswith("z-scores")
    assert adjusted_rand_score(part.labels, np.repeat([0, 1, 2], 3)) == 1
    assert part.predict(DATE_LINE).equals(part.labels)
    if name == "explorer":
        loaded.configure(method="average")
        assert "Euclidean" in loaded.partition.describe_method()
