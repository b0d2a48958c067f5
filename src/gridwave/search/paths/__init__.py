"""One route at a time. `shortest` is the entry point, and `result` what it returns."""
