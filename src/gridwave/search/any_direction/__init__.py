"""`moves="any"`: exact lines among walls, and eikonal fields with the routes that descend them."""
