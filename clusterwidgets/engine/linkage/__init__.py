"""Hierarchies. Validation, menus and defaults all follow from the `METHODS` table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from clusterwidgets.engine.linkage import updates
from clusterwidgets.engine.linkage.association import mona, williams_lambert
from clusterwidgets.engine.linkage.bisecting import divisive_ward
from clusterwidgets.engine.linkage.conventions import classical, flexible, unsquared_ward, within
from clusterwidgets.engine.linkage.genie import genie
from clusterwidgets.engine.linkage.job import Job, Merges
from clusterwidgets.engine.linkage.splinter import (
    diana,
    divisive_centroid,
    divisive_complete,
    divisive_median,
)

STEPWISE_MENU_ROWS = 20_000


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    build: Callable[[Job], Merges]
    aliases: tuple[str, ...] = ()
    divisive: bool = False
    # What it reads. Points are coordinates under Euclidean distance.
    needs: Literal["distances", "points", "binary"] = "distances"
    # Whether its heights only have their geometric meaning on Euclidean distances.
    geometric: bool = False
    # Whether its clusters at any height are connected components, which no order of ties can change.
    connected: bool = False
    # Menus leave it out beyond this many rows, where it would take minutes or gigabytes.
    menu_rows: float = float("inf")
    height_label: str = "Height"


def _classical(name: str, label: str, *aliases: str, geometric: bool = False) -> Method:
    build = partial(classical, name=name, update=getattr(updates, name))
    return Method(name, label, build, aliases, geometric=geometric)


def _divisive_single(job: Job) -> Merges:
    """Cutting the longest edge of the minimum spanning tree, again and again, is single linkage."""
    return classical(replace(job, convention=None), "single", updates.single)


_stepwise = partial(Method, menu_rows=STEPWISE_MENU_ROWS)
_by_diameter = partial(Method, divisive=True, menu_rows=15_000, height_label="Diameter")
_association = partial(Method, divisive=True, needs="binary", menu_rows=200_000)

METHODS = (
    _classical("ward", "Ward", "ward.d2", geometric=True),
    Method("ward.D", "Ward (unsquared)", unsquared_ward),
    _classical("average", "Average", "upgma", "baverage", "between"),
    _classical("complete", "Complete", "furthest"),
    replace(_classical("single", "Single", "nearest"), connected=True),
    Method("genie", "Genie", genie, height_label="Accumulated link"),
    _classical("weighted", "Weighted average", "wpgma", "mcquitty"),
    _classical("centroid", "Centroid", "upgmc", geometric=True),
    _classical("median", "Median", "wpgmc", geometric=True),
    _stepwise("within", "Within-groups average", within, ("waverage",)),
    _stepwise("flexible", "Flexible", flexible),
    _by_diameter("diana", "DIANA", diana, ("divisive_average",)),
    Method("divisive_single", "Divisive single", _divisive_single, divisive=True, connected=True),
    _by_diameter("divisive_complete", "Divisive complete", divisive_complete),
    _by_diameter("divisive_centroid", "Divisive centroid", divisive_centroid, needs="points", menu_rows=5000),
    _by_diameter("divisive_median", "Divisive median", divisive_median, needs="points", menu_rows=5000),
    Method("divisive_ward", "Divisive Ward", divisive_ward, divisive=True, needs="points", menu_rows=200_000),
    _association("mona", "MONA", mona, height_label="Separation level"),
    _association(
        "williams_lambert",
        "Williams-Lambert",
        williams_lambert,
        ("williams-lambert",),
        height_label="Chi-square",
    ),
)
