"""Named sites, from their files to fields, matrices, tables and pictures."""

import csv
import json
import pickle

import numpy as np
import pytest

import gridwave as gw
from gridwave.search.paths import batches

OPEN = np.ones((3, 6), bool)
ODD = ['=1+1, "the" <b>\x1b[2J', "Špital"]


def placed():
    return gw.Grid(OPEN, frame=gw.Frame((1, 0, 0, 0, -1, 3)))


def points(*rows):
    return [
        {"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Point", "coordinates": [x, y]}}
        for name, x, y in rows
    ]


def lists(sites):
    return {name: cells.tolist() for name, cells in sites.items()}


def test_shapes_of_one_name_are_one_site():
    shapes = points(("b", 0.5, 0.5), ("a", 0.5, 0.5), ("b ", 5.5, 2.5), ("b", 0.6, 0.6), (None, 1.5, 0.5), (7.0, 9, 9))
    with pytest.warns(UserWarning, match="outside the map"):
        named, numbered = gw.sites(placed(), shapes, name="name"), gw.sites(placed(), shapes)
    assert list(lists(named).items()) == [("b", [[0, 5], [2, 0]]), ("a", [[2, 0]]), (4, [[2, 1]]), (7, [])]
    assert list(numbered) == list(range(6))


def test_patches_go_by_their_numbers(tmp_path):
    patches = np.zeros((3, 6))
    patches[0, :2], patches[2, 5], patches[1, 1] = 30, 4, np.nan
    gw.save(tmp_path / "patches.asc", patches, like=placed())
    for source in (patches, patches.tolist(), np.ma.masked_invalid(patches), tmp_path / "patches.asc"):
        assert lists(gw.sites(placed(), source)) == {4: [[2, 5]], 30: [[0, 0], [0, 1]]}


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (OPEN * 0.5, {}, "whole numbers; got 0.5"),
        (OPEN * 0, {}, "no patch"),
        (np.ones((2, 2), int), {}, "map's shape"),
        (OPEN * 1, {"name": "name"}, "name= is for shapes"),
        (points(("a", 1, 1)), {"name": "title"}, "no attribute 'title'"),
        (points((None, 1, 1), (0, 2, 2)), {"name": "name"}, "Shape 0 has no 'name'"),
    ],
)
def test_bad_sites_are_refused(source, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.sites(placed(), source, **options)


def test_a_field_keeps_its_names():
    mask = OPEN.copy()
    mask[1, 0] = False
    with pytest.warns(UserWarning, match="1 of 3 sites.*'well'"):
        field = gw.distance_field(mask, {"well": (1, 0), "park": [(0, 0), (1, 0)], 9: (0, 5)})
    field = pickle.loads(pickle.dumps(field))
    assert (field.names, field.nearest[0].tolist()) == (("well", "park", 9), [1, 1, 1, 2, 2, 2])
    assert gw.bottleneck_field(OPEN, {"a": (0, 0)}).names == ("a",)
    with pytest.raises(gw.GridwaveError, match="labels is for"):
        gw.distance_field(OPEN, {"a": (0, 0)}, labels=3)


@pytest.mark.parametrize("seed", range(12))
def test_a_matrix_takes_the_nearest_cells_and_a_field_for_each_site(seed, monkeypatch):
    rng, fields, fill = np.random.default_rng(seed), [], batches.distances
    grid = gw.Grid.from_cost(np.where(rng.random((9, 9)) > 0.25, rng.uniform(1, 5, (9, 9)), np.inf))
    froms, tos = ({at: rng.integers(9, size=(rng.integers(4), 2)) for at in range(rng.integers(2, 6))} for _ in "ab")
    wanted = [[gw.distance_matrix(grid, a, b).min(initial=np.inf) for b in tos.values()] for a in froms.values()]
    monkeypatch.setattr(batches, "distances", lambda *args, **options: fields.append(1) or fill(*args, **options))
    np.testing.assert_allclose(gw.distance_matrix(grid, froms, tos), wanted)
    assert len(fields) <= min(len(froms), len(tos))


def test_an_avoided_site_is_open_to_its_own_pairs():
    sites = {"a": (0, 0), "b": [(0, 2), (0, 3)], "c": (0, 5)}
    matrix = gw.distance_matrix(OPEN[:1], sites, sites, avoid=sites["b"])
    assert matrix.tolist() == [[0, 2, np.inf], [2, 0, 2], [np.inf, 2, 0]]


def test_names_stay_text_in_files_and_pictures(tmp_path):
    field = gw.distance_field(OPEN, dict(zip(ODD, [(0, 0), (0, 5)], strict=True)))
    gw.save(tmp_path / "a.csv", field, part="traffic")
    with open(tmp_path / "a.csv", encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [["name", "total"], [f"'{ODD[0]}", "9"], [ODD[1], "9"]]
    gw.save(tmp_path / "a.json", field)
    assert json.loads((tmp_path / "a.json").read_text())["names"] == ODD
    picture = gw.draw(OPEN, field=field, part="nearest")
    assert str(picture).endswith('0: =1+1, "the" <b>\\x1b[2J\n1: Špital')
    picture.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "\\u003cb>" in page
    assert 'the\\" <b>' not in page


def test_a_legend_is_lettered_with_the_names(tmp_path):
    for name in ("Mill", "Farm"):
        field = gw.distance_field(OPEN, {name: (0, 0), "b": (0, 5)})
        gw.draw(OPEN, field=field, part="nearest").save(tmp_path / f"{name}.png")
    assert (tmp_path / "Mill.png").read_bytes() != (tmp_path / "Farm.png").read_bytes()
