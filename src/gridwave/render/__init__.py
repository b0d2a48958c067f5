"""Results as text, pictures, animations and web pages."""

from gridwave.render.picture import Picture, draw

__all__ = ["Picture", "draw"]
