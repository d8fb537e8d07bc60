"""The largest difference between one policy's values in two members.

Above: convex fronts of (V1, V2), which let each branch choose its own letters and actions.
Below: one secret, two members and one policy, read off the fronts and evaluated exactly.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from gmpy2 import mpq

from proofcheck.engines.compressed.layered import Move, Stage, unroll
from proofcheck.engines.compressed.values import entered
from proofcheck.engines.compressed.words import member_fact, secret_fact
from proofcheck.exact import ZERO
from proofcheck.model.rules import EXIT, Row, mean_reward
from proofcheck.model.states import spell
from proofcheck.model.tables import Level, Tables
from proofcheck.verdicts import Bracket

Point = tuple[mpq, mpq]
Front = list[Point]
_MAX_FRONT = 24


def simulation_gap(tables: Tables) -> Bracket:
    def letters(level: Level) -> Iterable[tuple[int, int, int]]:
        members = range(len(level.members))
        return itertools.product(range(len(level.secrets)), members, members)

    def moves(h: int, level: Level, pair: tuple[int, int], letter: tuple[int, int, int]) -> Iterator[Move]:
        first, second = (level.rows[letter[0]][m][node] for m, node in zip(letter[1:], pair, strict=True))
        return (_joint(tables, *rows) for rows in zip(first, second, strict=True))

    starts = list(entered(tables.start))
    stages = unroll(
        enumerate(tables.levels), [(o.target, o.target) for o in starts], letters, moves, shared=True
    )
    fronts = _fronts(stages)
    weights = {position: (o.probability, o.probability) for position, o in enumerate(starts)}
    upper = sum((_support(fronts[0][position], *weight) for position, weight in weights.items()), ZERO)
    lower, witness = _attained(tables, stages, fronts, weights)
    # Swapping the members changes the sign, so the gap is at least the size of any difference.
    return Bracket(abs(lower), upper, witness)


def _joint(tables: Tables, *rows: Row) -> Move:
    branches: dict[Hashable, tuple[list[mpq], list[int]]] = {}
    for side, row in enumerate(rows):
        for outcome in (outcome for outcome in row if outcome.target != EXIT):
            chances, nodes = branches.setdefault(
                tables.rules.branch(outcome), ([ZERO, ZERO], [outcome.target] * 2)
            )
            chances[side] += outcome.probability
            nodes[side] = outcome.target
    successors = tuple((tuple(chances), tuple(nodes)) for chances, nodes in branches.values() if any(chances))
    return tuple(map(mean_reward, rows)), successors


def _fronts(stages: Sequence[Stage]) -> list[list[Front]]:
    """By level and position, with an empty level at the end."""
    known: dict[int, list[set[Move]]] = {}
    fronts: list[list[Front]] = [[]]
    for stage in reversed(stages):
        if id(stage) not in known:
            by_position = zip(*(program for _, program in stage.programs), strict=True)
            known[id(stage)] = [set(itertools.chain(*by_letter)) for by_letter in by_position]
        following = fronts[-1]
        fronts.append(
            [_hull([p for move in moves for p in _points(move, following)]) for moves in known[id(stage)]]
        )
    return fronts[::-1]


def _points(move: Move, following: Sequence[Front]) -> Front:
    points = [move[0]]
    for (p, q), position in move[1]:
        points = _hull([(x + p * u, y + q * v) for x, y in points for u, v in following[position]])
    return points


def _hull(points: Front) -> Front:
    """Those that maximise a V1 - b V2 for some a, b >= 0."""
    if len(points) < 2:
        return points or [(ZERO, ZERO)]
    front: Front = []
    for x, y in sorted(set(points), key=lambda point: (point[1], -point[0])):
        if front and x <= front[-1][0]:
            continue
        while len(front) > 1:
            (ax, ay), (bx, by) = front[-2:]
            if (bx - ax) * (y - by) > (x - bx) * (by - ay):
                break
            front.pop()
        front.append((x, y))
    if len(front) > _MAX_FRONT:  # Replace neighbours by the corner that dominates both.
        return _hull([(front[min(i + 1, len(front) - 1)][0], front[i][1]) for i in range(0, len(front), 2)])
    return front


def _support(front: Front, a: mpq, b: mpq) -> mpq:
    return max([a * x - b * y for x, y in front])


def _attained(
    tables: Tables, stages: Sequence[Stage], fronts: Sequence[Sequence[Front]], weights: dict[int, Point]
) -> tuple[mpq, dict[str, Any]]:
    """`weights` holds each member's chance of being at each pair of memories."""
    first, second, word, path = ZERO, ZERO, [], []
    for level, stage, following in zip(tables.levels, stages, fronts[1:], strict=True):

        @cache
        def promise(
            position: int, move: Move, following: Sequence[Front] = following, at: Any = weights
        ) -> mpq:
            (a, b), (r, s) = at[position], move[0]
            return a * r - b * s + sum(_support(following[to], a * p, b * q) for (p, q), to in move[1])

        options = [
            (letter, {i: [promise(i, move) for move in program[i]] for i in weights if program[i]}, program)
            for letter, program in stage.programs
        ]
        letter, promises, program = max(options, key=lambda option: sum(map(max, option[1].values())))
        word.append(letter)
        moved: dict[int, Point] = {}
        for position, by_action in promises.items():
            (a, b), action = weights[position], by_action.index(max(by_action))
            (r, s), successors = program[position][action]
            first, second = first + a * r, second + b * s
            if position == max(promises, key=lambda i, at=weights: sum(at[i])):  # type: ignore[misc]
                path.append(level.actions[stage.keys[position][0]][action])  # type: ignore[index]
            for (p, q), to in successors:
                x, y = moved.get(to, (ZERO, ZERO))
                moved[to] = (x + a * p, y + b * q)
        weights = moved
    secret, one, other = zip(*word, strict=True)
    members = member_fact(tables, one) | member_fact(tables, other, "other member")
    return first - second, {
        **secret_fact(tables, secret),
        **members,
        "path": spell(tuple(path)),
        "values": [first, second],
    }
