"""The points of a learning curve."""

from collections.abc import Iterable
from typing import Any

from proofcheck.algorithms.statistics import estimate_mean

_POINTS = 20


def marks(rounds: int) -> set[int]:
    """Evenly spaced rounds, the last among them."""
    return {-(-rounds * point // _POINTS) for point in range(1, _POINTS + 1)}


def spread(values: Iterable[Any]) -> dict[str, Any]:
    """The trials' mean, and its interval."""
    return estimate_mean(values)._asdict()
