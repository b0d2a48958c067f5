"""Paths and fields, and the choice of kernel for each."""
