"""Small volumes, for the tests of their readers and for the fuzz tests."""

import io
import struct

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

NRRD = b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nspacings: 1 2 3\nencoding: raw\n\n" + bytes(range(8))
META = b"NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n" + bytes(range(8))
NIFTI = struct.pack("<i36x8h14x2h2x9f232x4s4x", 348, 3, 2, 2, 2, 1, 1, 1, 1, 16, 32, *[1] * 8, 352, b"n+1") + bytes(32)

FUZZED = {
    "scan.nrrd": (NRRD, {"walls": 0, "costs": 1}),
    "scan.mha": (META, {"walls": 0, "costs": 1}),
    "scan.nii": (NIFTI, {"costs": "values"}),
    "cave.3dmap": (VOXELS, {}),
    "cave.3dscen": (SCENARIO, {}),
    "layers.json": ('{"values": [[[1, null]], [[2, 3]]]}', {"stack": True, "costs": "values"}),
    "imagej.tif": (IMAGEJ, {"stack": True}),
    "scan.ome.tif": (OME, {"stack": True, "threshold": 9}),
}
