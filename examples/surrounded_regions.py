"""Which O cells are cut off from the border?"""

import numpy as np

import gridwave as gw

board = gw.Grid.from_tiles(["XXXXX", "XOOXO", "XXOXX", "XXXOX"], walls="X")
print(np.argwhere(gw.enclosed(board)).tolist())  # [[1, 1], [1, 2], [2, 2]]
