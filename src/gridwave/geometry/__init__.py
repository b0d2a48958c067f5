"""Straight lines and room to move: sight, clearance and inflation."""
