"""Tiled's objects, offsets, classes and tilesets."""

import json

import numpy as np
import pytest
from samples_levels import FUZZED, layer, objects, physics, prop, tile, tileset, tmx

import gridwave as gw

ISOMETRIC = 'orientation="isometric" tilewidth="32" tileheight="16"'
HEXAGONS = 'orientation="hexagonal" tilewidth="16" tileheight="16" hexsidelength="8" staggeraxis="{}" staggerindex="{}"'
SOLID = prop("solid", "true")


@pytest.fixture
def load(tmp_path):
    def load(text, name="map.tmx", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return gw.load(tmp_path / name, **options)

    return load


def drawn(grid):
    return "/".join("".join(".#"[not is_open] for is_open in row) for row in grid.passable.tolist())


def marks(grid):
    return {name: cells.tolist() for name, cells in grid.marks.items()}


@pytest.mark.parametrize(
    ("attributes", "inner", "expected"),
    [
        ('x="16" y="0" width="16" height="16"', "", ".#../..../..../...."),
        ('x="8" y="8" width="32" height="16"', "", "##../..../..../...."),
        ('x="17" y="17" width="2" height="2"', "", "..../.#../..../...."),
        ('x="-90" y="17" width="92" height="2"', "", "..../#.../..../...."),
        ('x="-90" y="17" width="9" height="9"', "", "..../..../..../...."),
        ('x="32" y="16"', "<point/>", "..../..#./..../...."),
        ('x="0" y="0" width="64" height="64"', "<ellipse/>", ".##./####/####/.##."),
        ('x="32" y="0" width="64" height="16" rotation="90"', "<ellipse/>", ".#../.#../.#../.#.."),
        ('x="0" y="0" width="64" height="32"', "<capsule/>", "####/####/..../...."),
        ('x="32" y="16" width="32" height="16" rotation="90"', "", "..../.#../.#../...."),
        ('x="0" y="0"', '<polygon points="0,0 60,0 0,60"/>', "###./##../#.../...."),
        ('x="0" y="0"', '<polygon points="0,0 64,0 64,2 2,2 2,64 0,64"/>', "#.../..../..../...."),
        ('x="2" y="2"', '<polyline points="0,0 40,0 40,1e12"/>', "###./..#./..#./..#."),
        ('x="0" y="18" width="48"', "", "..../###./..../...."),
        ('gid="1" x="16" y="32"', "", "..../.#../..../...."),
        ('gid="2147483649" x="16" y="32" width="32" height="32"', "", ".##./.##./..../...."),
        ('gid="1" x="16" y="32" rotation="90"', "", "..../..../.#../...."),
        ('gid="9" x="16" y="32"', "", "..../..../.#../...."),
    ],
)
def test_an_object_is_a_wall_and_a_mark(load, attributes, inner, expected):
    tilesets = tileset() + tileset(first=9, attributes='objectalignment="topleft"')
    grid = load(tmx(tilesets + objects(f'<object name="it" {attributes}>{inner}</object>'), 4, 4), layer="things")
    assert drawn(grid) == expected
    assert marks(grid).get("it", []) == np.argwhere(~grid.passable).tolist()


def test_only_an_object_layers_own_name_makes_walls(load):
    box = '<object name="gate" type="door" x="16" y="0" width="16" height="16"/>'
    text = tmx(f'<group name="all">{layer("1,0,0")}{objects(box)}</group>')
    assert drawn(load(text, layer="things")) == drawn(load(text, layer="all/things")) == ".#."
    grid = load(text, layer="all")
    assert drawn(grid) == "#.."
    assert marks(grid) == {"gate": [[0, 1]], "door": [[0, 1]]}
    with pytest.raises(gw.GridwaveError, match="object layers are 'things'"):
        load(text)


def test_json_objects_and_templates(load, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/set.tsx").write_text(tileset(tile(0, attributes='type="loot"')))
    (tmp_path / "kit/chest.tx").write_text(
        '<template><tileset firstgid="1" source="set.tsx"/><object name="chest" gid="1"/></template>'
    )
    (tmp_path / "kit/bar.tj").write_text(json.dumps({"object": {"name": "bar", "width": 32, "height": 16}}))
    placed = [
        {"template": "kit\\chest.tx", "x": 32, "y": 16},
        {"template": "kit/bar.tj", "name": "counter", "x": 0, "y": 0},
        {"class": "spawn", "point": True, "x": 20, "y": 3},
    ]
    things = {"type": "objectgroup", "name": "things", "objects": placed}
    text = json.dumps({"width": 3, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [things]})
    expected = {"chest": [[0, 2]], "loot": [[0, 2]], "counter": [[0, 0], [0, 1]], "spawn": [[0, 1]]}
    assert marks(load(text, "map.tmj", walls=[])) == expected
    (tmp_path / "kit/bar.tj").unlink()
    with pytest.warns(UserWarning, match=r"leave out 1 .*bar\.tj"):
        assert "chest" in load(text, "map.tmj", walls=[]).marks
    with pytest.raises(gw.GridwaveError, match=r"bar\.tj"):
        load(text, "map.tmj", layer="things")


def test_isometric_objects_and_offsets(load):
    placed = (
        '<object name="rug" x="16" y="0" width="32" height="16"/>'
        '<object name="tree" gid="1" x="32" y="48" width="32" height="64"/>'
    )
    body = tileset() + layer("1,0,0,0,0,0,0,0,0", attributes='offsetx="-16" offsety="8"') + objects(placed)
    grid = load(tmx(body, 3, 3, ISOMETRIC), layer="ground")
    assert marks(grid) == {"rug": [[0, 1], [0, 2]], "tree": [[2, 1]]}
    assert drawn(grid) == ".../#../..."


@pytest.mark.parametrize(
    ("axis", "index", "x", "y", "cell"),
    [
        ("y", "odd", 18, 20, [1, 0]),
        ("y", "even", 18, 20, [1, 1]),
        ("y", "odd", 8, 13, [0, 0]),
        ("x", "odd", 20, 18, [0, 1]),
        ("x", "even", 20, 18, [1, 1]),
    ],
)
def test_points_on_hexagons(load, axis, index, x, y, cell):
    text = tmx(objects(f'<object name="it" x="{x}" y="{y}"/>'), 3, 3, HEXAGONS.format(axis, index))
    assert marks(load(text, walls=[])) == {"it": [cell]}


def test_an_offset_on_hexagons_follows_the_stagger(load):
    ground = layer("1,0,0,1,0,0,0,0,0", attributes='offsetx="8" offsety="12"')
    assert drawn(load(tmx(ground, 3, 3, HEXAGONS.format("y", "odd")), layer="ground")) == ".../#../.#."


@pytest.mark.parametrize(
    ("own", "group", "expected"), [(16, 0, ".#."), (16, 16, "..#"), (3, 0, "#.#"), (-32, 0, "#..")]
)
def test_offsets_add_up(load, own, group, expected):
    ground = layer("1,0,1", attributes=f'offsetx="{own}"')
    assert drawn(load(tmx(f'<group name="g" offsetx="{group}">{ground}</group>'), layer="ground")) == expected


def test_an_infinite_map_places_objects_by_its_own_coordinates(load):
    chunk = '<chunk x="-2" y="-1" width="3" height="1">1,0,0</chunk>'
    body = layer(chunk) + objects('<object name="it" x="-20" y="-4"/>', attributes='offsetx="16"')
    grid = load(tmx(body, attributes='infinite="1" tilewidth="16" tileheight="16"'), layer="ground")
    assert (drawn(grid), marks(grid)) == ("#..", {"it": [[0, 1]]})


def test_a_tileset_that_has_grown_ends_at_the_next(load):
    body = tileset(tile(0, SOLID) + tile(4, SOLID)) + tileset(tile(1, SOLID), first=5) + layer("1,5,6")
    assert drawn(load(tmx(body), property="solid")) == "#.#"


def test_the_built_in_tileset_and_hidden_layers(load):
    tilesets = tileset(tile(0, SOLID)) + '<tileset firstgid="5" source=":/automap-tiles.tsx"/>'
    grid = load(tmx(tilesets + layer("1,2,2") + layer("0,5,0", "top", 'visible="0"')), property="solid")
    assert (drawn(grid), grid.tiles.tolist()) == ("#..", [[1, 5, 2]])


@pytest.mark.parametrize("name", ["physics", "physics.solid"])
def test_members(load, name):
    tiles = tile(0, physics(prop("solid", "false"))) + tile(1, physics(SOLID))
    assert drawn(load(tmx(tileset(tiles) + layer("1,2,3")), property=name)) == ".#."
    tiles = [
        {"id": local, "properties": [{"name": "physics", "type": "class", "value": {"solid": bool(local)}}]}
        for local in (0, 1)
    ]
    layers = [{"type": "tilelayer", "data": [1, 2, 3]}]
    text = json.dumps({"width": 3, "height": 1, "layers": layers, "tilesets": [{"firstgid": 1, "tiles": tiles}]})
    assert drawn(load(text, "map.tmj", property=name)) == ".#."


def test_a_property_with_several_members_names_them(load):
    tiles = tile(0, physics(prop("solid", "false") + prop("mass", 2, "int"))) + tile(1, physics(SOLID))
    with pytest.warns(UserWarning, match=r"'physics\.solid'"):
        assert drawn(load(tmx(tileset(tiles) + layer("1,2,3")), property="physics")) == ".#."


def test_class_defaults_come_from_the_project(load, tmp_path):
    tiles = tile(0, "", 'type="Rock"') + tile(1, prop("collides", "false"), 'class="Rock"') + tile(2, physics(""))
    text = tmx(tileset(tiles) + layer("1,2,3"))
    with pytest.warns(UserWarning, match=r"'Rock'.*\.tiled-project"):
        assert drawn(load(text, "maps/a.tmx", property="collides")) == "..."
    with pytest.raises(gw.GridwaveError, match=r"\.tiled-project"):
        load(text, "maps/a.tmx", property="physics.solid")
    body = {"name": "physics", "type": "class", "propertyType": "Body", "value": {}}
    classes = [
        {"name": "Rock", "type": "class", "members": [{"name": "collides", "type": "bool", "value": True}, body]},
        {"name": "Body", "type": "class", "members": [{"name": "solid", "type": "bool", "value": True}]},
        {"name": "Side", "type": "enum", "values": ["left"]},
    ]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": classes}))
    assert drawn(load(text, "maps/a.tmx", property="collides")) == "#.."
    assert drawn(load(text, "maps/a.tmx", property="physics.solid")) == "###"


def test_costs_by_property_come_from_the_topmost_tile_that_has_it(load):
    tiles = tile(0, prop("effort", 5, "int")) + tile(1, prop("effort", 0.5, "float")) + tile(2, prop("word", "x", ""))
    text = tmx(tileset(tiles) + layer("1,1,0,1") + layer("3,2,3,4", "top"), cols=4)
    grid = load(text, costs="effort", walls="4-9")
    assert (grid.cost.tolist(), grid.tiles.tolist()) == ([[5, 0.5, 1, np.inf]], [[3, 2, 3, 4]])
    with pytest.raises(gw.GridwaveError, match="'word' of tile 3 must be a number"):
        load(text, costs="word")
    with pytest.raises(gw.GridwaveError, match=r"property 'efort'.*'effort'"):
        load(text, costs="efort")


def test_layer_and_property_add_up(load):
    text = tmx(tileset(tile(0, SOLID)) + layer("1,2,2") + layer("0,0,2", "top"))
    assert drawn(load(text, layer="top", property="solid")) == "#.#"


@pytest.mark.parametrize("name", FUZZED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(load, tmp_path, name, encoding):
    text, options = FUZZED[name]
    clean = load(text, name, **options)
    (tmp_path / name.upper()).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    saved = gw.load(tmp_path / name.upper(), **options)
    assert (drawn(saved), marks(saved)) == (drawn(clean), marks(clean))


def test_a_real_maps_shapes(real_maps):
    grid = gw.load(real_maps / "tiled/rs-tiled/tiled_csv.tmx", layer="Object group")
    assert not grid.passable[:4, :9].any()  # its rectangle, of 285 by 135 pixels
    assert grid.passable[5, :9].all()
