"""Small rasters for the fuzz tests."""

FUZZED = {
    "grass.asc": ("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value null\n1 null\n", {}),
}
