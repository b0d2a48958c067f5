"""The methods that a user can name, and the refusal of one."""

from gridwave.errors import InputError, brief

METHODS = ("bfs", "zero_one", "dijkstra", "astar", "bidirectional", "jps")


class InexactError(InputError):
    """The method that was named doesn't fit the problem."""

    @staticmethod
    def of(method: str, need: str) -> "InexactError":
        return InexactError(f"method='{method}' can't be exact here: it needs {need}. Use method='auto' or 'dijkstra'.")


def check_method(method: str) -> None:
    if not isinstance(method, str) or (method not in METHODS and method != "auto"):
        raise InputError(f"method must be 'auto' or one of {', '.join(METHODS)}; got {brief(method)}.")
