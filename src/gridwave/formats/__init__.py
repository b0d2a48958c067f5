"""Maps from files, and results to them. Each reader and writer loads on first use."""

from gridwave.formats.loading import load
from gridwave.formats.saving import save
from gridwave.formats.text import parse

__all__ = ["load", "parse", "save"]
