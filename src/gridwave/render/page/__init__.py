"""Web pages that work offline. Python packs the data, and the scripts draw it."""
