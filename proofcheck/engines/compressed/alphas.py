"""Brackets on the least alphas of Weak and Strong Proximity.

Above: the policy that minimises the worst member's loss at each state, evaluated exactly.
Below: a loss in one step that no policy avoids. Either both ends are 0, or both are positive.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from gmpy2 import mpq

from proofcheck.engines.compressed.layered import (
    Layout,
    Move,
    Trail,
    Vector,
    best_of,
    letters_of,
    refuse_many,
    undominated,
    worth,
)
from proofcheck.engines.compressed.memory_sets import Group, MemorySets, Tier
from proofcheck.engines.compressed.values import entered
from proofcheck.engines.compressed.words import member_fact, secret_fact
from proofcheck.exact import ZERO
from proofcheck.model.rules import mean_reward
from proofcheck.model.states import spell
from proofcheck.verdicts import Bracket


class _Outlook(NamedTuple):
    """What one suffix of the secret leaves behind. A slot is one memory of one group."""

    members: dict[tuple[Vector, Vector], Trail]  # (V*, the policy's loss) by slot, for suffixes of the member
    unavoidable: Vector  # by group: some member loses at least this from there, under any policy
    trail: Trail  # of (secret letter, the policy's action in each group)


class _Plan(NamedTuple):
    """A tier under one secret letter."""

    slots: tuple[range, ...]  # by group
    moves: tuple[Move, ...]  # each different one once
    layouts: tuple[Layout, ...]  # by member letter: each slot's moves, by action
    entries: tuple[
        tuple[tuple[tuple[mpq, int], ...], ...], ...
    ]  # by group and action: (least chance, next group)


class _Regret(NamedTuple):
    """One member's loss in one step."""

    gap: mpq
    slot: int
    trail: Trail


class _Dilemma(NamedTuple):
    """A state at which every action has a regret of at least `gap`."""

    gap: mpq
    h: int
    group: int
    secrets: Trail
    regrets: Sequence[_Regret]


def _slots(groups: Sequence[Group]) -> list[tuple[int, int]]:
    return [(g, node) for g, group in enumerate(groups) for node in group]


