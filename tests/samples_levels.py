"""Small Tiled and LDtk files."""

import json


def tmx(body, rows=1, cols=3, attributes='orientation="orthogonal" tilewidth="16" tileheight="16"'):
    return f'<?xml version="1.0"?>\n<map width="{cols}" height="{rows}" {attributes}>\n{body}\n</map>\n'


def layer(ids, name="ground", attributes=""):
    return f'<layer name="{name}" {attributes}><data encoding="csv">{ids}</data></layer>'


def objects(body, name="things", attributes=""):
    return f'<objectgroup name="{name}" {attributes}>{body}</objectgroup>'


def tile(local, properties="", attributes=""):
    return f'<tile id="{local}" {attributes}><properties>{properties}</properties></tile>'


def tileset(body="", first=1, attributes=""):
    return f'<tileset firstgid="{first}" tilewidth="16" tileheight="16" {attributes}>{body}</tileset>'


def prop(name, value, kind="bool"):
    return f'<property name="{name}" type="{kind}" value="{value}"/>'


def physics(members):
    return f'<property name="physics" type="class" propertytype="Body"><properties>{members}</properties></property>'


def int_grid(rows, name="Walls", size=16, **more):
    place = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": size}
    values = [value for row in rows for value in row]
    return {"__identifier": name, "__type": "IntGrid", **place, "intGridCsv": values, **more}


def entities(*placed, size=16, **more):
    listed = [{"__identifier": name, "__grid": cell, "px": pixel} for name, cell, pixel in placed]
    return {"__identifier": "Entities", "__type": "Entities", "__gridSize": size, "entityInstances": listed, **more}


def level(name, *layers):
    return {"identifier": name, "layerInstances": list(layers)}


def ldtk(*levels, **more):
    return json.dumps({"__header__": {"app": "LDtk"}, "levels": list(levels), **more}, indent=1)


_SHAPES = objects(
    '<object name="a" x="1" y="2" width="30" height="20" rotation="10"><ellipse/></object>'
    '<object type="b" x="9" y="9"><polygon points="0,0 30,0 9,20"/></object>'
    '<object x="3" y="3"><polyline points="0,0 40,9"/></object><object name="c" gid="1" x="16" y="16"/>'
)
_COLLIDER = '<tile id="2"><objectgroup><object x="1" y="1" width="14" height="14"/></objectgroup></tile>'
_TILES = tileset(
    '<tileoffset x="1" y="0"/>'
    + _COLLIDER
    + tile(0, physics(prop("solid", "true")))
    + tile(1, prop("effort", 2, "int"))
)
_BODY = _TILES + layer("1,2,0,3,2,1", attributes='offsetx="16"') + _SHAPES
_OPTIONS = {"layer": "things", "property": "physics.solid", "costs": "effort"}
_HEXAGONS = 'orientation="hexagonal" tilewidth="16" tileheight="16" hexsidelength="8"'

FUZZED = {
    "objects.tmx": (tmx(_BODY, 2, 3), _OPTIONS),
    "hexagons.tmx": (tmx(_BODY, 2, 3, _HEXAGONS), _OPTIONS),
    "cave.ldtk": (ldtk(level("Cave", entities(("Bat", [1, 0], [16, 0])), int_grid([[1, 0], [0, 2]]))), {"level": "0"}),
}
