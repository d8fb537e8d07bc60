"""A family written out: every true state, for every member, one secret at a time."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from gmpy2 import mpq

from proofcheck.errors import LimitError
from proofcheck.exact import ONE, short_text
from proofcheck.model.rules import EXIT, Outcome, Row, Rules
from proofcheck.model.spaces import Choice, size_of
from proofcheck.model.states import State
from proofcheck.model.tables import labels_of, unequal_labels

MAX_ROWS = 3_000_000
_COUNT_AHEAD_FROM = 200


@dataclass(frozen=True, eq=False)
class Layer:
    """`rows[m][s][a]` is the m-th member's row. Its targets are positions in the next layer, or EXIT."""

    states: tuple[State, ...]
    actions: tuple[Sequence[Hashable], ...]
    nodes: tuple[tuple[int, ...], ...]  # nodes[m][s], for the functions that see memory
    rows: tuple[tuple[tuple[tuple[Row, ...], ...], ...], ...]


@dataclass(frozen=True, eq=False)
class Listing:
    """The states that the start reaches when each step may follow any member, and the author's `states`.

    A state without actions is terminal. A stationary model's equal layers are one object.
    """

    rules: Rules
    secret: Choice
    secret_weight: mpq
    members: tuple[Choice, ...]
    weights: tuple[mpq, ...]
    start: Row
    layers: tuple[Layer, ...]

    def about(self, member: int | None = None) -> dict[str, str]:
        """The secret and a member, as a witness names them."""
        facts = {}
        if self.rules.secrets.kind != "none":
            facts["secret"] = self.rules.secrets.describe(self.secret)
        if member is not None and self.rules.members.kind != "none":
            facts["member"] = self.rules.members.describe(self.members[member])
        return facts


@dataclass
class _Assignment:
    """A per-state secret whose letters are dealt out in the order in which the states are met."""

    prefix: list[int]
    letters: dict[tuple[int, State], int] = field(default_factory=dict)

    def __call__(self, h: int, state: State) -> int:
        position = len(self.letters)
        return self.letters.setdefault(
            (h, state), self.prefix[position] if position < len(self.prefix) else 0
        )

    def __str__(self) -> str:
        return ", ".join(f"{state}@{h}: {letter}" for (h, state), letter in self.letters.items())


def list_family(rules: Rules) -> list[Listing]:
    """One listing for each secret."""
    lister = _Lister(rules)
    if rules.secrets.count is None:
        listings = list(lister.per_state_secrets())
    else:
        listings = [lister.listing(choice, weight) for choice, weight in rules.secrets.choices()]
    rules.confirm_pure()
    return listings


