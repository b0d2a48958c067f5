"""Maps from the Tiled editor.

`documents` parses its files, and `layers`, `tilesets` and `objects` each read one part of a map. `geometry` says where
cells lie on the screen, and `shapes` which of them an object takes. `reading` joins these into a grid.
"""
