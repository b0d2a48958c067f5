"""Scans: NIfTI, NRRD and MetaImage."""
