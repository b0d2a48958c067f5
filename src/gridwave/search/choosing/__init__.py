"""Which kernel takes a problem, and how much memory it needs."""
