"""The coupling rule applied to each block of levels, as Malik, Li and Ravikumar's Proposition 1 needs it.

Block j has its own reference, which ignores that block's letters and knows all others. A policy's
value is its value in the reference that ignores every letter, plus one gain per block: what the real
letters of block j add, when the earlier blocks are blank and the later ones real. Queries raise the
mean of that gain by at most their number, times c_j, times the gain's range.

Within the block the letters are averaged. Everything else is left to an adversary.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from gmpy2 import mpq

from proofcheck.conditions.answers import (
    Answers,
    Budget,
    Counts,
    Letters,
    Reference,
    children_of,
    letters_of,
    named_targets,
    reduced,
    transitions,
)
from proofcheck.conditions.blind_play import blind_play
from proofcheck.errors import Undecided
from proofcheck.exact import ZERO
from proofcheck.model.rules import EXIT, Row


class BlockBound(NamedTuple):
    best: mpq  # no policy that is chosen without queries earns more on average
    floor: mpq  # no policy earns less
    per_query: mpq  # no query adds more to the average


class _Pair(NamedTuple):
    """One true state: the real nodes, by how many of the block's words give each, and the blank node."""

    counts: Counts
    blank: int


class _Worth(NamedTuple):
    difference: mpq  # the largest chance that a query from here on tells the two sides apart
    mean: mpq  # bounds on the gain from here on: on its mean over the block's letters, and on its range
    high: mpq
    low: mpq


_NOTHING = _Worth(ZERO, ZERO, ZERO, ZERO)
_Move = tuple[_Worth, tuple[tuple[mpq, _Pair], ...]]  # one step's own worth, and (probability, next pair)


class _Stage(NamedTuple):
    inside: dict[_Pair, Iterable[_Move]]  # pairs that draw this level's letter on the real side only
    after: dict[_Pair, Iterable[_Move]]  # pairs of earlier blocks, which get the same letter on both sides
    arriving: set[_Pair]  # at a block's first level, the pairs in which the last block ended


def bound_by_blocks(answers: Answers, reference: Reference, block: int) -> BlockBound:
    rules = answers.rules
    if "index" in (rules.secrets.kind, rules.members.kind) or rules.discount != 1:
        raise Undecided("block= needs a Word or PerState secret, members that are no Index, and no discount")
    sweep = _Sweep(answers, reference, block)
    blank, worths = blind_play(answers, reference), sweep.worths(sweep.stages())
    return BlockBound(
        best=blank.best + sum(worth.mean for worth in worths),
        floor=blank.floor + sum(worth.low for worth in worths),
        per_query=sum(worth.difference * (worth.high - worth.low) for worth in worths),
    )


