"""Straight lines and room to move: clearance, inflation and smoothing."""
