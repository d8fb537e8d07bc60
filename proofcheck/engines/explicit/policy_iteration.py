"""The exact optimum of an infinite discounted sum."""

from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpq

from proofcheck.engines.explicit.linear_systems import SMALL, Scaled, evaluate, float_solver
from proofcheck.engines.explicit.tracks import Move, Stage

_TOLERANCE = 1e-12


class Optimum(NamedTuple):
    values: Scaled
    picks: list[int]


def optimise(stage: Stage) -> Optimum:
    """The stage's targets lie in the stage itself. The last round checks Bellman's equation exactly."""
    picks = _float_picks(stage) if len(stage) > SMALL else [0] * len(stage)
    while True:
        values = evaluate(following(stage, picks))
        better = []
        for moves, pick in zip(stage, picks, strict=True):
            worths = [values.times_denominator(move) for move in moves]
            better.append(pick if worths[pick] == max(worths) else worths.index(max(worths)))
        if better == picks:
            return Optimum(values, picks)
        picks = better


def following(stage: Stage, picks: Sequence[int]) -> list[Move]:
    return [moves[pick] for moves, pick in zip(stage, picks, strict=True)]


def _float_picks(stage: Stage) -> list[int]:
    """A guess to start from, by policy iteration in floats."""
    import numpy as np
    from scipy.sparse import csr_matrix

    moves = [move for offered in stage for move in offered]
    counts = np.array([len(offered) for offered in stage])
    starts, largest = np.cumsum(counts) - counts, max(abs(move.reward) for move in moves) or mpq(1)
    rewards = np.array([float(move.reward / largest) for move in moves])
    edges = [[(target, float(weight)) for target, weight in move.edges] for move in moves]
    weights = csr_matrix(
        (
            [weight for each in edges for _, weight in each],
            [target for each in edges for target, _ in each],
            np.cumsum([0, *map(len, edges)]),
        ),
        shape=(len(moves), len(stage)),
    )
    rows, seen = starts, set[bytes]()
    while rows.tobytes() not in seen and len(seen) < 2 * len(stage):
        seen.add(rows.tobytes())
        try:
            values = float_solver([edges[row] for row in rows])(rewards[rows])
        except RuntimeError:
            break
        worths = np.nan_to_num(rewards + weights @ values)
        best = np.maximum.reduceat(worths, starts)
        attaining = np.flatnonzero(worths == np.repeat(best, counts))
        gains = best - worths[rows] > _TOLERANCE * np.abs(best)
        rows = np.where(gains, attaining[np.searchsorted(attaining, starts)], rows)
    return (rows - starts).tolist()
