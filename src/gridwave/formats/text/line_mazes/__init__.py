"""Mazes drawn with lines, read as cells with fences.

`drawing` finds the maze in a text, `lattice` works out where its posts lie, and `cells` reads what is between them.
`reading` joins the three, and loads only for a text that has one of the `glyphs`.
"""
