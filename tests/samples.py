"""Small files of each format, written from scratch."""

import base64
import io
import json
import zlib

import numpy as np
from PIL import Image

ASC = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -1\n1 2 -1\n4 5 6\n"
YAML = "image: room.png\nresolution: 0.5\norigin: [-1, -2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n"
SCENARIO = "version 1\n0\tmaps/yard.map\t3\t2\t0\t0\t2\t1\t2.41421\n"
GEOJSON = """{"type": "FeatureCollection", "crs": {"properties": {"name": "EPSG:4326"}}, "features": [
{"type": "Feature", "geometry": {"type": "MultiPoint", "coordinates": [[11, 21]]}},
{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[12, 20], [15, 21], [13, 23.5], [12, 20]]]}}]}"""
TILESET = """<tileset firstgid="1" name="set">
<tile id="0"><properties><property name="solid" type="bool" value="false"/></properties></tile>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>"""


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def packed(ids, compress=zlib.compress):
    return base64.b64encode(compress(np.array(ids, "<u4").tobytes())).decode()


def tmx(data='<data encoding="csv">1,2,0,\n0,2147483650,1</data>', head=""):
    return f"""<?xml version="1.0"?>{head}<map orientation="orthogonal" width="3" height="2">{TILESET}
<group name="all"><layer name="ground" width="3" height="2">{data}</layer></group></map>"""


def tmj(**changes):
    chunks = [{"x": x, "y": -1, "width": 2, "height": 1, "data": packed([0, 7])} for x in (-2, 2)]
    layer = {"type": "tilelayer", "name": "ground", "compression": "zlib", "chunks": chunks}
    return json.dumps({"width": 9, "height": 9, "infinite": True, "layers": [layer], **changes})
