"""How a kernel hands a problem back."""


class GaveWayError(Exception):
    """The problem turned out not to suit the kernel. The next in the table that pays takes it, from the start."""
