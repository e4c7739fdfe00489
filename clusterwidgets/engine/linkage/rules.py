"""What the algorithms need to know about each classical linkage."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    name: str
    # Whether the lowest merges may be between clusters that are near, but not nearest.
    approximate: bool = False

    @property
    def squares(self) -> bool:
        """Whether it updates squared distances, and reports their root."""
        return self.name in ("ward", "centroid", "median")

    def by_members(self, form: str | None) -> bool:
        """Whether a cost takes every pair of members to work out, so that it ends in a matrix."""
        return self.name == "complete" or (self.averages and form != "sqeuclidean")

    @property
    def averages(self) -> bool:
        return self.name in ("average", "weighted")

    @property
    def reducible(self) -> bool:
        """Whether a union is never closer to a third cluster than both its parts, so heights only rise."""
        return self.name not in ("centroid", "median")
