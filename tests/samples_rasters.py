"""Small rasters for the fuzz tests."""

import io

import numpy as np
import pytest


def geotiff(crs="EPSG:32631"):
    rasterio = pytest.importorskip("rasterio")
    file = io.BytesIO()
    place = {"crs": crs, "transform": rasterio.Affine(1, 0, 0, 0, -1, 5)}
    with rasterio.open(file, "w", driver="GTiff", width=2, height=2, count=1, dtype="uint8", nodata=9, **place) as out:
        out.write(np.ones((1, 2, 2), np.uint8))
    return file.getvalue()


FUZZED = {
    "heights.csv": ("1,2\n3,nan\n", {"pace": "tobler"}),
    "placed.tif": (geotiff, {}),
    "grass.asc": ("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value null\n1 null\n", {}),
}