class _Lister:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._copies = (rules.members.count or 1) * (rules.secrets.count or 1)
        self._refuse_above(rules.horizon if self._copies > 1 else 1)
        self._members, self._weights = zip(*rules.members.choices(), strict=True)
        self._rows: dict[Hashable, Row] = {}
        self._labels: dict[Hashable, frozenset[Hashable]] = {}
        self._stationary = getattr(rules.instance._model, "is_stationary", False)
        self._counted_ahead = False

    def per_state_secrets(self) -> Iterator[Listing]:
        letters, prefix, members = self._rules.secrets.alphabet_size, list[int](), self._copies
        while True:
            secret = _Assignment(prefix)
            listing = self.listing(secret, ONE)
            self._copies = members * letters ** len(secret.letters)
            self._refuse_above(2 * len(secret.letters))
            object.__setattr__(listing, "secret_weight", mpq(members, self._copies))
            yield listing
            prefix = list(secret.letters.values())
            while prefix and prefix[-1] == letters - 1:
                prefix.pop()
            if not prefix:
                return
            prefix[-1] += 1

    def listing(self, secret: Choice, weight: mpq) -> Listing:
        rules = self._rules
        entered = {
            rules.next_state(State(), None, outcome): (outcome.target,) * len(self._members)
            for outcome in rules.start
            if outcome.probability and outcome.target != EXIT
        }
        frontier = self._frontier(0, entered)
        position = {state: index for index, state in enumerate(frontier)}
        start = tuple(
            Outcome(o.probability, o.reward, position.get(rules.next_state(State(), None, o), EXIT))
            for o in rules.start
            if o.probability
        )
        layers: list[Layer] = []
        shared: dict[Hashable, tuple[Layer, dict[State | None, tuple[int, ...]]]] = {}
        pairs = 0
        for h in range(rules.horizon):
            key = (tuple(frontier), h + 1 == rules.horizon) if self._stationary else h
            if key not in shared:
                actions = tuple(rules.actions(h, nodes[0]) for nodes in frontier.values())
                pairs += sum(map(size_of, actions))
                self._refuse_above(pairs)
                self._count_ahead(h, frontier, secret, pairs)
                shared[key] = self._layer(h, frontier, actions, secret)
            layer, frontier = shared[key]
            layers.append(layer)
        return Listing(rules, secret, weight, self._members, self._weights, start, tuple(layers))

    def _frontier(
        self, h: int, entered: dict[State | None, tuple[int, ...]]
    ) -> dict[State | None, tuple[int, ...]]:
        """Add the author's states, and sort the named ones, so that a stationary model's layers repeat."""
        rules = self._rules
        if h < rules.horizon:
            entered |= {
                State(rules.nodes[root].name): (root,) * len(self._members) for root in rules.roots(h)
            }
        return dict(
            sorted(entered.items(), key=lambda item: -1 if rules.nodes[item[1][0]].fresh else item[1][0])
        )

    def _layer(
        self,
        h: int,
        frontier: dict[State | None, tuple[int, ...]],
        actions: tuple[Sequence[Hashable], ...],
        secret: Choice,
    ) -> tuple[Layer, dict[State | None, tuple[int, ...]]]:
        rules = self._rules
        states = tuple(state for state in frontier if state is not None)
        letters = [rules.members.letter(member, h) for member in self._members]
        entered: dict[State | None, tuple[int, ...]] = {}
        raw = []
        for state, offered in zip(states, actions, strict=True):
            letter = rules.secrets.letter(secret, h, state)
            by_action = []
            for action in offered:
                rows = [
                    self._row(h, n, action, letter, m) for n, m in zip(frontier[state], letters, strict=True)
                ]
                self._enter(h, state, action, rows, entered)
                by_action.append(rows)
            raw.append(by_action)
        following = self._frontier(h + 1, entered)
        position = {state: index for index, state in enumerate(following)} | {None: EXIT}

        def listed(state: State, action: Hashable, row: Row) -> Row:
            return tuple(
                Outcome(o.probability, o.reward, position[rules.next_state(state, action, o)])
                for o in row
                if o.probability
            )

        members = range(len(letters))
        rows_by_member = tuple(
            tuple(
                tuple(listed(state, action, rows[m]) for action, rows in zip(offered, by_action, strict=True))
                for state, offered, by_action in zip(states, actions, raw, strict=True)
            )
            for m in members
        )
        nodes = tuple(tuple(frontier[state][m] for state in states) for m in members)
        return Layer(states, actions, nodes, rows_by_member), following

    def _enter(
        self,
        h: int,
        state: State,
        action: Hashable,
        rows: list[Row],
        entered: dict[State | None, tuple[int, ...]],
    ) -> None:
        rules = self._rules
        if self._copies > 1 or rules.secrets.count is None:
            labels = {labels_of(rules, row) for row in rows}
            if rules.secrets.count != 1:
                labels.add(self._labels.setdefault((h, state, action), next(iter(labels))))
            if len(labels) > 1:
                raise unequal_labels(rules, h, f"state {state}, action {action}")
        for outcome in (o for row in rows for o in row if o.probability and o.target != EXIT):
            following = rules.next_state(state, action, outcome)
            if following in entered:
                continue
            if rules.nodes[outcome.target].fresh:
                branch = rules.branch(outcome)
                entered[following] = tuple(
                    next(o.target for o in row if rules.branch(o) == branch) for row in rows
                )
            else:
                entered[following] = (outcome.target,) * len(rows)

    def _row(self, h: int, node: int, action: Hashable, secret: Hashable, member: Hashable) -> Row:
        rules = self._rules
        if not rules.nodes[node].fresh:
            return rules.outcomes(h, node, action, secret, member)
        key = (h, node, action, secret, member)
        if key not in self._rows:
            self._rows[key] = rules.outcomes(*key)
        return self._rows[key]

    def _count_ahead(
        self, h: int, frontier: dict[State | None, tuple[int, ...]], secret: Choice, pairs: int
    ) -> None:
        """Count one member's states by memory, so that a tree of 2^64 states is refused before it is listed."""
        rules = self._rules
        counts = Counter(nodes[0] for nodes in frontier.values() if rules.nodes[nodes[0]].fresh)
        if self._counted_ahead or counts.total() < _COUNT_AHEAD_FROM:
            return
        self._counted_ahead = True
        for level in range(h, rules.horizon):
            letter = 0 if rules.secrets.kind == "per-state" else rules.secrets.letter(secret, level)
            member = rules.members.letter(self._members[0], level)
            following = Counter[int]()
            for node, count in counts.items():
                for action in rules.actions(level, node):
                    pairs += count * (level > h)
                    row = self._row(level, node, action, letter, member)
                    for target, _ in {(o.target, o.label) for o in row if o.probability and o.target != EXIT}:
                        following[target] += count * rules.nodes[target].fresh
            self._refuse_above(pairs)
            counts = +following
            if len(counts) > 10 * _COUNT_AHEAD_FROM:
                return

    def _refuse_above(self, pairs: int) -> None:
        if pairs * self._copies > MAX_ROWS:
            raise LimitError(
                f"the explicit engine would list at least {short_text(pairs * self._copies)} rows (pairs x members "
                f"x secrets); its limit is {MAX_ROWS:,}. Use a smaller size, fix secret=, or use --engine auto."
            )
