"""Rot (2) spreads to each fresh orange (1) beside it every minute. When has the last one turned?"""

import gridwave as gw

box = gw.Grid.from_tiles([[2, 1, 1], [1, 1, 0], [0, 1, 1]], walls=[0])
rot = gw.distance_field(box, box.find_all(2))
print(rot.farthest[1] if rot.reached[box.passable].all() else "never")  # 4
