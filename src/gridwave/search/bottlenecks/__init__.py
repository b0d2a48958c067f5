"""Fields that score a route by its worst cell or step."""
