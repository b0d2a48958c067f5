"""Scenes as text, with or without a terminal's colours."""

from gridwave.render.text.layout import as_text

__all__ = ["as_text"]
