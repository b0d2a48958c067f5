"""Sites on the command line, and an analyst's whole job."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import gridwave as gw

CLINICS = {"Springdale": (-113.0, 37.19), "Kolob": (-113.15, 37.44), "Östra, 2": (-112.9, 37.35)}
VILLAGES = {"Rockville": (-113.04, 37.165), "Harmony": (-113.17, 37.47), "Ponderosa": (-112.88, 37.31)}
ROAD, RIVER = [(-113.1, 37.165), (-113.0, 37.165), (-113.0, 37.19)], [(-113.03, 37.15), (-113.03, 37.2)]


def table(file):
    return list(csv.reader(Path(file).read_text(encoding="utf-8").splitlines()))


def test_a_matrix_between_patches_has_their_names(run):
    np.save("patches.npy", [[7, 7, 0, 0, 3, 3]])
    status, printed, _ = run("matrix map.txt --from patches.npy --out costs.csv", "......\n")
    assert (status, printed.split()[3:]) == (0, ["3", "7", "3", "0", "3", "7", "3", "0"])
    assert table("costs.csv") == [["from \\ to", "3", "7"], ["3", "0.0", "3.0"], ["7", "3.0", "0.0"]]
    facts = json.loads(run("matrix map.txt --from patches.npy --from 0,2 --to 0,0 --json", "......\n")[1])
    assert (facts["source_names"], facts["cost"]) == ([3, 7, "0,2"], [[4], [0], [2]])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--from 0,0 --name town", "--name is an attribute of shapes"),
        ("--from patches.npy --from patches.npy", "Two of the places given are called '1'"),
        ("--from patches.npy --out patches.npy", "write over the input"),
    ],
)
def test_bad_sites_are_refused(run, flags, cause):
    np.save("patches.npy", [[1, 0, 2]])
    status, _, errors = run(f"field map.txt {flags}", "...\n")
    assert (status, cause in errors, errors.count("\n")) == (2, True, 1)


def test_clinics_their_catchments_routes_and_people(run, real_maps):
    ogr, shapely, pyproj = map(pytest.importorskip, ("pyogrio.raw", "shapely", "pyproj"))

    def write(file, shapes, crs=4326):
        moved = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform
        wkb = shapely.to_wkb(shapely.transform(list(shapes.values()), moved, interleaved=False))
        ogr.write(file, wkb, [np.array(list(shapes), object)], ["name"], crs=f"EPSG:{crs}", geometry_type="Unknown")

    def read(file):
        about, _, shapes, columns = ogr.read(file)
        assert about["crs"] == "EPSG:4326"
        rows = [dict(zip(about["fields"], row, strict=True)) for row in zip(*columns, strict=True)]
        return [row | {"shape": shape} for row, shape in zip(rows, shapely.from_wkb(shapes), strict=True)]

    write("clinics.gpkg", {name: shapely.Point(at) for name, at in CLINICS.items()}, 26912)
    write("villages.fgb", {name: shapely.Point(at) for name, at in VILLAGES.items()})
    write("roads.shp", {"road": shapely.LineString(ROAD)}, 32612)
    write("rivers.gpkg", {"river": shapely.LineString(RIVER)})
    for name in ("srtm.tif", "nlcd.tif"):
        Path(name).write_bytes((real_maps / "raster" / name).read_bytes())
    land = "srtm.tif --pace tobler --friction nlcd.tif --costs 1=wall,4=2,other=1.5 --name name"
    land += " --burn rivers.gpkg:wall --burn roads.shp:1"

    assert run(f"field {land} --from clinics.gpkg --toward --part nearest --out catchments.geojson")[0] == 0
    catchments = {row["name"]: row for row in read("catchments.geojson")}
    assert catchments.keys() == CLINICS.keys()
    for name, clinic, village in zip(CLINICS, CLINICS.values(), VILLAGES.values(), strict=True):
        assert shapely.contains(catchments[name]["shape"], shapely.points([clinic, village])).all()
    assert not catchments["Springdale"]["shape"].contains(shapely.Point(-113.03, 37.18))  # in the river

    assert run(f"path {land} --from villages.fgb --to clinics.gpkg --each --out routes.geojson")[0] == 0
    routes = {row["from"]: row for row in read("routes.geojson")}
    for village, clinic in zip(VILLAGES, CLINICS, strict=True):
        assert routes[village]["to"] == clinic
        ends = shapely.get_coordinates(routes[village]["shape"])[[0, -1]]
        np.testing.assert_allclose(ends, [VILLAGES[village], CLINICS[clinic]], atol=1e-3, rtol=0)
    assert routes["Rockville"]["shape"].distance(shapely.Point(-113.03, 37.165)) < 1e-3  # over the bridge

    heights = gw.load("srtm.tif", pace="tobler")
    people = np.random.default_rng(0).integers(9, size=heights.shape)
    gw.save("people.tif", people, like=heights)
    line = f"field {land} --from clinics.gpkg --toward --part traffic --weights people.tif --out people.csv"
    status, printed, _ = run(line)
    centres = np.transpose(heights.frame.to_world(np.argwhere(people >= 0)))
    inside = {name: shapely.contains_xy(catchments[name]["shape"], *centres) for name in CLINICS}
    totals = [[name, str(people.ravel()[cells].sum())] for name, cells in inside.items()]
    assert (status, table("people.csv")) == (0, [["name", "total"], *totals])
    assert [row.strip().rsplit(maxsplit=1) for row in printed.splitlines()[-3:]] == totals
