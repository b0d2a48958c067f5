"""The files of level editors."""
