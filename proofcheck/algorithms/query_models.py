"""The two query models of Malik, Li and Ravikumar (2021, section 3.1), with counters.

Both call `step` only where they are asked, so they work at any size. An algorithm sees states,
actions, features and rewards. It never sees a memory, the secret or a member.
"""

import random
from collections.abc import Hashable, Sequence

from gmpy2 import mpq

from proofcheck.errors import InputError
from proofcheck.exact import rational
from proofcheck.model.construction import Instance
from proofcheck.model.rules import EXIT, Outcome, Row, Rules
from proofcheck.model.spaces import Choice, draw
from proofcheck.model.states import State


class Member:
    """A sampled MDP. It has nothing to read: hand it back with each query."""

    __slots__ = ("_choice",)

    def __init__(self, choice: Choice) -> None:
        self._choice = choice


class _QueryModel:
    def __init__(self, instance: Instance, seed: int = 0) -> None:
        self._rules = Rules(instance)
        self._rng = random.Random(f"proofcheck/{seed}")
        self._secret = self._rules.secrets.sample(self._rng)
        self._queries = 0

    @property
    def queries(self) -> int:
        return self._queries

    @property
    def horizon(self) -> int:
        return self._rules.horizon

    def actions(self, h: int, state: State) -> Sequence[Hashable]:
        rules = self._rules
        return rules.actions(h, rules.start[0].target if state.name is None else rules.named(state.name))

    def features(self, h: int, state: State, action: Hashable) -> tuple[mpq, ...]:
        """Features are known in advance, so they cost nothing."""
        return self._rules.features(h, state, action)

    def oracle(self, member: Member, h: int, state: State | None) -> mpq:
        """The construction's estimate of the optimal value, 0 after the exit. It costs one query."""
        self._queries += 1
        rules = self._rules
        if rules.family.oracle is None:
            raise InputError("this family has no oracle. Declare one with Family(oracle=...).")
        if state is None:
            return mpq(0)
        memory = rules.nodes[self._node(member, h, state)].memory
        arguments = (h, memory, *self._letters(member, h, state))
        return rules.call(
            rules.family.oracle, "oracle", arguments, lambda given: rational(given, "an estimate")
        )

    def _sample_member(self) -> Member:
        return Member(self._rules.members.sample(self._rng))

    def _letters(self, member: Member, h: int, state: State) -> tuple[Hashable, Hashable]:
        return self._rules.secrets.letter(self._secret, h, state), self._rules.members.letter(
            member._choice, h
        )

    def _row(self, member: Member, h: int, state: State, node: int, action: Hashable) -> Row:
        if action not in self._rules.actions(h, node):
            raise InputError(f"{action!r} is no action of the state {state} at level {h}.")
        return self._rules.outcomes(h, node, action, *self._letters(member, h, state))

    def _draw(self, row: Row) -> Outcome:
        return row[draw([outcome.probability for outcome in row], self._rng)]

    def _node(self, member: Member, h: int, state: State) -> int:
        """Replay the state's path, to learn the memory that this member has there."""
        rules, path = self._rules, state.path
        missing = InputError(f"level {h} has no state {state}.")

        def child(row: Row, origin: State, action: Hashable, wanted: State) -> int:
            for outcome in row:
                if rules.next_state(origin, action, outcome) == wanted:
                    return outcome.target
            raise missing

        labelled_start = state.name is None and len(path) == h + 1
        here = State(state.name, path[:labelled_start])
        first = h - len(path) + labelled_start
        if first < 0 or h >= self.horizon or (state.name is None and first != 0):
            raise missing
        node = child(rules.start, State(), None, here) if state.name is None else rules.named(state.name)
        for level, step in enumerate(path[labelled_start:], first):
            action = step if step in rules.actions(level, node) or not isinstance(step, tuple) else step[0]
            following = State(state.name, (*here.path, step))
            node, here = (
                child(self._row(member, level, here, node, action), here, action, following),
                following,
            )
        return node


class SQM(_QueryModel):
    """The strong query model: members are free, and any pair of any member costs 1."""

    def sample_member(self) -> Member:
        return self._sample_member()

    def query(self, member: Member, h: int, state: State, action: Hashable) -> tuple[mpq, State | None]:
        """The reward and a sampled successor, which is None at the exit."""
        self._queries += 1
        outcome = self._draw(self._row(member, h, state, self._node(member, h, state), action))
        return outcome.reward, self._rules.next_state(state, action, outcome)


class WQM(_QueryModel):
    """The weak query model: a member costs `sample_cost`, episodes begin at the start, and an action costs 1."""

    def __init__(self, instance: Instance, seed: int = 0, sample_cost: int = 1) -> None:
        super().__init__(instance, seed)
        if not isinstance(sample_cost, int) or sample_cost < 1:
            raise InputError(f"sample_cost must be an integer of at least 1, not {sample_cost}.")
        self._sample_cost = sample_cost
        self._episode: tuple[Member, int, State, int] | None = None

    def sample_member(self) -> Member:
        self._queries += self._sample_cost
        return self._sample_member()

    def reset(self, member: Member) -> State | None:
        """Begin an episode."""
        return self._move(member, 0, State(), None, self._draw(self._rules.start))

    def step(self, action: Hashable) -> tuple[mpq, State | None]:
        """The reward and the next state, which is None once the episode has ended."""
        if self._episode is None:
            raise InputError("no episode is under way. Call reset(member) first.")
        self._queries += 1
        member, h, state, node = self._episode
        outcome = self._draw(self._row(member, h, state, node, action))
        return outcome.reward, self._move(member, h + 1, state, action, outcome)

    def _move(self, member: Member, h: int, state: State, action: Hashable, outcome: Outcome) -> State | None:
        following = self._rules.next_state(state, action, outcome)
        ended = outcome.target == EXIT or following is None or not self._rules.actions(h, outcome.target)
        self._episode = None if ended or following is None else (member, h, following, outcome.target)
        return None if ended else following
