"""Every cell's distance. `distance` is the entry point, and `result` what it returns."""
