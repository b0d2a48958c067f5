"""The methods that a user can name, and the refusal of one."""

from gridwave.errors import InputError, brief, option

METHODS = ("bfs", "zero_one", "dijkstra", "astar", "bidirectional", "jps")


class InexactError(InputError):
    """The method that was named doesn't fit the problem."""

    @staticmethod
    def of(method: str, need: str) -> "InexactError":
        named, advice = option("method", method), f"Use {option('method', 'auto')} or {option('method', 'dijkstra')}."
        return InexactError(f"{named} can't be exact here: it needs {need}. {advice}")


def check_method(method: str) -> None:
    if not isinstance(method, str) or (method not in METHODS and method != "auto"):
        raise InputError(f"method must be 'auto' or one of {', '.join(METHODS)}; got {brief(method)}.")
