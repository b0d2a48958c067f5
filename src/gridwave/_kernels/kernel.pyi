from typing_extensions import disjoint_base

@disjoint_base
class Kernel:
    @property
    def explored(self) -> int: ...
    def advance(self, budget: int) -> bool: ...
