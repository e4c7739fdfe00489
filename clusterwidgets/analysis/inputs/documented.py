"""What an object that users hold shows of itself."""

from typing import ClassVar


class Documented:
    """Tab completion and the API reference list what users need, and not what only the package does."""

    # Each class names its own, with spaces between.
    _internal: ClassVar[str] = ""

    @classmethod
    def _is_documented(cls, name: str) -> bool:
        return all(name not in vars(each).get("_internal", "").split() for each in cls.__mro__)

    def __dir__(self) -> list[str]:
        return [*filter(self._is_documented, super().__dir__())]
