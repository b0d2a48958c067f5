"""Small volumes, for the tests of their readers and for the fuzz tests."""

import io

import numpy as np
import tifffile

VOXELS = "voxel 4 3 2\n1 0 0\n1 1 0\n3 2 1\n"
SCENARIO = "version 1\ncave.3dmap\n0 0 0 0 2 1 2.41421356 1.0\n0 0 0 2 0 0 4.00000000 2.0\n"
COSTS = np.arange(1, 61, dtype=np.uint8).reshape(2, 5, 6)


def tiff(values, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, values, **options)
    return file.getvalue()


IMAGEJ = tiff(COSTS, imagej=True, resolution=(4, 2), metadata={"axes": "ZYX", "spacing": 3, "unit": "um"})
_SIZES = {"PhysicalSizeZ": 3000, "PhysicalSizeZUnit": "nm", "PhysicalSizeY": 0.5, "PhysicalSizeX": 0.25}
OME = tiff(COSTS, ome=True, compression="zlib", metadata={"axes": "ZYX", "UUID": "0" * 32, **_SIZES})

FUZZED = {
    "cave.3dmap": (VOXELS, {}),
    "cave.3dscen": (SCENARIO, {}),
    "layers.json": ('{"values": [[[1, null]], [[2, 3]]]}', {"stack": True, "costs": "values"}),
    "imagej.tif": (IMAGEJ, {"stack": True}),
    "scan.ome.tif": (OME, {"stack": True, "threshold": 9}),
}
