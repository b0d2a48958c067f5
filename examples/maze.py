"""The fewest moves through a maze."""

import gridwave as gw

grid = gw.Grid.from_tiles(["S..#.", "##.#.", ".....", ".###.", "...#G"])
print(gw.shortest_path(grid, grid.find("S"), grid.find("G")).steps)  # 8
