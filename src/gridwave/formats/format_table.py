"""Every format that `load` reads: how a file is known to be one, the options that it takes, and its reader."""

import json
import os
import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from gridwave.errors import InputError
from gridwave.formats.files import extension
from gridwave.formats.raster import Raster
from gridwave.formats.request import Found, Request
from gridwave.grid.moves import Moves, MovesLike

MOVE_OPTIONS = ("moves", "corners", "metric", "wrap")
SHARED_OPTIONS = (*MOVE_OPTIONS, "spacing", "encoding")
HEIGHT_OPTIONS = ("pace", "friction", "max_slope", "height_unit")
_ARRAY = ("walls", "costs", "charge", *HEIGHT_OPTIONS)
_RASTER = (*_ARRAY, "nodata", "crs")
_BANDS = (*_RASTER, "band")
_VARIABLES = (*_BANDS, "variable")
_SCAN, _SCANS = ".scans.itk:read_scan", (*_ARRAY, "nodata", "band")
_PICTURE = ("threshold", "invert", "markers", "inside")
# A heading with the columns X, Y and Z, perhaps under a title, and then a line of numbers.
_XYZ = (
    r"([^\r\n]*[\r\n]){0,8}"
    + "".join(rf"(?=[^\r\n]*\b{axis}\b)" for axis in "xyz")
    + r'[^\r\n]*[\r\n][\s,;"]*([^\r\n,;\t]*[,;\t])?"?[-+.\d]+"?[,; \t]+"?[-+.\d]+"?[,; \t]'
)
_TIFF = rb"II[*+]\0|MM\0[*+]"


class Format(NamedTuple):
    name: str
    reader: str  # "module:function", imported on first use. A module that starts with a dot is in this package.
    extensions: str = ""
    options: tuple[str, ...] = ()  # besides the shared ones
    magic: bytes | None = None  # a pattern for its first bytes
    opening: str | None = None  # a pattern for its first words, in any case
    when: Callable[[Request], bool] = lambda request: True  # for files that can be read in several ways
    moves: MovesLike | None = 4  # the default for a 2-D map; None leaves it to the reader
    volume_moves: MovesLike | None = None  # the same for a volume, if it can hold one
    is_folder: bool = False

    def read(self, request: Request) -> Raster | Found:
        module, function = self.reader.split(":")
        found: Raster | Found = getattr(import_module(module, __package__), function)(request)
        return found


def _has_header_file(request: Request) -> bool:
    path = request.source.path
    return any(os.path.isfile(stem + end) for stem in (path, os.path.splitext(path)[0]) for end in (".hdr", ".rdc"))


def _is_picture(request: Request) -> bool:
    if request.has(*_PICTURE) or request.holds != "costs" or request.has(*_BANDS):
        return request.has(*_PICTURE)
    if request.source.head(2) not in (b"II", b"MM"):
        return False
    from gridwave.formats.rasters.look_alikes import is_black_and_white

    return is_black_and_white(request)


