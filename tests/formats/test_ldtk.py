"""LDtk's levels, layers and entities."""

import json

import numpy as np
import pytest
from samples_levels import entities, int_grid, ldtk, level

import gridwave as gw

ROOM = int_grid([[0, 1, 2]])


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "game.ldtk").write_text(text)
        return gw.load(tmp_path / "game.ldtk", **options)

    return load


def test_any_value_but_zero_is_a_wall_unless_told(load):
    text = ldtk(level("A", ROOM))
    assert load(text).passable.tolist() == [[True, False, False]]
    assert load(text, walls="2").passable.tolist() == [[True, True, False]]
    assert load(text, costs={"2": 5}).cost.tolist() == [[1, np.inf, 5]]
    assert load(text, costs="values").cost.tolist() == [[0, 1, 2]]


def test_levels_by_name_index_and_world(load):
    worlds = [
        {"identifier": "Up", "levels": [level("A", int_grid([[1]])), level("B", int_grid([[2]]))]},
        {"identifier": "Down", "levels": [level("A", int_grid([[3]]))]},
    ]
    text = ldtk(worlds=worlds)
    assert [load(text, level=name).tiles.item() for name in ("Up/A", "B", "Down/A", 0, "2")] == [1, 2, 3, 1, 3]
    for name, listing in ((None, "'Up/A', 'Up/B', 'Down/A'"), ("A", "'Up/A', 'Down/A'"), (3, "from 0 to 2")):
        with pytest.raises(gw.GridwaveError, match=listing):
            load(text, level=name)


def test_layers(load):
    text = ldtk(level("A", int_grid([[0, 0, 7]], "Water"), ROOM, int_grid([[0]], "Coarse", size=48)))
    assert load(text, layer="Walls").tiles.tolist() == [[0, 1, 2]]
    assert load(text, layer=("Walls", "Water")).tiles.tolist() == [[0, 1, 7]]
    for name, cause in ((None, "'Water', 'Walls'"), ("Lava", "called 'Lava'"), (["Walls", "Coarse"], "line up")):
        with pytest.raises(gw.GridwaveError, match=cause):
            load(text, layer=name)


def test_external_levels(load, tmp_path):
    text = ldtk({"identifier": "A", "layerInstances": None, "externalRelPath": "game/A.ldtkl"})
    with pytest.raises(gw.GridwaveError, match=r"A\.ldtkl"):
        load(text)
    (tmp_path / "game").mkdir()
    (tmp_path / "game/A.ldtkl").write_text(json.dumps(level("A", ROOM)))
    assert load(text).tiles.tolist() == gw.load(tmp_path / "game/A.ldtkl").tiles.tolist() == [[0, 1, 2]]


@pytest.mark.parametrize(
    ("size", "cell", "pixel", "offsets", "expected"),
    [
        (16, [2, 1], [32, 16], (0, 0), (1, 2)),
        (16, [2, 1], [40, 32], (0, 0), (1, 2)),  # a pivot at the feet
        (8, [5, 2], [40, 16], (0, 0), (1, 2)),
        (32, [1, 0], [32, 0], (0, 0), (0, 2)),
        (32, [1, 0], [64, 32], (0, 0), (1, 3)),
        (16, [2, 1], [32, 16], (16, 0), (1, 3)),
        (16, [2, 1], [32, 16], (-1, 16), (1, 1)),
    ],
)
def test_an_entity_is_placed_by_its_own_layer(load, size, cell, pixel, offsets, expected):
    things = entities(("Bat", cell, pixel), ("Lost", [-9, 0], [-144, 0]), size=size, __pxTotalOffsetX=offsets[0])
    grid = load(ldtk(level("A", things, int_grid([[0] * 4] * 2, __pxTotalOffsetX=offsets[1]))))
    assert (grid.find("Bat"), list(grid.marks)) == (expected, ["Bat"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "isn't an LDtk"),
        (ldtk(), "no levels"),
        (ldtk(level("A", entities())), "no IntGrid"),
        (ldtk(level("A", {**ROOM, "__cWid": 4})), "holds 3 values"),
        (ldtk(level("A", int_grid([["x"]]))), "whole number"),
    ],
)
def test_a_broken_file_is_refused(load, text, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        load(text)


def test_real_projects(real_maps):
    game = gw.load(real_maps / "ldtk/tile-based-game.ldtk", level="Level_0")
    assert (game.shape, game.find("Player"), game.find("Goal")) == ((11, 17), (5, 5), (5, 11))
    enemies = gw.load(real_maps / "ldtk/field_instances.ldtk").marks["Enemy"].tolist()
    assert all(cell in enemies for cell in ([7, 4], [7, 5], [8, 4], [8, 5], [10, 6]))  # one is 2 × 2


def named(*names):
    values = [{"value": value, "identifier": name} for value, name in enumerate(names, 1)]
    return ldtk(level("A", ROOM), defs={"layers": [{"identifier": "Walls", "intGridValues": values}]})


def test_several_named_values_are_not_all_taken_for_walls(load):
    text = named("dirt", "ladder")
    with pytest.raises(gw.GridwaveError, match=r"'dirt', 'ladder'.*walls=\['dirt'\]"):
        load(text)
    for walls in (["dirt"], "Dirt", "dirt, 7-9", [1]):
        assert load(text, walls=walls).passable.tolist() == [[True, False, True]]
    assert load(text, costs={"ladder": 3}).cost.tolist() == [[1, np.inf, 3]]
    with pytest.raises(gw.GridwaveError, match=r"called 'mud'\. The names are 'dirt', 'ladder'"):
        load(text, walls=["mud"])


@pytest.mark.parametrize(("pivot", "pixel"), [([0, 0], [16, 16]), ([0.5, 1], [40, 32])])
def test_an_entity_marks_every_cell_that_it_covers(load, pivot, pixel):
    things = entities(("Door", [1, 1], pixel))
    things["entityInstances"][0] |= {"width": 48, "height": 16, "__pivot": pivot}
    assert load(ldtk(level("A", things, int_grid([[0] * 5] * 3)))).marks["Door"].tolist() == [[1, 1], [1, 2], [1, 3]]


def test_a_word_among_numbers_must_be_a_values_name(load):
    with pytest.raises(gw.GridwaveError, match="called 'deep water'"):
        load(ldtk(level("A", ROOM)), walls=["deep water", 1])


def test_the_limit_on_entities(load, monkeypatch):
    rugs = entities(*[("Rug", [0, 0], [0, 0])] * 11)
    for rug in rugs["entityInstances"]:
        rug["width"] = 48
    assert load(ldtk(level("A", ROOM, rugs))).marks["Rug"].tolist() == [[0, 0], [0, 1], [0, 2]]
    monkeypatch.setattr("gridwave.formats.levels.allowance.MOST_COVERED", 30)
    with pytest.raises(gw.GridwaveError, match="cover over 30 cells"):
        load(ldtk(level("A", ROOM, rugs)))
