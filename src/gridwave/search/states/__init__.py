"""Searches over pairs of a cell and a state, as rules ask for."""