class Alphas:
    def __init__(self, sets: MemorySets) -> None:
        self._sets, self._plan = sets, cache(self._make_plan)
        self._dilemma: _Dilemma | None = None
        self._worst_loss = ZERO
        outlooks = [_Outlook({((), ()): None}, (), None)]
        for h in reversed(range(len(sets.tiers))):
            found: dict[Hashable, _Outlook] = {}
            for outlook in outlooks:
                for s in range(len(sets.tiers[h].level.secrets)):
                    earlier = self._back_up(h, s, outlook)
                    found.setdefault((frozenset(earlier.members), earlier.unavoidable), earlier)
            outlooks = list(found.values())
            refuse_many([member for outlook in outlooks for member in outlook.members])
        self._outlooks = outlooks

    def strong(self) -> Bracket:
        if self._dilemma is None:
            outlook = self._outlooks[0]
            return Bracket(
                ZERO,
                self._worst_loss,
                self._secret(outlook) | {"policy": self._policy(outlook, everywhere=True)},
            )
        gap, h, group, secrets, regrets = self._dilemma
        tier = self._sets.tiers[h]
        witness = self._sets.locate(h, group, [s for s, _ in letters_of(secrets)])
        for action, regret in zip(tier.level.actions[tier.groups[group][0]], regrets, strict=True):
            node = _slots(tier.groups)[regret.slot][1]
            member = self._sets.member(h, group, node, list(letters_of(regret.trail)))
            witness[f"action {action}"] = {"loses": regret.gap, **member}
        return Bracket(gap, self._worst_loss, witness)

    def weak(self) -> Bracket:
        groups = self._sets.tiers[0].groups  # singletons, so a group's position is its slot
        starts = tuple((o.probability, groups.index((o.target,))) for o in entered(self._sets.tables.start))

        def lower(outlook: _Outlook) -> mpq:
            return max((chance * outlook.unavoidable[g] for chance, g in starts), default=ZERO)

        def upper(outlook: _Outlook) -> tuple[mpq, Trail]:
            losses = ((worth((ZERO, starts), loss), trail) for (_, loss), trail in outlook.members.items())
            return max(losses, key=lambda found: found[0])

        worst = max(self._outlooks, key=lower)
        witness = self._secret(worst) | {"policy": self._policy(worst, everywhere=False)}
        loss, trail = upper(worst)
        if loss:
            witness |= {"its loss": loss} | member_fact(
                self._sets.tables, list(letters_of(trail)), "in member"
            )
        return Bracket(lower(worst), max(upper(outlook)[0] for outlook in self._outlooks), witness)

    def _back_up(self, h: int, s: int, outlook: _Outlook) -> _Outlook:
        plan = self._plan(self._sets.tiers[h], s)
        cases = []
        for (values, losses), trail in outlook.members.items():
            q = [worth(move, values) for move in plan.moves]
            # The policy's own value after a move is its Q* less the loss that is still to come.
            own = [x - worth((ZERO, move[1]), losses) for x, move in zip(q, plan.moves, strict=True)]
            for m, layout in enumerate(plan.layouts):
                best = best_of(layout, q)
                gaps = [
                    [top - q[move] for move in offered] for top, offered in zip(best, layout, strict=True)
                ]
                totals = [
                    [top - own[move] for move in offered] for top, offered in zip(best, layout, strict=True)
                ]
                cases.append((best, gaps, totals, (m, trail)))
        policy, unavoidable = [], []
        for g, (slots, entries) in enumerate(zip(plan.slots, plan.entries, strict=True)):
            actions = range(len(entries))
            worst = [max([case[2][slot][a] for case in cases for slot in slots]) for a in actions]
            now = [max([case[1][slot][a] for case in cases for slot in slots]) for a in actions]
            later = [max([now[a], *(p * outlook.unavoidable[to] for p, to in entries[a])]) for a in actions]
            policy.append(worst.index(min(worst)) if worst else None)
            unavoidable.append(min(later, default=ZERO))
            self._worst_loss = max(self._worst_loss, min(worst, default=ZERO))
            if now and min(now) > 0 and (self._dilemma is None or min(now) >= self._dilemma.gap):
                regrets = [
                    next(
                        _Regret(now[a], i, case[3])
                        for case in cases
                        for i in slots
                        if case[1][i][a] == now[a]
                    )
                    for a in actions
                ]
                self._dilemma = _Dilemma(min(now), h, g, ((s, ()), outlook.trail), regrets)
        by_values: dict[Vector, dict[Vector, Trail]] = {}
        for best, _, totals, trail in cases:
            loss = tuple(
                [
                    ZERO if a is None else totals[i][a]
                    for a, slots in zip(policy, plan.slots, strict=True)
                    for i in slots
                ]
            )
            by_values.setdefault(best, {}).setdefault(loss, trail)
        members = {
            (best, loss): trails[loss]
            for best, trails in by_values.items()
            for loss in undominated(trails, largest=True)
        }
        return _Outlook(members, tuple(unavoidable), ((s, policy), outlook.trail))

    def _make_plan(self, tier: Tier, s: int) -> _Plan:
        branch = self._sets.tables.rules.branch
        slots, following = _slots(tier.groups), _slots(tier.following)
        position = {slot: index for index, slot in enumerate(following)}

        def move(g: int, a: int, row: Any) -> Move:
            to = tier.successors[s][g][a]
            return mean_reward(row), tuple(
                (o.probability, position[to[branch(o)], o.target]) for o in entered(row)
            )

        moves = tuple(
            tuple(tuple(move(g, a, row) for a, row in enumerate(by_node[node])) for g, node in slots)
            for by_node in tier.level.rows[s]
        )
        ranges, end = [], 0
        for group in tier.groups:
            ranges.append(range(end, end := end + len(group)))

        def entries(g: int, a: int) -> Iterator[tuple[mpq, int]]:
            """Whichever memory is the one that loses in the next group, some member gets there this often."""
            steps = [step for by_slot in moves for slot in ranges[g] for step in by_slot[slot][a][1]]
            for to in tier.successors[s][g][a].values():
                chances = (
                    [p for p, slot in steps if slot == position[to, node]] for node in tier.following[to]
                )
                yield min(max(each, default=ZERO) for each in chances), to

        by_group = tuple(
            tuple(tuple(entries(g, a)) for a in range(len(by_action)))
            for g, by_action in enumerate(tier.successors[s])
        )
        numbers: dict[Move, int] = {}
        layouts = tuple(
            tuple(tuple(numbers.setdefault(each, len(numbers)) for each in offered) for offered in by_slot)
            for by_slot in moves
        )
        return _Plan(tuple(ranges), tuple(numbers), layouts, by_group)

    def _secret(self, outlook: _Outlook) -> dict[str, Any]:
        return secret_fact(self._sets.tables, [s for s, _ in letters_of(outlook.trail)])

    def _policy(self, outlook: _Outlook, *, everywhere: bool) -> Any:
        """A path if the policy has one state per level; else its action for each set of memories."""
        rules, rows = self._sets.tables.rules, []
        groups: Any = range(len(self._sets.tiers[0].groups))
        for h, (tier, (s, policy)) in enumerate(
            zip(self._sets.tiers, letters_of(outlook.trail), strict=True)
        ):
            acting = [g for g in (range(len(tier.groups)) if everywhere else groups) if policy[g] is not None]
            rows += [(h, tier.groups[g], tier.level.actions[tier.groups[g][0]][policy[g]]) for g in acting]
            groups = sorted({to for g in acting for to in tier.successors[s][g][policy[g]].values()})
        if [h for h, _, _ in rows] == list(range(len(rows))):
            return spell(tuple(action for _, _, action in rows))
        return [
            {"level": h, "memories": [repr(rules.nodes[n].memory) for n in group], "action": a}
            for h, group, a in rows
        ]
