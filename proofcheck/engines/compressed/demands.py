"""How many states of a level have which optimal actions, for every secret and member."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from proofcheck.engines.compressed.layered import Program, Trail, Vector, letters_of, refuse_many, worth
from proofcheck.engines.compressed.values import letter_pairs, plain_move
from proofcheck.engines.compressed.words import member_fact, secret_fact
from proofcheck.errors import LimitError
from proofcheck.exact import ZERO
from proofcheck.model.rules import EXIT, Row
from proofcheck.model.tables import Level, Tables

# For each set of optimal actions, by position, the number of states that have it. Sorted.
Demand = tuple[tuple[tuple[int, ...], int], ...]
_Counts = tuple[tuple[int, int], ...]  # (node, the number of its true states)


class Occurrence(NamedTuple):
    level: int
    demand: Demand
    before: Trail  # the (secret, member) letters of the earlier levels, latest first
    after: Trail

    def words(self, tables: Tables) -> dict[str, str]:
        letters = [*list(letters_of(self.before))[::-1], *letters_of(self.after)]
        return secret_fact(tables, [s for s, _ in letters]) | member_fact(tables, [m for _, m in letters])


def demands(tables: Tables, cap: int, *, reached_only: bool) -> Iterator[Occurrence]:
    """Counts stop at `cap`. They are at least the true ones, or with `reached_only` at most the true ones."""
    if tables.secrets.kind == "per-state" and not tables.secrets.fixed:
        raise LimitError("with a PerState secret, only the explicit engine decides realizability.")
    counts = _counts(tables, cap, reached_only)

    @cache
    def programs(level: Level) -> dict[Program, tuple[int, int]]:
        found: dict[Program, tuple[int, int]] = {}
        for s, m in letter_pairs(level):
            found.setdefault(
                tuple(tuple(map(plain_move, rows)) for rows in level.rows[s][m].values()), (s, m)
            )
        return found

    @cache
    def demand(level: Level, optimal: tuple[tuple[int, ...], ...], counted: _Counts) -> Demand:
        of_node, totals = dict(zip(level.actions, optimal, strict=True)), Counter[tuple[int, ...]]()
        for node, count in counted:
            totals[of_node[node]] += count
        return tuple(sorted((actions, min(count, cap)) for actions, count in totals.items() if actions))

    vectors: dict[Vector, Trail] = {(): None}
    nodes: tuple[int, ...] = ()
    for h, level in reversed(list(enumerate(tables.levels))):
        found: dict[Vector, Trail] = {}
        for vector, trail in vectors.items():
            following = dict(zip(nodes, vector, strict=True))
            for program, letters in programs(level).items():
                q = [[worth(move, following) for move in moves] for moves in program]  # type: ignore[arg-type]
                best = tuple([max(by_action, default=ZERO) for by_action in q])
                found.setdefault(best, (letters, trail))
                optimal = tuple(
                    tuple([a for a, x in enumerate(each) if x == top])
                    for each, top in zip(q, best, strict=True)
                )
                for counted, before in counts[h].items():
                    yield Occurrence(h, demand(level, optimal, counted), before, (letters, trail))
        vectors, nodes = found, tuple(level.actions)
        refuse_many(vectors)


def _counts(tables: Tables, cap: int, reached_only: bool) -> list[dict[_Counts, Trail]]:
    rules = tables.rules

    def tally(
        entries: list[tuple[tuple[tuple[int, Hashable], ...], int]], following: Level | None
    ) -> _Counts:
        totals = Counter[int]()
        for targets, count in entries:
            for node, _ in targets:
                totals[node] = min(cap, totals[node] + count) if rules.nodes[node].fresh else 1
        if following and not reached_only:  # Another member may reach the other named states.
            totals |= Counter(node for node in following.actions if not rules.nodes[node].fresh)
        return tuple(sorted(totals.items()))

    def targets(row: Row) -> tuple[tuple[int, Hashable], ...]:
        return tuple(
            {(o.target, o.label): 0 for o in row if o.target != EXIT and (o.probability or not reached_only)}
        )

    @cache
    def advance(level: Level, following: Level, counted: _Counts) -> dict[_Counts, tuple[int, int]]:
        found: dict[_Counts, tuple[int, int]] = {}
        for s, m in letter_pairs(level):
            entries = [(targets(row), count) for node, count in counted for row in level.rows[s][m][node]]
            found.setdefault(tally(entries, following), (s, m))
        return found

    by_level: list[dict[_Counts, Trail]] = [{tally([(targets(tables.start), 1)], tables.levels[0]): None}]
    for level, following in zip(tables.levels, tables.levels[1:], strict=False):
        found: dict[_Counts, Trail] = {}
        for counted, trail in by_level[-1].items():
            for later, letters in advance(level, following, counted).items():
                found.setdefault(later, (letters, trail))
        refuse_many(found)
        by_level.append(found)
    return by_level
