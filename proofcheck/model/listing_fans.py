"""The part of a listing that many true states have in common."""

from collections.abc import Hashable
from functools import cached_property

from proofcheck.model.rules import EXIT, Outcome, Row, Rules
from proofcheck.model.states import State
from proofcheck.model.tables import labels_of


class Fan:
    """The members' rows for one state and action, apart from where that state is."""

    def __init__(self, rules: Rules, rows: tuple[Row, ...]) -> None:
        self._rules, self._distinct = rules, dict.fromkeys(rows)
        position = {row: index for index, row in enumerate(self._distinct)} if len(rows) > 1 else {}
        self._which = [position[row] for row in rows] if position else [0]
        self.labels = {labels_of(rules, row) for row in self._distinct}
        self.branches = {
            rules.branch(o): o for row in self._distinct for o in row if o.probability and o.target != EXIT
        }
        self._listed: dict[tuple[int, ...], tuple[Row, ...]] = {}

    @cached_property
    def successors(self) -> list[tuple[State | None, Hashable, tuple[int, ...]]]:
        """For each branch: the named state or None, the child's label, and the members' nodes."""
        rules, found = self._rules, []
        targets = [{rules.branch(o): o.target for o in row} for row in self._distinct]
        for branch, (_, _, target, label) in self.branches.items():
            node = rules.nodes[target]
            nodes = tuple(targets[index].get(branch, target) for index in self._which)
            found.append((None if node.fresh else State(node.name), label, nodes))
        return found

    def listed(self, positions: tuple[int, ...]) -> tuple[Row, ...]:
        """The rows by member, given the position of each branch in the next layer."""
        if positions not in self._listed:
            position = {EXIT: EXIT, **dict(zip(self.branches, positions, strict=True))}
            rows = [
                tuple([Outcome(o[0], o[1], position[self._rules.branch(o)]) for o in row if o.probability])
                for row in self._distinct
            ]
            self._listed[positions] = tuple([rows[index] for index in self._which])
        return self._listed[positions]
