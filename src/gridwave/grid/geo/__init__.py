"""Where a map lies in the world: frames, coordinate systems and shapes."""
