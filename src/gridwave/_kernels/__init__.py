"""The compiled inner loops. They check nothing: the Python layers above validate first."""
