"""Rasters from GIS programs, and stacks from microscopes."""
