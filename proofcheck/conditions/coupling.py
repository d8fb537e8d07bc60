"""The c of the coupling rule: the largest chance that one query's answer differs from the reference's.

A query names a true state. Its memory depends on the secret, so states are grouped by how many
secrets give each memory, and by the reference's memory. Few such groups exist at one level.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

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
)
from proofcheck.engines.compressed.layered import letters_of as steps_of
from proofcheck.exact import ZERO
from proofcheck.model.rules import EXIT
from proofcheck.model.spaces import Space
from proofcheck.model.states import State, child_of
from proofcheck.verdicts import Bracket

_NOBODY = Space("none")


class _Group(NamedTuple):
    member: int  # the world of the member that the player has chosen
    reference: int  # the reference's node
    counts: Counts  # of (hidden world, node)


# How a group was first met: a state, and the (action, label) steps below it, last first.
_Way = tuple[State, Any]


def largest_difference(
    answers: Answers, reference: Reference, *, hide_member: bool, episodic: bool
) -> Bracket:
    """Average over the secret, and with `hide_member` over the member too, which the reference then ignores.

    With `episodic`, a query names only a state that the reference reaches.
    """
    return _Sweep(answers, reference, hide_member, episodic).run()


class _Sweep:
    def __init__(self, answers: Answers, reference: Reference, hide_member: bool, episodic: bool) -> None:
        self._answers, self._reference, self._rules = answers, reference, answers.rules
        self._hide_member, self._budget = hide_member, Budget()
        # An oracle may be asked about any state, in either query model.
        self._has_oracle = self._rules.family.oracle is not None
        self._episodic = episodic and not self._has_oracle
        secrets, members = answers.worlds(self._rules.secrets), answers.worlds(self._rules.members)
        self._budget.spend(len(secrets) * len(members))
        self._chosen = [_NOBODY] if hide_member else [space for space, _ in members]
        hidden = [(s, m, p * q) for s, p in secrets for m, q in (members if hide_member else [(_NOBODY, 1)])]
        self._hidden = [(secret, member) for secret, member, _ in hidden]
        scale = math.lcm(*(int(weight.denominator) for *_, weight in hidden))
        self._prior = [int(weight * scale) for *_, weight in hidden]
        self._record: tuple[mpq, int, _Way, Hashable] | None = None

    def run(self) -> Bracket:
        rules = self._rules
        groups: dict[_Group, _Way] = {}
        for outcome in rules.start:
            if outcome.target != EXIT and (outcome.probability or not self._episodic):
                self._enter(groups, outcome.target, rules.next_state(State(), None, outcome) or State())
        named: set[int] = set()
        for h in range(rules.horizon):
            for node in sorted(named if self._episodic else named.union(rules.roots(h))):
                self._enter(groups, node, State(rules.nodes[node].name))
            groups, named = self._level(h, groups)
        if self._record is None:
            return Bracket.at(0)
        difference, h, (state, steps), query = self._record
        for action, label in reversed(list(steps_of(steps))):
            state = child_of(state, action, label)
        return Bracket.at(difference, {"level": h, "state": str(state), "query": query})

    def _enter(self, groups: dict[_Group, _Way], node: int, state: State) -> None:
        """Add a state whose memory is the same for every secret."""
        counts = reduced({(world, node): count for world, count in enumerate(self._prior)})
        for member in range(len(self._chosen)):
            self._budget.spend(len(counts))
            groups.setdefault(_Group(member, node, counts), (state, None))

    def _level(self, h: int, groups: dict[_Group, _Way]) -> tuple[dict[_Group, _Way], set[int]]:
        following: dict[_Group, _Way] = {}
        named: set[int] = set()
        by_letter: dict[Hashable, list[Letters]] = {}
        for group, way in groups.items():
            total = sum(count for _, count in group.counts)
            for letter in self._chosen[group.member].letters_at(h):
                if letter not in by_letter:
                    by_letter[letter] = [self._letters(h, *world, letter) for world in self._hidden]
                letters = by_letter[letter]
                if self._has_oracle:
                    self._note(
                        self._oracle_differences(h, group, letter, letters) / total, h, way, "the oracle"
                    )
                for action in self._answers.actions(h, group.reference):
                    differences, children, entered = self._query(h, group, letter, letters, action)
                    if differences:
                        self._note(differences / total, h, way, f"action {action}")
                    for label, child in children:
                        following.setdefault(child, (way[0], ((action, label), way[1])))
                    named |= entered
        return following, named

    def _letters(self, h: int, secret: Space, member: Space, chosen: Hashable) -> Letters:
        if self._hide_member:
            return letters_of(secret, member, h)
        return tuple((letter, chosen) for letter in secret.letters_at(h))

    def _query(
        self, h: int, group: _Group, letter: Hashable, letters: list[Letters], action: Hashable
    ) -> tuple[mpq, Iterable[tuple[Hashable, _Group]], set[int]]:
        """The summed distances of one query, the groups of its children, and the named states that it enters."""
        self._budget.spend(len(group.counts))
        other = self._reference.row(h, group.reference, action, None, letter)
        nodes = children_of(self._rules, other)
        below: dict[Hashable, dict[Any, int]] = {label: defaultdict(int) for label in nodes}
        differences, entered = ZERO, set[int]()
        for (world, node), count in group.counts:
            contrast = self._answers.contrast(h, node, action, letters[world], other)
            if contrast.distance:
                differences += count * contrast.distance
            for label, targets in contrast.children.items():
                for target, times in targets.items():
                    below[label][world, target] += count * times
            entered |= contrast.entered
        if self._episodic:
            entered &= named_targets(self._rules, other)
            nodes = children_of(self._rules, tuple(outcome for outcome in other if outcome.probability))
        children = [
            (label, _Group(group.member, node, reduced(below[label]))) for label, node in nodes.items()
        ]
        return differences, children, entered

    def _oracle_differences(self, h: int, group: _Group, letter: Hashable, letters: list[Letters]) -> mpq:
        self._budget.spend(len(group.counts))
        other, estimate = self._reference.estimate(h, group.reference, letter), self._answers.estimate
        differing = sum(
            count
            for (world, node), count in group.counts
            for pair in letters[world]
            if estimate(h, node, *pair) != other
        )
        return mpq(differing, len(letters[0]))

    def _note(self, difference: mpq, h: int, way: _Way, query: str) -> None:
        if difference > (self._record[0] if self._record else 0):
            self._record = (difference, h, way, query)
