"""The questions about one policy for several members: bracket first, then branch."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpq

from proofcheck.engines.explicit.clock import NEVER, Deadline
from proofcheck.engines.explicit.decisions import (
    Goal,
    Policy,
    Regrets,
    Vector,
    few_policies,
    reduce,
    regrets_of,
)
from proofcheck.engines.explicit.everywhere_search import EverywhereSearch
from proofcheck.engines.explicit.start_search import StartSearch
from proofcheck.engines.explicit.tracks import Track
from proofcheck.exact import ONE, ZERO


class Found(NamedTuple):
    """A bracket, and the best policy that was found."""

    lower: mpq
    upper: mpq
    policy: Policy


def joint_regrets(tracks: Sequence[Track]) -> Regrets:
    return regrets_of([track.stages for track in tracks], [track.values for track in tracks])


def least_loss(regrets: Regrets, goal: Goal, deadline: Deadline, weights: Vector | None = None) -> Found:
    """Only the goal "sum" takes weights."""
    search = bracket_loss(regrets, goal, deadline, weights)
    search.branch(NEVER if search.decisions.are_few else deadline)
    return Found(search.lower, search.upper, search.decisions.policy(search.picks))


def bracket_loss(
    regrets: Regrets, goal: Goal, deadline: Deadline, weights: Vector | None
) -> StartSearch | EverywhereSearch:
    """A search that is ready to branch."""
    start_loss, _ = regrets[0][0][0]
    shares = tuple(weight / sum(weights) for weight in weights) if weights else (ONE,) * len(start_loss)
    decisions = reduce(regrets, goal, shares, deadline.share(2))
    search = EverywhereSearch(decisions) if goal == "everywhere" else StartSearch(decisions, weights)
    search.improve(deadline)
    return search


def best_sum(tracks: Sequence[Track], weights: Vector, deadline: Deadline) -> Found:
    """The largest weighted sum of one policy's values."""
    ceiling = sum(weight * track.optimum for weight, track in zip(weights, tracks, strict=True))
    loss = least_loss(joint_regrets(tracks), "sum", deadline, weights)
    return Found(ceiling - loss.upper, ceiling - loss.lower, loss.policy)


def largest_gap(tracks: Sequence[Track], deadline: Deadline) -> tuple[Found, tuple[int, int]]:
    """The largest excess of one policy's value in one track over that in another, and those two."""
    if _have_few_policies(tracks):
        deadline = NEVER
    spans = {
        (high, low): tracks[high].optimum + tracks[low].negated.optimum
        for high, low in itertools.permutations(range(len(tracks)), 2)
    }
    # In one of the two orders, any policy's gap is at least 0.
    best, best_pair, upper = Found(ZERO, ZERO, {}), (0, 1), ZERO
    searches: dict[tuple[int, int], StartSearch] = {}

    def note(pair: tuple[int, int]) -> None:
        nonlocal best, best_pair
        search = searches[pair]
        if (gap := spans[pair] - search.upper) > best.lower:
            best, best_pair = Found(gap, gap, search.decisions.policy(search.picks)), pair

    for pair in sorted(spans, key=spans.__getitem__, reverse=True):
        if spans[pair] <= best.lower:
            break
        if searches and deadline.has_passed:
            upper = min(spans[pair], _coupled_gap(tracks))
            break
        regrets = joint_regrets([tracks[pair[0]], tracks[pair[1]].negated])
        searches[pair] = StartSearch(reduce(regrets, "sum", (mpq(1, 2),) * 2, deadline), (ONE, ONE))
        note(pair)
        searches = {
            p: search for p, search in searches.items() if p == pair or spans[p] - search.lower > best.lower
        }
    promising = sorted(searches, key=lambda pair: searches[pair].upper - spans[pair])
    for pair in promising:
        searches[pair].improve(deadline)
        note(pair)
    for done, pair in enumerate(promising):
        searches[pair].branch(deadline.share(len(promising) - done), cutoff=spans[pair] - best.lower)
        note(pair)
        upper = max(upper, spans[pair] - searches[pair].lower)
    return best._replace(upper=max(upper, best.lower)), best_pair


def _have_few_policies(tracks: Sequence[Track]) -> bool:
    return few_policies(
        len(
            {
                tuple((move.reward, frozenset(move.edges)) for move in moves)
                for moves in zip(*state, strict=True)
            }
        )
        for stages in zip(*(track.stages for track in tracks), strict=True)
        for state in zip(*stages, strict=True)
    )


def _coupled_gap(tracks: Sequence[Track]) -> mpq:
    """A bound for all pairs at once, from the game in which the two members may change at every step.

    The two move together with the probability that all members share. Once apart, one does its best and the
    other its worst.
    """
    gaps: list[mpq] = []
    for h in reversed(range(len(tracks[0].stages))):
        highs = [track.values[h + 1] for track in tracks]
        lows = [track.negated.values[h + 1] for track in tracks]
        here = []
        for state in zip(*(track.stages[h] for track in tracks), strict=True):
            by_action = []
            for moves in zip(*state, strict=True):
                edges = [dict(move.edges) for move in moves]
                common = {target: min(each.get(target, ZERO) for each in edges) for target in edges[0]}
                apart = [[(t, p - common.get(t, ZERO)) for t, p in move.edges] for move in moves]
                gain = max(
                    move.reward + sum(p * high[t] for t, p in rest)
                    for move, rest, high in zip(moves, apart, highs, strict=True)
                )
                drop = max(
                    sum(p * low[t] for t, p in rest) - move.reward
                    for move, rest, low in zip(moves, apart, lows, strict=True)
                )
                by_action.append(gain + drop + sum(p * gaps[t] for t, p in common.items()))
            here.append(max(by_action))
        gaps = here
    return gaps[0]
