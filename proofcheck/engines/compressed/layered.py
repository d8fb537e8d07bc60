"""Decision problems in levels, where each level's rules depend on one letter of a word.

The letters are independent, so all that a suffix of the word leaves behind is its vector of
values. Few such vectors exist, and only the undominated ones matter for an extreme.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gmpy2 import mpfr, mpq

from proofcheck.errors import Undecided
from proofcheck.exact import ZERO
from proofcheck.model.tables import Level

MAX_POSITIONS = 20_000
MAX_VECTORS = 400
_MAX_EXPANSIONS = 3_000_000

# The value of a forbidden position. It is the only inexact number here, and never reaches a result.
FORBIDDEN = mpfr("-inf")

Move = tuple[Any, tuple[tuple[Any, Any], ...]]  # (reward, ((weight, successor), ...))
Program = tuple[tuple[Move, ...], ...]  # the moves of each position
Vector = tuple[mpq, ...]
Trail = tuple[Any, "Trail"] | None  # a suffix of a word, shared between those that extend it


class Stage(NamedTuple):
    """One level. Letters with the same program appear once. Successors are positions of the next stage."""

    keys: tuple[Hashable, ...]
    programs: tuple[tuple[Any, Program], ...]
    following: tuple[Hashable, ...]


def unroll(
    levels: Iterable[tuple[int, Level]],
    start: Sequence[Hashable],
    letters: Callable[[Level], Iterable[Any]],
    moves: Callable[[int, Level, Any, Any], Iterable[Move]],
    *,
    shared: bool,
) -> list[Stage]:
    """Follow `moves(h, level, key, letter)` forward. With `shared`, they do not depend on h."""
    stages, known = [], dict[Hashable, Stage]()
    keys, budget = tuple(start), _MAX_EXPANSIONS
    for h, level in levels:
        stage = known.get((level, keys)) if shared else None
        if stage is None:
            positions: dict[Hashable, int] = {}
            programs: dict[Program, Any] = {}
            for letter in letters(level):
                budget -= len(keys)
                program = tuple(_numbered(moves(h, level, key, letter), positions) for key in keys)
                programs.setdefault(program, letter)
                if len(positions) > MAX_POSITIONS or budget < 0:
                    raise Undecided(f"the compressed engine meets too many distinct situations by level {h}")
            stage = Stage(
                keys, tuple((letter, program) for program, letter in programs.items()), tuple(positions)
            )
            if shared:
                known[level, keys] = stage
        stages.append(stage)
        keys = stage.following
    return stages


def _numbered(moves: Iterable[Move], positions: dict[Hashable, int]) -> tuple[Move, ...]:
    return tuple(
        (reward, tuple([(weight, positions.setdefault(key, len(positions))) for weight, key in successors]))
        for reward, successors in moves
    )


def worth(move: Move, following: Sequence[mpq]) -> mpq:
    total = move[0]
    for probability, position in move[1]:
        total = total + probability * following[position]
    return total


def best_values(program: Program, following: Sequence[mpq]) -> Vector:
    return tuple([max([worth(move, following) for move in moves]) if moves else ZERO for moves in program])


def extreme(stages: Sequence[Stage], start: Move, *, largest: bool) -> tuple[mpq, list[Any]]:
    """The largest or least value, over words, of playing the best moves; and a word that attains it."""
    vectors: dict[Vector, Trail] = {(): None}
    for stage in reversed(stages):
        found: dict[Vector, Trail] = {}
        for letter, program in stage.programs:
            for vector, trail in vectors.items():
                found.setdefault(best_values(program, vector), (letter, trail))
        vectors = {vector: found[vector] for vector in undominated(found, largest=largest)}
    best = (max if largest else min)(vectors, key=lambda vector: worth(start, vector))
    return worth(start, best), list(letters_of(vectors[best]))


def extreme_by_state(stages: Sequence[Stage], start: Move, *, largest: bool) -> mpq:
    """The same where each state has its own letter: values are monotone, so each takes its own extreme."""
    vector: Vector = ()
    for stage in reversed(stages):
        by_letter = [best_values(program, vector) for _, program in stage.programs]
        vector = tuple(map(max if largest else min, zip(*by_letter, strict=True)))
    return worth(start, vector)


def undominated(vectors: Iterable[Vector], *, largest: bool) -> list[Vector]:
    kept: list[Vector] = []
    # In this order, nothing dominates an earlier vector.
    for vector in sorted(vectors, reverse=largest):
        pairs = ((other, vector) if largest else (vector, other) for other in kept)
        if not any(all(a >= b for a, b in zip(high, low, strict=True)) for high, low in pairs):
            kept.append(vector)
            refuse_many(kept)
    return kept


def refuse_many(vectors: Any) -> None:
    if len(vectors) > MAX_VECTORS:
        raise Undecided(f"the words give more than {MAX_VECTORS} different vectors of values at one level")


def letters_of(trail: Trail) -> Iterator[Any]:
    while trail is not None:
        letter, trail = trail
        yield letter
