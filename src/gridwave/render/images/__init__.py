"""PNGs and GIFs, drawn with Pillow. `writers` and `comparison` put the parts together."""
