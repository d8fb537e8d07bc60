"""The engine that works on every true state, member and secret."""

from collections.abc import Callable

from proofcheck.engines.explicit.clock import Clock
from proofcheck.engines.explicit.finite import FiniteEngine
from proofcheck.engines.interface import Engine
from proofcheck.model.listing import Listing
from proofcheck.model.rules import Rules


def explicit_engines(
    rules: Rules, read_listings: Callable[[], list[Listing]], seconds: float
) -> list[Engine]:
    """One engine for each secret. Together their searches take about `seconds`."""
    listings = read_listings()
    clock = Clock(seconds, len(listings))
    return [FiniteEngine(listing, clock) for listing in listings]
