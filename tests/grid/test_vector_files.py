"""Shapes and their attributes, from each kind of vector file."""

import zipfile

import numpy as np
import pyogrio.raw
import pyproj
import pytest
import shapely

import gridwave as gw
from gridwave.grid.geo.shapes import read_shapes

FRAME = gw.Grid(np.ones((3, 4), bool), frame=gw.Frame((100, 0, 500_000, 0, -100, 5_000_300), crs=32633)).frame
OWN = [(500_050, 5_000_250), (500_350, 5_000_050)]
DEGREES = [pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform(*point) for point in OWN]
LABELS = [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 2]]


def write(file, layer=None):
    columns = [np.array(["Café", "Mill"], object), np.array([2.5, np.nan])]
    points = shapely.to_wkb(shapely.points(DEGREES))
    options = {"layer_options": {"SPATIAL_INDEX": "NO"}} if file.suffix == ".fgb" else {}
    pyogrio.raw.write(
        file, points, columns, ["name", "toll"], crs="EPSG:4326", geometry_type="Point", layer=layer, **options
    )
    return file


@pytest.mark.parametrize("extension", ["shp", "gpkg", "fgb", "geojson", "zip"])
def test_each_format_gives_places_and_attributes(tmp_path, extension):
    file = write(tmp_path / f"a.{extension.replace('zip', 'shp')}")
    if extension == "zip":
        with zipfile.ZipFile(file := tmp_path / "b.zip", "w") as archive:
            for part in tmp_path.glob("a.*"):
                archive.write(part, f"folder/{part.name}")
    assert FRAME.rasterize(file).tolist() == LABELS
    assert [read_shapes(file).attribute(name) for name in ("NAME", "toll")] == [["Café", "Mill"], [2.5, None]]
    with pytest.raises(gw.GridwaveError, match=r"no attribute 'fee'. Theirs are 'name', 'toll'"):
        read_shapes(file).attribute("fee")


def test_one_of_several_layers_must_be_named(tmp_path):
    file = write(write(tmp_path / "a.gpkg", "wells"), "mills")
    assert FRAME.rasterize(f"{file}:mills").tolist() == LABELS
    for name in (file, f"{file}:roads"):
        with pytest.raises(gw.GridwaveError, match="from 'wells', 'mills'"):
            FRAME.rasterize(name)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(("axes", "points"), [(("Lon", "LAT"), DEGREES), (("x", "y"), OWN)])
def test_a_table_of_points(tmp_path, separator, axes, points):
    rows = [["Wells"], [], ["name", *axes], ["Café", *points[0]], ["", "", ""], ["Mill", *points[1]]]
    text = "\r\n".join(separator.join(map(str, row)) for row in rows)
    (file := tmp_path / "a.csv").write_text(text.replace(".", ",") if separator == ";" else text, "utf-8-sig")
    assert FRAME.rasterize(file).tolist() == LABELS
    assert read_shapes(file).attribute("name") == ["Café", "Mill"]


@pytest.mark.parametrize("last", ["Total,1000400,10000300", "GRAND TOTAL:,,", "Sum"])
def test_a_row_of_totals_is_no_point(tmp_path, last):
    rows = "name,x,y\nCafe,500050,5000250\nTotal,500350,5000050\n"
    (file := tmp_path / "a.csv").write_text(rows)
    assert read_shapes(file).attribute("name") == ["Cafe", "Total"]
    file.write_text(rows + last)
    with pytest.warns(UserWarning, match="holds totals"):
        assert read_shapes(file).attribute("name") == ["Cafe", "Total"]


def test_a_last_row_that_could_be_totals_or_a_point_is_refused(tmp_path):
    (file := tmp_path / "a.csv").write_text("name,x,y\nCafe,500050,5000250\nTotal,500050,5000250")
    with pytest.raises(gw.GridwaveError, match="may hold totals, or be a point"):
        read_shapes(file)
    file.write_text("name,x,y\nTotal,500050,5000250\nCafe,500050,5000250")
    assert read_shapes(file).attribute("name") == ["Total", "Cafe"]


def test_decimal_commas_hold_for_every_number_in_a_table(tmp_path):
    (file := tmp_path / "a.csv").write_text("name;x;y;toll;people\n1,5;500050,5;5000250;3,5;1.200\nb;500350;5000050;;7")
    shapes = read_shapes(file)
    assert shapes.attribute("name") == ["1,5", "b"]
    np.testing.assert_array_equal(shapes.numbers("toll"), [3.5, np.nan])
    with pytest.raises(gw.GridwaveError, match="one decimal mark"):
        shapes.numbers("people")


def test_a_missing_side_file_is_named(tmp_path):
    write(tmp_path / "a.shp").with_suffix(".shx").unlink()
    with pytest.raises(gw.GridwaveError, match=r"needs its \.shx"):
        FRAME.rasterize(tmp_path / "a.shp")


@pytest.mark.parametrize("extension", ["shp", "gpkg", "fgb", "vrt", "csv", "zip"])
def test_a_file_that_names_another_is_not_followed(tmp_path, extension):
    layer = f'<OGRVRTLayer name="a"><SrcDataSource>{write(tmp_path / "a.geojson")}</SrcDataSource></OGRVRTLayer>'
    (file := tmp_path / f"b.{extension}").write_text(f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    with pytest.raises(gw.GridwaveError, match=r"isn't|needs a header|damaged"):
        FRAME.rasterize(file)
