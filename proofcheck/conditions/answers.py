"""The answers that queries get from a family and from its reference, and how far apart they are."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from gmpy2 import gcd, mpq

from proofcheck.conditions.analysis import Analysis
from proofcheck.conditions.oracles import estimate, estimates_of
from proofcheck.errors import InputError, LimitError, Undecided
from proofcheck.exact import ONE, ZERO, short_text
from proofcheck.model.rules import EXIT, Row, Rules, distribution_fault, mean_reward
from proofcheck.model.spaces import Space, size_of
from proofcheck.model.tables import Level

MAX_WORK = 4_000_000

# The equally likely (secret, member) letters of one level.
Letters = tuple[tuple[Hashable, Hashable], ...]
# How many hidden choices give each situation at one true state. The counts have no common factor.
Counts = frozenset[tuple[Any, int]]


class Contrast(NamedTuple):
    """One pair's rows, over equally likely letters, beside one other row."""

    distance: mpq  # the mean total variation between the answers, which are (reward, next state)
    children: Mapping[Hashable, Mapping[int, int]]  # for each label, how many letters lead to each node
    entered: frozenset[int]  # the named states that some letter may lead to
    gains: tuple[mpq, ...]  # each letter's mean reward, less the other row's
    same_transitions: bool


class Budget:
    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise LimitError(
                f"the lower-bound rule takes more than {MAX_WORK:,} steps here, which is the limit. "
                "Use a smaller size, or a Word in place of an Index."
            )


class Answers:
    """The family's rows and oracle, from the level tables where they exist and from `step` elsewhere.

    A query may name a state that only another secret reaches, so this covers more than any engine does.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.rules, self.estimate = analysis.rules, estimates_of(analysis)
        self.lists_words = analysis.engine == "explicit"
        self._levels: Sequence[Level] = ()
        if not self.lists_words and "index" not in (self.rules.secrets.kind, self.rules.members.kind):
            with suppress(LimitError):
                self._levels = analysis.tables()[0].levels
        self._contrasts: dict[Hashable, Contrast] = {}

    def worlds(self, space: Space) -> list[tuple[Space, mpq]]:
        """The choices that are listed one by one. A word that is drawn letter by letter is a single world."""
        if space.kind != "index" and not (space.kind == "word" and self.lists_words):
            return [(space, ONE)]
        Budget().spend((space.count or 1) * self.rules.horizon)
        return [(space.fix(choice), weight) for choice, weight in space.choices()]

    def era(self, h: int, node: int) -> Level | int:
        """Equal for two levels at which the node certainly has the same rows."""
        return self._levels[h] if self._levels and node in self._levels[h].actions else h

    def actions(self, h: int, node: int) -> Sequence[Hashable]:
        era = self.era(h, node)
        offered = self.rules.actions(h, node) if isinstance(era, int) else era.actions[node]
        if size_of(offered) > MAX_WORK:
            raise LimitError(
                f"a state has {short_text(size_of(offered))} actions; the limit is {MAX_WORK:,}."
            )
        return offered

    def row(self, h: int, node: int, action: Hashable, secret: Hashable, member: Hashable) -> Row:
        era = self.era(h, node)
        if isinstance(era, int):
            return _valid("step", h, lambda: self.rules.outcomes(h, node, action, secret, member))
        rows = era.rows[era.secrets.index(secret)][era.members.index(member)][node]
        return _valid("step", h, lambda: rows[era.actions[node].index(action)])

    def contrast(self, h: int, node: int, action: Hashable, letters: Letters, other: Row) -> Contrast:
        key = (self.era(h, node), node, action, letters, other)
        known = self._contrasts.get(key)
        if known is None:
            rows = [self.row(h, node, action, *pair) for pair in letters]
            known = self._contrasts[key] = _contrast(self.rules, h, rows, other)
        return known


class Reference:
    """A model with the family's start and actions. It receives None for the secret, so it cannot depend on it."""

    def __init__(self, rules: Rules, step: Any = None, oracle: Any = None) -> None:
        self.rules = rules
        self._step, self._oracle = step or rules.family.step, oracle or rules.family.oracle
        if not callable(self._step) or not (oracle is None or callable(oracle)):
            raise InputError("reference= takes a function like step, and reference_oracle= one like oracle.")
        self._rows: dict[Hashable, Row] = {}

    def era(self, h: int, node: int) -> int:
        return h

    def row(self, h: int, node: int, action: Hashable, secret: Hashable, member: Hashable) -> Row:
        known = self._rows.get((h, node, action, member))
        if known is None:
            rules = self.rules
            name, memory, _ = rules.nodes[node]
            arguments, last = (h, memory, action, None, member), h + 1 == rules.horizon
            known = self._rows[h, node, action, member] = _valid(
                "the reference",
                h,
                lambda: rules.call(
                    self._step, "the reference", arguments, lambda g: rules.row(g, name, last)
                ),
            )
        return known

    def estimate(self, h: int, node: int, member: Hashable) -> mpq:
        try:
            return estimate(self.rules, self._oracle, h, node, None, member)
        except InputError as error:
            raise Undecided(f"the reference has no oracle ({error}). Give reference_oracle=.") from None


