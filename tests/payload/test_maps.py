"""Places, as the map gets them and as its figure draws them."""

import re
import xml.etree.ElementTree as ET

import geopandas
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor
from shapely import LineString, MultiPolygon, Polygon, box
from widgets.wire import ask

import clusterwidgets as cw
from clusterwidgets.widgets.figures import figure_of

SVG = "{http://www.w3.org/2000/svg}"


def towns(**change):
    places = {
        "lat": [-17.8, -18.1, -21.1, -13.8, -16.4, -19.0],
        "lon": [177.4, 178.4, -175.2, -171.8, 179.4, 190.1],
    }
    names = ["Nadi", "Suva", "Neiafu", "Apia", "Labasa", "Alofi"]
    return pd.DataFrame({**places, "a": [1.5, 2, 9, 8, 1, 9.5], "b": [3, 2.5, 8, 9, 2, 7], **change}, names)


def explored(table):
    return cw.explore(table, columns=["a", "b"], k=2)


def test_only_a_table_with_places_gets_a_map(tmp_path):
    assert explored(towns())._scene["json"]["hasPlaces"]
    plain = explored(towns().drop(columns="lon"))
    with pytest.raises(ValueError, match="needs a latitude and a longitude"):
        plain.save_figure(tmp_path / "a.svg", "map")


def test_places_on_both_sides_of_the_date_line_lie_together():
    ex = explored(towns())
    assert ask(ex, "map")["result"]["bounds"] == pytest.approx([177.4, -21.1, 190.1, -13.8])
    root = ET.fromstring(figure_of(ex._state, "map").svg)
    across = {each.text: float(each.get("x")) for each in root.iter(f"{SVG}text")}
    assert sorted(towns().index, key=across.get) == ["Nadi", "Suva", "Labasa", "Neiafu", "Apia", "Alofi"]
    assert across["178°E"] < across["180°"] < across["178°W"]


def test_bad_coordinates_are_named_and_the_rest_is_drawn():
    ex = explored(towns(lat=[-17.8, 181, np.nan, -13.8, -16.4, -19.0]))
    found = ask(ex, "map")["result"]
    assert found["notes"] == [
        "1 row is not drawn, for having no coordinates: Neiafu.",
        "1 row is not drawn, for having coordinates out of range: Suva.",
    ]
    assert np.isfinite(found["latitudes"]).sum() == 4


def provinces():
    lake = Polygon(box(0, 40, 8, 48).exterior, [box(2, 42, 6, 46).exterior])
    islands = MultiPolygon([box(9, 40, 12, 43), box(9, 45, 12, 48, ccw=False)])
    shapes = [lake, islands, Polygon(), None, LineString([(13, 40), (14, 48)]), box(15, 40, 16, 48)]
    return geopandas.GeoDataFrame(towns().drop(columns=["lat", "lon"]), geometry=shapes, crs=4326)


@pytest.mark.parametrize(
    "system", [4326, 3035, None], ids=["degrees", "projected", "metres of no known system"]
)
def test_shapes_keep_their_holes_and_islands_whichever_way_they_are_wound(system, tmp_path):
    table = provinces().to_crs(system or 3035).set_crs(system, allow_override=True)
    ex = explored(table)
    ex.colors = {ex.labels["Nadi"]: "#ff0000"}
    found = ask(ex, "map")["result"]
    assert (found["isPlanar"], found["notes"]) == (
        not system,
        ["2 rows are not drawn, for having no shape: Neiafu, Apia."],
    )
    picture = Image.open(ex.save_figure(tmp_path / "a.png", "map", dpi=48, row_names=False, caption=False))
    pixels = np.asarray(picture.convert("RGB"), int)[:-30]
    is_red = np.abs(pixels - ImageColor.getrgb("#ff2626")).max(axis=2) < 12
    rows, columns = np.nonzero(is_red)
    # The red ones fill over half of the box around them, in which the lake lies a third of the way across.
    assert 0.5 < is_red.sum() / (np.ptp(rows) * np.ptp(columns)) < 0.7
    assert not is_red[int(rows.mean()), columns.min() + np.ptp(columns) // 3]


def test_a_shared_page_holds_places_only_if_they_are_asked_for(tmp_path):
    ex = explored(towns(secret=list("uvwxyz")))

    def holds(**options):
        page = ex.save_html(tmp_path / "a.html", **options).read_text()
        data = re.search(r'id="cw-data">(.*?)</script>', page)[1]
        return '"name":"map"' in data, "177.4" in data, "secret" in data

    assert holds(annotations=[]) == (False, False, False)
    assert holds(annotations=["lat", "lon"]) == (True, True, False)
    assert not holds()[0]


def test_a_report_has_a_map_only_if_the_places_are_asked_for(tmp_path):
    ex = explored(towns())
    assert 'data-figure="map"' not in ex.report(tmp_path / "a.html").read_text()
    assert 'data-figure="map"' in ex.report(tmp_path / "a.html", annotations=["lat", "lon"]).read_text()


@pytest.mark.filterwarnings("error")
def test_shapes_outlast_saving_and_a_csv_file(tmp_path):
    ex = explored(provinces().to_crs(3035))
    provinces().to_csv(tmp_path / "a.csv", index=False)
    again = [cw.load(ex.save(tmp_path / "a.cw")), explored(cw.read_table(tmp_path / "a.csv"))]
    for other in again:
        assert ask(other, "map")["result"]["bounds"] == pytest.approx([0, 40, 16, 48])
    assert again[1]._scene["json"]["names"] is None
