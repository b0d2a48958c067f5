"""Maps from pictures.

`pixels` decodes one, `markers` finds its coloured places, and `outer_wall` tells a maze's inside from its outside.
`reading` joins these into a grid.
"""
