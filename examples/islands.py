"""How many islands are there?"""

import gridwave as gw

land = [[1, 1, 0, 0, 0], [1, 1, 0, 1, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 1]]
print(gw.label(land).count)  # 4
