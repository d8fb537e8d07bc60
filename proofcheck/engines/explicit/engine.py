"""The engine that works on every true state, member and secret."""

from collections.abc import Callable

from proofcheck.engines.explicit.clock import Clock
from proofcheck.engines.explicit.finite import FiniteEngine
from proofcheck.engines.explicit.unending import UnendingEngine
from proofcheck.engines.interface import Engine
from proofcheck.model.listing import Listing, list_unending
from proofcheck.model.rules import Rules


def explicit_engines(
    rules: Rules, read_listings: Callable[[], list[Listing]], seconds: float
) -> list[Engine]:
    """One engine for each secret. Together their searches take about `seconds`."""
    is_finite = rules.family.horizon is not None
    listings = read_listings() if is_finite else list_unending(rules)
    clock = Clock(seconds, len(listings))
    return [(FiniteEngine if is_finite else UnendingEngine)(listing, clock) for listing in listings]
