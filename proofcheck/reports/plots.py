"""The data of a plot, which costs no import of matplotlib until it is drawn."""

from typing import Literal, NamedTuple

Kind = Literal["sampled", "exact", "bound", "printed"]
Points = tuple[tuple[float, float], ...]


class Curve(NamedTuple):
    """`intervals` holds a (low, high) pair for each point, or nothing."""

    label: str
    kind: Kind
    points: Points
    intervals: Points = ()


class Plot(NamedTuple):
    name: str
    title: str
    across: str
    up: str
    curves: tuple[Curve, ...]
    logarithmic: Literal["", "x", "y", "xy"] = ""
    top: float | None = None  # where the vertical axis ends, if a bound runs far above the rest
