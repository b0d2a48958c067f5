"""Mappings of names to paths, in files and pictures."""

import csv
import json

import pytest

import gridwave as gw

GRID = gw.parse("....#.")
PATH = gw.shortest_path(GRID, (0, 0), (0, 1))


def test_names_in_a_table_stay_text(tmp_path):
    gw.save(tmp_path / "a.csv", dict.fromkeys(['Évora, "old"\ntown', "=1+1", -3], PATH) | {"lost": None})
    with open(tmp_path / "a.csv", encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading == ["name", "row", "col"]
    assert [row[0] for row in rows[::2]] == ['Évora, "old"\ntown', "'=1+1", "-3"]


def test_pairs_of_names_are_from_and_to(tmp_path):
    for name in ("a.json", "a.geojson"):
        gw.save(tmp_path / name, {("a", "=b"): PATH, ("c", None): None})
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    for found in (json.loads((tmp_path / "a.json").read_text())["paths"], [each["properties"] for each in features]):
        assert [(each["from"], each["to"], each.get("cost")) for each in found] == [("a", "=b", 1), ("c", None, None)]


def test_names_and_pairs_do_not_mix(tmp_path):
    with pytest.raises(gw.GridwaveError, match="pair of names"):
        gw.save(tmp_path / "a.csv", {"a": PATH, ("a", "b"): PATH})


def test_pictures_name_their_paths(tmp_path):
    picture = gw.draw(GRID, path={("a\x1b", "</script><b>"): PATH})
    assert "a\\x1b to </script><b>: (0, 0) to (0, 1)" in str(picture)
    picture.save(tmp_path / "a.html")
    assert "</script><b>" not in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert picture._repr_png_() != gw.draw(GRID, path=[PATH])._repr_png_()
