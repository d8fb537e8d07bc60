"""Tiny families written out from their raw `step`, and the exact game of querying them.

Nothing here uses proofcheck's tables, engines or rules.
"""

import itertools
from collections import defaultdict
from functools import cache

from gmpy2 import mpq

from proofcheck import Child, Goto, Index, PerState, Word


def as_row(given):
    return [(1, *given)] if isinstance(given, tuple) else given


class WrittenOut:
    """A state is (level, name, steps). A secret or a member is a function of the state."""

    def __init__(self, family):
        self.family = family
        start = family.start if isinstance(family.start, list) else [(1, family.start)]
        self.start = [(p, self._below((-1, None, ()), None, to)) for p, to in start]
        self._first_memory = {
            state: _memory(to) for (_, state), (_, to) in zip(self.start, start, strict=True)
        }
        self.members = self._choices(family.members)
        by_level = (
            Word(family.secret.letters, family.horizon) if isinstance(family.secret, PerState) else None
        )
        self.states = self._states(self._choices(by_level or family.secret))
        self.secrets = self._choices(family.secret)

    def _choices(self, space):
        match space:
            case None:
                return [(mpq(1), _blank)]
            case Index(count, weights):
                weights = weights or [1] * count
                return [(mpq(w, sum(weights)), lambda state, i=i: i) for i, w in enumerate(weights)]
            case Word(letters, length, first):
                keys, key = range(first, first + length), lambda state: state[0]
            case PerState(letters):
                keys, key = self.states, lambda state: state
        words = [dict(zip(keys, w, strict=True)) for w in itertools.product(range(letters), repeat=len(keys))]
        return [(mpq(1, len(words)), lambda state, word=word: word.get(key(state))) for word in words]

    def _states(self, secrets):
        states, level = [], dict.fromkeys(state for _, state in self.start)
        for h in range(self.family.horizon):
            level |= dict.fromkeys((h, name, ()) for name in self.family.states)
            states += level
            level = {
                following: None
                for state in level
                for action in range(self.family.actions)
                for (_, secret), (_, member) in itertools.product(secrets, self.members)
                for p, _, to in self._row(state, action, secret, member)
                if (p or isinstance(to, Child)) and (following := self._below(state, action, to))
            }
        return states

    def _below(self, state, action, to):
        h, name, steps = state
        if h + 1 < self.family.horizon and isinstance(to, Goto):
            return h + 1, to.name, ()
        if h + 1 < self.family.horizon and isinstance(to, Child):
            return h + 1, name, (*steps, (action, to.label))
        return None

    def _row(self, state, action, secret, member):
        memory = self.memory(state, secret, member)
        return as_row(self.family.step(state[0], memory, action, secret(state), member(state)))

    def memory(self, state, secret, member):
        h, name, steps = state
        if state in self._first_memory or not steps:
            return self._first_memory.get(state, name)
        parent, (action, _) = (h - 1, name, steps[:-1]), steps[-1]
        row = self._row(parent, action, secret, member)
        return next(to.memory for _, _, to in row if self._below(parent, action, to) == state)

    def answers(self, state, action, secret, member):
        """The distribution of a query's answer. The action None asks the oracle."""
        if action is None:
            memory = self.memory(state, secret, member)
            return {self.family.oracle(state[0], memory, secret(state), member(state)): mpq(1)}
        chances = defaultdict(mpq)
        for p, reward, to in self._row(state, action, secret, member):
            chances[reward, self._below(state, action, to)] += mpq(p)
        return {answer: p for answer, p in chances.items() if p}

    def queries(self):
        actions = [*range(self.family.actions), *([None] if self.family.oracle else [])]
        return list(itertools.product(self.states, actions))

    def difference(self, hide_member=False):
        """c or c_test, against `step` with None for what is hidden."""

        def distance(query, secret, member, shown):
            real, blank = self.answers(*query, secret, member), self.answers(*query, _blank, shown)
            return sum(abs(real.get(a, 0) - blank.get(a, 0)) for a in real.keys() | blank.keys()) / 2

        if hide_member:
            both = list(itertools.product(self.secrets, self.members))
            return max(
                sum(p * w * distance(q, s, m, _blank) for (p, s), (w, m) in both) for q in self.queries()
            )
        return max(
            sum(p * distance(q, s, m, m) for p, s in self.secrets)
            for q in self.queries()
            for _, m in self.members
        )

    def policy_count(self):
        return self.family.actions ** len(self.states)

    def policies(self):
        every = itertools.product(range(self.family.actions), repeat=len(self.states))
        return [dict(zip(self.states, actions, strict=True)).get for actions in every]

    def paths(self):
        every = itertools.product(range(self.family.actions), repeat=self.family.horizon)
        return [lambda state, path=path: path[state[0]] for path in every]

    def values(self, policies):
        """For each policy, its average value under each secret. Equal rows appear once."""
        answers = cache(self.answers)

        def value(policy, state, secret, member):
            return sum(
                p * (mpq(reward) + (value(policy, following, secret, member) if following else 0))
                for (reward, following), p in answers(state, policy(state), secret, member).items()
            )

        return {
            tuple(
                sum(
                    w * mpq(p) * value(policy, state, secret, m)
                    for w, m in self.members
                    for p, state in self.start
                )
                for _, secret in self.secrets
            )
            for policy in policies
        }

    def best_play(self, scores, queries):
        """The best expected score after 0, 1, ... adaptive queries, in which the player chooses the member."""
        experiments = set()
        for query, (_, member) in itertools.product(self.queries(), self.members):
            by_secret = [self.answers(*query, secret, member) for _, secret in self.secrets]
            possible = set().union(*by_secret)
            experiments.add(
                frozenset(enumerate(sorted(tuple(d.get(a, 0) for d in by_secret) for a in possible)))
            )

        @cache
        def best(weights, left):
            if left == 0:
                return max(sum(w * s for w, s in zip(weights, row, strict=True) if w) for row in scores)
            return max(
                sum(
                    best(tuple(w * p for w, p in zip(weights, seen, strict=True)), left - 1)
                    for _, seen in each
                )
                for each in experiments
            )

        return [best(tuple(p for p, _ in self.secrets), q) for q in range(queries + 1)]

    def best_success(self, policies, tolerance, queries):
        values = self.values(policies)
        best = [max(column) for column in zip(*values, strict=True)]
        wins = {tuple(v >= b - tolerance for v, b in zip(row, best, strict=True)) for row in values}
        return self.best_play(wins, queries)


def _memory(to):
    return to.memory if isinstance(to, Child) else to.name


def _blank(state):
    return None
