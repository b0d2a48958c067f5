"""A package, so that the browsers close when its tests end."""