def letters_of(secrets: Space, members: Space, h: int) -> Letters:
    return tuple(itertools.product(secrets.letters_at(h), members.letters_at(h)))


def children_of(rules: Rules, row: Row) -> dict[Hashable, int]:
    """Each label's node, also where its probability is 0."""
    return {o.label: o.target for o in row if o.target != EXIT and rules.nodes[o.target].fresh}


def named_targets(rules: Rules, row: Row) -> set[int]:
    return {o.target for o in row if o.target != EXIT and not rules.nodes[o.target].fresh}


def transitions(rules: Rules, row: Row) -> dict[Hashable, mpq]:
    """The probability of each branch, as `Rules.branch` names them."""
    chances: dict[Hashable, mpq] = defaultdict(mpq)
    for outcome in row:
        chances[rules.branch(outcome)] += outcome.probability
    return dict(chances)


def answer_chances(rules: Rules, row: Row) -> dict[tuple[mpq, Hashable], mpq]:
    """The distribution of all that a query shows: the reward and the branch."""
    chances: dict[tuple[mpq, Hashable], mpq] = defaultdict(mpq)
    for outcome in (outcome for outcome in row if outcome.probability):
        chances[outcome.reward, rules.branch(outcome)] += outcome.probability
    return dict(chances)


def reduced(counts: Mapping[Any, int]) -> Counts:
    common = int(gcd(*counts.values()))
    return frozenset(counts.items() if common == 1 else ((key, n // common) for key, n in counts.items()))


def _contrast(rules: Rules, h: int, rows: Sequence[Row], other: Row) -> Contrast:
    theirs, their_transitions = answer_chances(rules, other), transitions(rules, other)
    children = {label: Counter[int]() for label in children_of(rules, other)}
    overlap = ZERO
    for row in rows:
        own = children_of(rules, row)
        if own.keys() != children.keys():
            raise Undecided(
                f"at level {h}, the reference and the family do not list the same children. "
                "List each Child in both, with probability 0 where it is not reached"
            )
        for label, node in own.items():
            children[label][node] += 1
        overlap += sum(min(p, theirs.get(answer, ZERO)) for answer, p in answer_chances(rules, row).items())
    return Contrast(
        distance=1 - overlap / len(rows),
        children=children,
        entered=frozenset().union(*(named_targets(rules, row) for row in rows)),
        gains=tuple(mean_reward(row) - mean_reward(other) for row in rows),
        same_transitions=all(transitions(rules, row) == their_transitions for row in rows),
    )


def _valid(role: str, h: int, get: Callable[[], Row]) -> Row:
    """The rule asks about cases that no engine meets, so a failure there leaves other claims standing."""
    try:
        row = get()
    except InputError as error:
        advice = " It receives None for what it must ignore; give a reference= that copes." * (role != "step")
        raise Undecided(f"{error}{advice}") from None
    if distribution_fault(row):
        raise Undecided(f"{role} gives no distribution at level {h}, at a pair that a query may name")
    return row
