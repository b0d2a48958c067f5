"""The fewest moves from corner to corner, if one wall (1) may be broken."""

import gridwave as gw

grid = gw.Grid.from_tiles([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0], [0, 1, 0, 1, 0], [0, 0, 0, 1, 0]], walls=[1])
print(gw.shortest_path(grid, (0, 0), (3, 4), rules=gw.rules.WallBreaks(1)).steps)  # 7