TEXT = Format("text", ".text.reading:read_text", ".csv .tsv", (*_ARRAY, "sep", "skip"))
XARRAY = Format("xarray", ".arrays.xarrays:read_xarray", options=_VARIABLES, moves="octile", volume_moves=6)
FORMATS = [
    TEXT,
    XARRAY,
    Format("NumPy array", ".arrays.json_and_npy:read_npy", ".npy", _ARRAY, magic=rb"\x93NUMPY", volume_moves=6),
    Format(
        "Zarr array",
        ".arrays.zarr_stores:read_zarr",
        ".zarr",
        _VARIABLES,
        when=lambda request: request.has("variable"),
        moves="octile",
        volume_moves=6,
        is_folder=True,
    ),
    Format("Zarr array", ".arrays.zarr_stores:read_zarr", ".zarr", _VARIABLES, volume_moves=6, is_folder=True),
    Format(
        "NetCDF",
        ".arrays.netcdf:read_netcdf",
        ".nc .nc4",
        _VARIABLES,
        magic=rb"CDF[\x01\x02\x05]|\x89HDF\r\n",
        moves="octile",
        volume_moves=6,
    ),
    Format("NIfTI", _SCAN, ".nii .nii.gz", _SCANS, moves="octile", volume_moves=6),
    Format("NRRD", _SCAN, ".nrrd .nhdr", _SCANS, magic=rb"NRRD000\d", moves="octile", volume_moves=6),
    Format("MetaImage", _SCAN, ".mha .mhd", _SCANS, moves="octile", volume_moves=6),
    Format(
        "picture",
        ".pictures.reading:read_picture",
        ".png .pgm .pbm .ppm .pnm .bmp .gif .jpg .jpeg .webp",
        _PICTURE,
        magic=rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|P[1-6]\s+(#|\d)|RIFF....WEBP",
    ),
    Format(
        "TIFF stack",
        ".rasters.tiff_stacks:read_stack",
        ".tif .tiff",
        ("walls", "costs", "charge", "nodata", "band", "threshold", "invert"),
        magic=_TIFF,
        when=lambda request: request.says_volume,
        volume_moves=6,
    ),
    Format(
        "picture",
        ".pictures.reading:read_picture",
        ".tif .tiff",
        _PICTURE,
        magic=_TIFF,
        when=_is_picture,
    ),
    Format("GeoTIFF", ".rasters.gdal:read_geotiff", ".tif .tiff", _BANDS, magic=_TIFF, moves="octile"),
    Format(
        "GDAL raster",
        ".rasters.gdal:read_gdal",
        ".gpkg .jp2 .grib .grb .grib2 .bil .bsq .bip .flt .hgt .adf .sdat .dt0 .dt1 .dt2 .vrt",
        _VARIABLES,
        magic=rb"EHFA_HEADER_TAG|SQLite format 3\0|\0\0\0\x0cjP  |GRIB...[\x01\x02]",
        opening=r"(<\?xml[^>]*>\s*)?<VRTDataset",
        moves="octile",
    ),
    Format("GDAL raster", ".rasters.gdal:read_gdal", ".img .rst", _BANDS, when=_has_header_file, moves="octile"),
    Format(
        "Moving AI",
        ".text.moving_ai:read_map",
        options=("walls", "costs"),
        opening=r"type[ \t]+(\w+\s+|\S[^\n]*\n\s*)(height|width)|((height|width)[ \t]+\d+\s+){2}map\s",
        moves="octile",
    ),
    Format(
        "voxel map",
        ".text.voxels:read_voxels",
        ".3dmap",
        opening=r"voxel([ \t]+\d+){3}",
        volume_moves=Moves(26, metric="length"),
    ),
    Format(
        "ESRI ASCII grid",
        ".rasters.ascii_grid:read_ascii_grid",
        ".asc",
        _RASTER,
        opening=r"(ncols|nrows|cellsize|[xy]llc\w+|nodata_value)\s+\S",
        moves="octile",
    ),
    Format(
        "GRASS ASCII raster",
        ".rasters.grass:read_grass",
        ".asc",
        _RASTER,
        opening=r"(proj:.*)?((north|south|east|west|rows|cols)[ \t]*:[ \t]*\S+\s+){3}",
        moves="octile",
    ),
    Format("XYZ grid", ".rasters.xyz:read_xyz", ".xyz", _RASTER, moves="octile"),
    Format(
        "XYZ grid",
        ".rasters.xyz:read_xyz",
        ".csv .tsv",
        _RASTER,
        opening=_XYZ,
        when=lambda request: not request.has("sep", "skip"),
        moves="octile",
    ),
    Format(
        "JSON",
        ".arrays.json_and_npy:read_json",
        ".json",
        _ARRAY,
        opening=r'\[\s*("|\[[\[\s]*[-\d"tf])|\{\s*"values"',
        volume_moves=6,
    ),
    Format(
        "LDtk",
        ".levels.ldtk:read_ldtk",
        ".ldtk .ldtkl .json",
        ("level", "layer", "walls", "costs"),
        opening=r'\{\s*"__header__"',
    ),
    Format(
        "Tiled",
        ".levels.tiled.reading:read_tiled",
        ".tmx .tmj .json",
        ("layer", "property", "walls", "costs"),
        opening=r'<(\?xml|map\s)|\{\s*"',
        moves=None,
    ),
    Format(
        "ROS map",
        ".pictures.ros:read_ros",
        ".yaml .yml",
        ("unknown", "walls", "costs"),
        opening=r"(.*\n)?(image|resolution)\s*:",
        moves="octile",
    ),
]


def names_a_folder(path: str) -> bool:
    return any(row.is_folder and extension(path) in row.extensions.split() for row in FORMATS)


def identify(request: Request) -> Format:
    """Of the formats with the file's extension, or else of all, the first that its content fits."""
    source, suffix = request.source, extension(request.source.path)
    if source.held is not None:
        return TEXT if isinstance(source.held, str) else XARRAY
    if suffix in (".scen", ".3dscen"):
        raise InputError("This is a scenario, not a map. Run it with: gridwave scen FILE")
    named = [row for row in FORMATS if suffix in row.extensions.split() and row.when(request)]
    if named and named[0].is_folder:
        return named[0]
    if not (head := source.head(4096)):
        raise InputError("The file is empty.")
    words = head.decode(source.encoding or json.detect_encoding(head), "replace").lstrip("\ufeff").lstrip()
    for row in named or FORMATS:
        has_magic = row.magic and re.match(row.magic, head, re.DOTALL)
        has_opening = row.opening and re.match(row.opening, words, re.DOTALL | re.IGNORECASE)
        if (has_magic or has_opening) and (named or row.when(request)):
            return row
    return named[0] if named else TEXT
