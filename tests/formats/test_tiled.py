"""Tiled's objects, offsets, classes and tilesets."""

import json

import numpy as np
import pytest
import shapely
from samples_levels import FUZZED, layer, objects, physics, prop, tile, tileset, tmx

import gridwave as gw
from gridwave.formats.levels import allowance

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
    with pytest.raises(gw.GridwaveError, match=r"bar\.tj"):
        load(text, "map.tmj", walls=[])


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


def test_a_property_stands_for_its_one_boolean_member(load):
    tiles = tile(0, physics(prop("solid", "false") + prop("mass", 2, "int"))) + tile(1, physics(SOLID))
    assert drawn(load(tmx(tileset(tiles) + layer("1,2,3")), property="physics")) == ".#."
    text = tmx(tileset(tiles + tile(2, physics(prop("wet", "true") + prop("solid", "false")))) + layer("1,2,3"))
    with pytest.raises(gw.GridwaveError, match=r"'solid', 'wet'.*property='physics\.solid'"):
        load(text, property="physics")
    assert drawn(load(text, property="physics.solid")) == ".#."


def test_class_defaults_come_from_the_project(load, tmp_path):
    tiles = tile(0, "", 'type="Rock"') + tile(1, prop("collides", "false"), 'class="Rock"') + tile(2, physics(""))
    text = tmx(tileset(tiles) + layer("1,2,3"))
    for name in ("collides", "physics.solid"):
        with pytest.raises(gw.GridwaveError, match=r"'Rock'.*\.tiled-project.*holds \{\}"):
            load(text, "maps/a.tmx", property=name)
    (tmp_path / "game.tiled-project").write_text("{}")
    assert drawn(load(text, "maps/a.tmx", property="collides")) == "..."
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
    with pytest.raises(gw.GridwaveError, match="'word' must be a number"):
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


def collider(shapes, local=0, attributes=""):
    return f'<tile id="{local}" {attributes}><objectgroup>{shapes}</objectgroup></tile>'


WHOLE = '<object x="0" y="0" width="16" height="16"/>'
# A picture of 2 × 3 cells, with a shape over its top left cell
TALL = collider(WHOLE, attributes='width="32" height="48"')


@pytest.mark.parametrize("options", [{}, {"walls": []}, {"layer": "things"}])
def test_a_collision_shape_blocks_the_centres_that_it_covers(load, options):
    thin = collider('<object x="0" y="0" width="16" height="3"/>', 1)
    round_one = collider('<object x="2" y="2" width="12" height="12"><ellipse/></object>', 2)
    body = tileset(collider(WHOLE) + thin + round_one) + layer("1,2,3,4") + layer("4,4,4,4", "top") + objects("")
    assert drawn(load(tmx(body, cols=4), **options)) == "#.#."


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, "#../.../..."),
        (1 << 31, ".#./.../..."),
        (1 << 30, ".../.../#.."),
        (1 << 29, ".../#../..."),
        (1 << 29 | 1 << 31, ".../..#/..."),  # a quarter turn clockwise
    ],
)
def test_collision_shapes_follow_a_tiles_flips(load, flips, expected):
    assert drawn(load(tmx(tileset(TALL) + layer(f"0,0,0,0,0,0,{flips + 1},0,0"), 3, 3))) == expected


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('gid="1" x="16" y="48"', ".#./.../..."),
        (f'gid="{(1 << 31) + 1}" x="16" y="48"', "..#/.../..."),
        ('gid="1" x="0" y="48" width="64" height="48"', "##./.../..."),
        ('gid="1" x="0" y="0" rotation="90"', "..#/.../..."),
    ],
)
def test_a_tile_object_has_its_tiles_collision_shapes(load, attributes, expected):
    assert drawn(load(tmx(tileset(TALL) + objects(f"<object {attributes}/>"), 3, 3))) == expected