class _Sweep:
    def __init__(self, answers: Answers, reference: Reference, block: int) -> None:
        self._answers, self._reference, self._rules, self._block = answers, reference, answers.rules, block
        self._budget = Budget()
        self._named: set[int] = set()
        self._later_moves: dict[Hashable, set[_Move]] = {}

    def stages(self) -> list[_Stage]:
        rules, stages = self._rules, []
        inside = {_pair(o.target, o.target) for o in rules.start if o.target != EXIT}
        after: set[_Pair] = set()
        for h in range(rules.horizon):
            arriving = inside if h % self._block == 0 else set()
            if arriving:
                after |= {_pair(node, pair.blank) for pair in arriving for node, _ in pair.counts}
                inside = {_pair(n, n) for pair in arriving for n in (pair.blank, *dict(pair.counts))}
            inside |= {_pair(node, node) for node in self._named.union(rules.roots(h))}
            self._named = set()
            self._budget.spend(len(inside) + len(after))
            stage = _Stage(
                {pair: self._inside(h, pair) for pair in inside},
                {pair: self._after(h, pair) for pair in after if pair != _pair(pair.blank, pair.blank)},
                arriving,
            )
            stages.append(stage)
            inside, after = _successors(stage.inside), _successors(stage.after)
        return stages

    def worths(self, stages: list[_Stage]) -> list[_Worth]:
        """One for each block. An episode may end before the block, so each includes a gain of 0."""
        by_block = []
        inside: dict[_Pair, _Worth] = {}
        after: dict[_Pair, _Worth] = {}
        difference = ZERO
        for h, stage in reversed(list(enumerate(stages))):
            inside = {
                p: _worth(self._oracle_inside(h, p), moves, inside) for p, moves in stage.inside.items()
            }
            after = {p: _worth(self._oracle_after(h, p), moves, after) for p, moves in stage.after.items()}
            difference = max([difference, *(worth.difference for worth in inside.values())])
            if h % self._block == 0:
                by_block.append(_widest([_NOTHING, *inside.values()])._replace(difference=difference))
                inside, difference = {pair: _averaged(pair, after) for pair in stage.arriving}, ZERO
        return by_block

    def _inside(self, h: int, pair: _Pair) -> set[_Move]:
        moves = set()
        for member in self._rules.members.letters_at(h):
            letters = tuple((secret, member) for secret in self._rules.secrets.letters_at(h))
            for action in self._answers.actions(h, pair.blank):
                other = self._reference.row(h, pair.blank, action, None, member)
                moves.add(self._move(h, pair, action, letters, other))
                self._named |= named_targets(self._rules, other)
        return moves

    def _after(self, h: int, pair: _Pair) -> set[_Move]:
        answers, ((node, _),) = self._answers, pair.counts
        key = (answers.era(h, node), answers.era(h, pair.blank), pair)
        if key not in self._later_moves:
            self._later_moves[key] = {
                self._move(h, pair, action, (letters,), answers.row(h, pair.blank, action, *letters))
                for letters in letters_of(self._rules.secrets, self._rules.members, h)
                for action in answers.actions(h, pair.blank)
            }
        return self._later_moves[key]

    def _move(self, h: int, pair: _Pair, action: Hashable, letters: Letters, other: Row) -> _Move:
        rules = self._rules
        self._budget.spend(len(pair.counts))
        below: dict[Hashable, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        total, distance, gain, gains = 0, ZERO, ZERO, list[mpq]()
        for node, count in pair.counts:
            contrast = self._answers.contrast(h, node, action, letters, other)
            if not contrast.same_transitions:
                raise Undecided(f"block= needs transitions that the secret leaves alone, unlike at level {h}")
            total += count
            distance += count * contrast.distance
            gain += count * sum(contrast.gains)
            gains += contrast.gains
            for label, targets in contrast.children.items():
                for target, times in targets.items():
                    below[label][target] += count * times
        chances = transitions(rules, other)
        onward = [(chances[node], _pair(node, node)) for node in named_targets(rules, other)]
        for label, node in children_of(rules, other).items():
            onward.append((chances["child", label], _Pair(reduced(below[label]), node)))
        return _Worth(distance / total, gain / (total * len(letters)), max(gains), min(gains)), tuple(onward)

    def _oracle_inside(self, h: int, pair: _Pair) -> mpq:
        if self._rules.family.oracle is None:
            return ZERO
        estimate, secrets = self._answers.estimate, self._rules.secrets.letters_at(h)
        differing = 0
        for member in self._rules.members.letters_at(h):
            other = self._reference.estimate(h, pair.blank, member)
            counts = (n for node, n in pair.counts for s in secrets if estimate(h, node, s, member) != other)
            differing = max(differing, sum(counts))
        return mpq(differing, len(secrets) * sum(count for _, count in pair.counts))

    def _oracle_after(self, h: int, pair: _Pair) -> mpq:
        if self._rules.family.oracle is None:
            return ZERO
        estimate, ((node, _),) = self._answers.estimate, pair.counts
        letters = letters_of(self._rules.secrets, self._rules.members, h)
        return mpq(any(estimate(h, node, *each) != estimate(h, pair.blank, *each) for each in letters))


def _pair(node: int, blank: int) -> _Pair:
    return _Pair(frozenset([(node, 1)]), blank)


def _successors(moves_by_pair: dict[_Pair, Iterable[_Move]]) -> set[_Pair]:
    return {pair for moves in moves_by_pair.values() for _, onward in moves for _, pair in onward}


def _worth(oracle: mpq, moves: Iterable[_Move], following: dict[_Pair, _Worth]) -> _Worth:
    worths = []
    for (difference, mean, high, low), onward in moves:
        for probability, pair in onward:
            later = following.get(pair, _NOTHING)  # After the block, two equal nodes stay equal.
            difference = max(difference, later.difference)
            mean, high, low = (
                mean + probability * later.mean,
                high + probability * later.high,
                low + probability * later.low,
            )
        worths.append(_Worth(max(oracle, difference), mean, high, low))
    return _widest(worths) if worths else _NOTHING._replace(difference=oracle)


def _widest(worths: list[_Worth]) -> _Worth:
    differences, means, highs, lows = zip(*worths, strict=True)
    return _Worth(max(differences), max(means), max(highs), min(lows))


def _averaged(pair: _Pair, after: dict[_Pair, _Worth]) -> _Worth:
    """The worth at the end of the block, where the real node is known from the block's letters."""
    total = sum(count for _, count in pair.counts)
    parts = [(mpq(count, total), after.get(_pair(node, pair.blank), _NOTHING)) for node, count in pair.counts]
    return _widest([worth for _, worth in parts])._replace(
        difference=sum(share * worth.difference for share, worth in parts),
        mean=sum(share * worth.mean for share, worth in parts),
    )
