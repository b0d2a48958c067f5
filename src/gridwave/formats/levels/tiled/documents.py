"""Reads Tiled's XML and JSON into one shape, that of its JSON, and decodes a layer's data."""

import base64
import binascii
import zlib
from functools import partial
from typing import Any, NamedTuple, TypeAlias
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief, need
from gridwave.formats.arrays.json_and_npy import parse_json
from gridwave.formats.files import Source, naming
from gridwave.runtime import memory

Node: TypeAlias = dict[str, Any]

_LAYER_TYPES = {
    "layer": "tilelayer",
    "group": "group",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
}
ID_BITS = 0x0FFFFFFF  # the top four bits flip and turn a tile
_FALSE = (False, None, "", "0", "false", "False", "FALSE")


def read_document(source: Source) -> Node:
    """A map, a tileset, a template or a project."""
    text = source.text().lstrip()
    try:
        document = _as_json(_parse_xml(text)) if text.startswith("<") else parse_json(source)
    except RecursionError:
        raise InputError("This XML nests too deeply to be a Tiled map.") from None
    if not isinstance(document, dict):
        raise InputError(f"Expected a Tiled map or tileset; got {brief(document)}.")
    return document


class Folder(NamedTuple):
    """Where the files that a document names are sought."""

    source: Source  # that document
    files_read: list[str]  # for the whole map

    def read(self, name: str) -> tuple[Node, "Folder"]:
        external = self.source.beside(name)
        self.files_read.append(external.path)
        with naming(external.path):
            return read_document(external), Folder(external, self.files_read)


def is_true(value: Any) -> bool:
    return value not in _FALSE


def class_of(node: Node) -> str:
    """A tile's or an object's class, which only Tiled 1.9 saves under that name."""
    return str(node.get("class") or node.get("type") or "")


def _parse_xml(text: str) -> Element:
    def refuse(what: str, *_: object) -> None:
        raise InputError(f"line {parser.CurrentLineNumber}: this XML declares {what}, which Tiled never does.")

    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    # Either may be declared once, and then copied any number of times.
    parser.EntityDeclHandler = partial(refuse, "an entity")
    parser.AttlistDeclHandler = partial(refuse, "an attribute's default")
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: this XML is broken: {expat.ErrorString(error.code)}.") from None
    return builder.close()


def _as_json(element: Element) -> Node:
    node: Node = dict(element.attrib)
    if element.tag in _LAYER_TYPES:
        node["type"] = _LAYER_TYPES[element.tag]
    node["layers"] = [_as_json(child) for child in element if child.tag in _LAYER_TYPES]
    node["tilesets"] = [_as_json(child) for child in element.findall("tileset")]
    node["tiles"] = [_as_json(child) for child in element.findall("tile")]
    node["properties"] = _properties(element)
    node["objects"] = [_object(child) for child in element.findall("object")]
    if (image := element.find("image")) is not None:
        node |= {"imagewidth": image.get("width"), "imageheight": image.get("height")}
    node |= {child.tag: child.attrib for child in element if child.tag in ("tileoffset", "grid")}
    if element.tag == "tile":
        node["objectgroup"] = {"objects": [_object(child) for child in element.findall("objectgroup/object")]}
    if (data := element.find("data")) is not None:
        node |= data.attrib
        node["chunks"] = [{**chunk.attrib, "data": _content(chunk, data)} for chunk in data.findall("chunk")]
        node["data"] = _content(data, data)
    return node


def _properties(element: Element) -> list[Node]:
    return [_property(child) for child in element.findall("properties/property")]


def _property(element: Element) -> Node:
    node: Node = {"value": element.text, **element.attrib}
    if node.get("type") == "class":
        node["value"] = {member["name"]: member["value"] for member in _properties(element)}
    elif node.get("type") == "bool":
        node["value"] = is_true(node["value"])
    return node


def _object(element: Element) -> Node:
    node: Node = {**element.attrib, "properties": _properties(element)}
    for child in element:
        if child.tag in ("polygon", "polyline"):
            pairs = [pair.split(",") for pair in child.get("points", "").split()]
            node[child.tag] = [{"x": x, "y": y} for x, y in pairs]
        elif child.tag in ("ellipse", "capsule", "point"):
            node[child.tag] = True
    return node


def _content(element: Element, data: Element) -> str | list[str]:
    if data.get("encoding") == "base64":
        return element.text or ""
    if data.get("encoding") == "csv":
        return (element.text or "").replace(",", " ").split()
    return [tile.get("gid", "0") for tile in element.findall("tile")]


def tile_ids(layer: Node, data: str | list[Any], shape: tuple[int, int]) -> NDArray[np.uint32]:
    """With the bits that flip them."""
    count = shape[0] * shape[1]
    memory.require(12 * count, f"A layer of {shape[0]:,} × {shape[1]:,} tiles")
    name = f"Layer {brief(layer.get('name'))}"
    if isinstance(data, str):
        try:
            raw = _inflate(base64.b64decode(data), layer.get("compression") or "", 4 * count + 1)
        except (binascii.Error, zlib.error) as error:
            raise InputError(f"{name} has damaged data: {error}.") from None
        found, ids = len(raw) / 4, np.frombuffer(raw, "<u4", len(raw) // 4)
    else:
        found, ids = len(data), np.array(data, np.int64).astype(np.uint32)
    if found != count:
        amount = "inflates to more" if found > count and layer.get("compression") else f"holds {int(found):,}"
        raise InputError(f"{name} declares {count:,} tiles, but its data {amount}.")
    return ids.reshape(shape)


def _inflate(data: bytes, compression: str, most: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)  # 32 takes either header
    if compression == "zstd":
        zstandard = need("zstandard", "tiled", "A layer compressed with zstd")
        try:
            return bytes(zstandard.ZstdDecompressor().stream_reader(data).read(most))
        except zstandard.ZstdError as error:
            raise zlib.error(str(error)) from None
    if compression:
        raise InputError(f"Layers may be compressed with gzip, zlib or zstd; got {brief(compression)}.")
    return data
