"""Maps from pictures.

`pixels` decodes one, and `markers` finds its coloured places.
`reading` joins these into a grid.
"""
