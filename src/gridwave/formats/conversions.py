"""Raster formats that aren't read, and how to convert each."""

import re

from gridwave.errors import InputError

_TRANSLATE = "Convert it to a GeoTIFF, as in: gdal_translate FILE map.tif"
_OPEN = (
    "Convert one variable to a GeoTIFF, as in: gdal_translate -unscale -ot Float64 NETCDF:FILE:NAME map.tif. "
    "Or in Python, use gridwave.load(xarray.open_dataset(FILE), variable=NAME)."
)
_BY_CONTENT = {
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<VRTDataset": f"a GDAL virtual raster. {_TRANSLATE}",
    rb"EHFA_HEADER_TAG": f"an ERDAS Imagine raster. {_TRANSLATE}",
    rb"CDF[\x01\x02\x05]|\x89HDF\r\n": f"a NetCDF or HDF5 file. {_OPEN}",
    rb"SQLite format 3\0": f"a GeoPackage or another database. If it holds a raster: {_TRANSLATE}",
    rb"\0\0\0\x0cjP  ": f"a JPEG 2000 raster. {_TRANSLATE}",
    rb"GRIB...[\x01\x02]": f"a GRIB raster. {_TRANSLATE}",
}
_HEADERLESS = (".img", ".bil", ".bsq", ".bip", ".flt", ".hgt", ".adf", ".sdat", ".rst")


def check_needs_no_converting(head: bytes, suffix: str) -> None:
    """By content, since a text map may have any extension."""
    for magic, advice in _BY_CONTENT.items():
        if re.match(magic, head, re.DOTALL):
            raise InputError(f"gridwave doesn't read this format: it is {advice}")
    if suffix in _HEADERLESS and re.search(rb"[\x00-\x08]", head) and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"gridwave doesn't read this format: it seems to be a raw raster. {_TRANSLATE}")