def test_collision_shapes_in_json_on_hexagons_and_on_diamonds(load):
    tiles = [{"id": 0, "objectgroup": {"objects": [{"x": 4, "y": 4, "width": 8, "height": 8}]}}]
    sizes = {"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "hexsidelength": 8}
    parts = {"layers": [{"type": "tilelayer", "data": [0, 1, 1, 0]}], "tilesets": [{"firstgid": 1, "tiles": tiles}]}
    assert drawn(load(json.dumps(sizes | parts | {"orientation": "hexagonal"}), "map.tmj")) == ".#/#."
    diamond = '<grid orientation="isometric" width="32" height="16"/>' + collider(WHOLE, 0, 'width="32" height="64"')
    assert drawn(load(tmx(tileset(diamond) + layer("0,0,0,0,1,0,0,0,0"), 3, 3, ISOMETRIC))) == ".../.#./..."


def test_a_vast_collision_shape_is_refused(load):
    with pytest.raises(gw.GridwaveError, match="spans over 4,096 cells"):
        load(tmx(tileset(collider('<object width="1e6" height="1e6"/>')) + layer("1,0,0")))


@pytest.mark.parametrize("shown", [0, 1])
def test_ids_count_under_other_layers(load, shown):
    text = tmx(layer("1,2,3,0") + layer("9,9,4,0", "shadow", f'visible="{shown}"'), cols=4)
    assert (drawn(load(text, walls=[2])), drawn(load(text, walls=[0]))) == (".#..", "...#")
    assert load(text, costs={2: np.inf, 3: 5, 4: 2, 0: 7}).cost.tolist() == [[1, np.inf, 2, 7]]


def test_objects_have_properties_of_their_own_and_of_their_tiles_and_templates(load, tmp_path):
    solid, open_one = f"<properties>{SOLID}</properties>", f"<properties>{prop('solid', 'false')}</properties>"
    (tmp_path / "rock.tx").write_text(f'<template><object width="16" height="16">{solid}</object></template>')
    placed = (
        f'<object gid="1" x="0" y="16"/><object gid="1" x="16" y="16">{open_one}</object>'
        f'<object x="32" width="16" height="16">{solid}</object><object template="rock.tx" x="48"/>'
        f'<object type="spawn" x="64" width="16" height="16">'
        f"<properties>{prop('effort', 3, 'int')}</properties></object>"
    )
    grid = load(tmx(tileset(tile(0, SOLID)) + objects(placed), cols=5), property="solid", costs="effort")
    assert (drawn(grid), grid.cost[0, 4]) == ("#.##.", 3)


def test_a_tile_cut_from_a_larger_image_has_its_own_size(load):
    cut = '<tile id="0" x="32" y="0" width="16" height="16"><image width="48" height="32"/></tile>'
    assert drawn(load(tmx(tileset(cut) + objects('<object gid="1" x="0" y="32"/>'), 2), layer="things")) == ".../#.."


@pytest.mark.parametrize(("x", "expected"), [(3, "#.#"), (16, ".##"), (-16, "..#")])
def test_a_tilesets_offset_moves_its_tiles(load, x, expected):
    body = tileset(f'<tileoffset x="{x}" y="0"/>') + tileset(first=5) + layer("1,0,5")
    assert drawn(load(tmx(body), layer="ground")) == expected


def test_an_offset_that_lines_a_tall_picture_up_moves_nothing(load):
    tall = '<tileset firstgid="1" tilewidth="32" tileheight="32"><tileoffset x="0" y="8"/></tileset>'
    body = tall + layer("1,0,0,0") + objects('<object name="it" gid="1" x="16" y="16"/>')
    grid = load(tmx(body, 2, 2, ISOMETRIC), layer="ground")
    assert (drawn(grid), marks(grid)) == ("#./..", {"it": [[0, 0]]})


def test_an_objects_own_shape_replaces_its_templates(load, tmp_path):
    (tmp_path / "a.tx").write_text('<template><object><polygon points="0,0 48,0 48,48 0,48"/></object></template>')
    placed = '<object template="a.tx" x="0" y="8"><polyline points="1,0 40,0"/></object>'
    assert drawn(load(tmx(objects(placed), 3), layer="things")) == "###/.../..."


def test_an_oblique_map_is_sheared_on_the_screen(load):
    oblique = 'orientation="oblique" tilewidth="16" tileheight="16" skewx="16"'
    body = layer("0,1,0,0,0,0", attributes='offsety="16"') + objects(
        '<object name="it" x="32" width="16" height="32"/>'
    )
    grid = load(tmx(body, 2, 3, oblique), layer="ground")
    assert (drawn(grid), marks(grid)) == (".../#..", {"it": [[0, 2], [1, 2]]})
    with pytest.raises(gw.GridwaveError, match="orientation 'spiral' isn't known"):
        load(tmx(layer("0,1,0"), attributes='orientation="spiral"'), layer="ground")


def test_an_id_that_no_layer_holds_may_be_a_slip(load):
    text = tmx(layer("1,2,3"))
    with pytest.raises(gw.GridwaveError, match=r"No cell holds 7.*walls=''"):
        load(text, walls=[7])
    assert drawn(load(text, walls="")) == "..."
    assert load(text, costs={2: 5, "other": 3}).cost.tolist() == [[3, 5, 3]]


def test_a_map_with_collision_shapes_needs_all_its_tilesets(load, tmp_path):
    text = tmx(tileset(collider(WHOLE)) + '<tileset firstgid="5" source="rocks.tsx"/>' + layer("1,0,5"))
    with pytest.raises(gw.GridwaveError, match=r"missing tileset may have more.*rocks\.tsx"):
        load(text)
    (tmp_path / "rocks.tsx").write_text(tileset(collider(WHOLE)))
    assert drawn(load(text)) == "#.#"


def test_a_missing_tileset_is_named_before_walls_are_asked_for(load):
    with pytest.raises(gw.GridwaveError, match=r"Say what blocks.*rocks\.tsx"):
        load(tmx('<tileset firstgid="1" source="rocks.tsx"/>' + layer("1,0,5")))


@pytest.mark.parametrize("options", [{"walls": "ground"}, {"walls": ["grund", 2]}, {"costs": {"ground": 3, 1: 2}}])
def test_a_layers_name_in_place_of_an_id_is_refused(load, options):
    with pytest.raises(gw.GridwaveError, match=r"got 'gro?und'.*layer=.*tile layers are 'ground'"):
        load(tmx(layer("1,2,3")), **options)


def outline(kind, points):
    listed = " ".join(f"{x},{y}" for x, y in points)
    return f'<object name="it"><{kind} points="{listed}"/></object>'


@pytest.mark.parametrize("seed", range(5))
def test_a_polyline_takes_every_cell_that_it_passes_through(load, seed):
    points = np.random.default_rng(seed).uniform(-40, 200, (6, 2))
    rows, cols = 16 * np.indices((9, 11))
    crossed = shapely.intersects(shapely.box(cols, rows, cols + 16, rows + 16), shapely.LineString(points))
    assert np.array_equal(~load(tmx(objects(outline("polyline", points)), 9, 11), layer="things").passable, crossed)


@pytest.mark.parametrize("axis", "xy")
def test_a_polygon_on_hexagons_takes_the_centres_inside_it(load, axis):
    points = [(-9, 3), (150, 21), (61, 50), (141, 131), (13, 99)]
    line, along = np.indices((9, 11)) if axis == "y" else np.indices((9, 11))[::-1]
    centres = [8 + 16 * along + 8 * (line % 2), 8 + 12 * line][:: 1 if axis == "y" else -1]
    grid = load(tmx(objects(outline("polygon", points)), 9, 11, HEXAGONS.format(axis, "odd")), layer="things")
    assert np.array_equal(~grid.passable, shapely.contains_xy(shapely.Polygon(points), *centres))


def test_objects_that_overlap_mark_each_cell_once(load):
    placed = objects('<object name="it" width="480" height="16"/>' * 3 + '<object name="dot" x="20"/>' * 2)
    assert marks(load(tmx(placed, 2, 30), walls=[])) == {"it": [[0, col] for col in range(30)], "dot": [[0, 1]]}


ZIGZAG = [(step, step % 2 * 160) for step in range(200)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (objects('<object name="it" width="160" height="160"/>' * 11), "cover over 1,000 cells"),
        (tileset(collider('<object width="64" height="64"/>')) + layer("1," * 100), "cover over 1,000 cells"),
        (objects(outline("polyline", ZIGZAG)), "pass over 1,000 cells"),
        (objects(outline("polygon", ZIGZAG)), "pass over 1,000 cells"),
    ],
    ids=["rectangles", "collision shapes", "polyline", "polygon"],
)
def test_the_limits_on_objects(load, monkeypatch, body, cause):
    assert load(tmx(body, 10, 10), walls=[]).shape == (10, 10)
    monkeypatch.setattr(allowance, "MOST_COVERED", 1000)
    monkeypatch.setattr(allowance, "MOST_TRACED", 1000)
    with pytest.raises(gw.GridwaveError, match=cause):
        load(tmx(body, 10, 10), walls=[])
