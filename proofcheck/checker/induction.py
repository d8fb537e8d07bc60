"""The obligations of closed sets (forward induction) and of value tables (backward induction)."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .family import ACTION, LEVEL, MEMBER, SECRET, Branch, Family, Sets
from .reading import fields, flag, listed, need
from .terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    equal,
    if_else,
    implies,
    in_range,
    negation,
    substitute,
    total,
)

MOST_LISTED = 8
Obligation = tuple[str, Term]  # its purpose, and what must follow from the family's assumptions


class Table(NamedTuple):
    """One term per mode, which equals a value or bounds it from `side`.

    `policy` is "best", "uniform" or (share, action) pairs. With `averaged`, the member's letter is averaged
    at each level. With `pathwise`, chance takes the best outcome. "best" never risks leaving `where`.
    """

    policy: Any
    averaged: bool
    pathwise: bool
    where: tuple[Term, ...] | None
    side: str
    values: tuple[Term, ...]


def few(count: Term) -> range | None:
    """All that a count may allow, if that is a few fixed numbers."""
    if count.operator == "ite":
        then, otherwise = map(few, count.arguments[1:])
        return None if then is None or otherwise is None else max(then, otherwise, key=len)
    return range(count.value) if count.is_constant and count.value <= MOST_LISTED else None


class Ground:
    """A family, with sets that hold the memory of each state, and the memories of each state in two members."""

    def __init__(self, record: Any) -> None:
        family, reach, pairs = fields(record, "family reach pairs")
        self.family = Family(family)
        self.reach = self.family.read_sets(reach, 1)
        self.pairs = None if pairs is None else self.family.read_sets(pairs, 2)
        need(pairs is not None or self.family.members.count is ONE, "several members need sets of pairs")

    def here(self, sets: Sets, modes: tuple[int, ...]) -> Term:
        """Some level, with these memories, and any letters."""
        return all_of([in_range(LEVEL, self.family.horizon), sets[modes], self.family.letters])

    def acting(self, sets: Sets, modes: tuple[int, ...]) -> Term:
        return all_of([self.here(sets, modes), in_range(ACTION, self.family.actions[modes[0]])])

    def is_valid(self) -> Iterator[Obligation]:
        """The cases define MDPs on shared states. No set over which a later obligation ranges is empty."""
        family, reach = self.family, self.reach
        sizes = [family.horizon >= 1, _is_distribution(family.start)]
        for letters in (family.secrets, family.members):
            shares = letters.weights or [ONE]
            sizes += [
                letters.count >= 1,
                letters.length >= 0,
                equal(total(shares), 1),
                *(x > 0 for x in shares),
            ]
        yield "the sizes and the start", all_of(sizes)
        yield from self.is_closed(reach, 1)
        for (mode,) in reach:
            cases, acting = family.cases(mode), self.acting(reach, (mode,))
            yield "an action", implies(self.here(reach, (mode,)), family.actions[mode] >= 1)
            yield "exactly one case", implies(acting, equal(total(if_else(g, 1, 0) for g, _ in cases), 1))
            yield (
                "distributions",
                implies(acting, all_of(implies(g, _is_distribution(row)) for g, row in cases)),
            )
        if self.pairs is not None:
            yield from self.is_closed(self.pairs, 2)
            for modes in self.pairs:
                first, second = (
                    [(g, {b.label for b in row} - {None}) for g, row in x] for x in family.rivals(modes)
                )
                clash = any_of(all_of([f, g]) for f, one in first for g, other in second if one != other)
                counts = (
                    family.actions[modes[0]],
                    substitute(family.actions[modes[1]], family.second(modes[1])),
                )
                shared = all_of([equal(*counts), implies(family.continues, negation(clash))])
                yield "shared actions and children", implies(self.acting(self.pairs, modes), shared)

    def is_closed(self, sets: Sets, width: int, action: Term | None = None) -> Iterator[Obligation]:
        """The sets hold the start, and whatever follows their elements: by any action, or by a policy's."""
        family, by_policy = self.family, action is not None
        starts = family.entries(width, by_policy)
        yield (
            "a set holds the start",
            all_of(implies(c, family.within(sets, 0, places)) for c, places in starts),
        )
        for modes in sets:
            chosen = TRUE if action is None else equal(ACTION, family.available(modes[0], action))
            kept = all_of(
                implies(c, family.within(sets, LEVEL + 1, x)) for c, x in family.moves(modes, by_policy)
            )
            yield "a set is closed", implies(self.acting(sets, modes), family.continues, chosen, kept)

    def read_policy(self, record: Any) -> Any:
        if record in ("best", "uniform"):
            return record
        read = self.family.read
        mixture = tuple((read(share), read(action, "Int", LEVEL, SECRET)) for share, action in listed(record))
        shares = [share for share, _ in mixture]
        need(
            all_of([equal(total(shares), 1), *(x >= 0 for x in shares)]) is TRUE,
            "a policy is no distribution",
        )
        return mixture

    def read_where(self, record: Any) -> tuple[Term, ...] | None:
        return None if record is None else self.family.read_by_mode(record, "Bool")

    def read_table(self, record: Any) -> Table:
        policy, averaged, pathwise, where, side, values = fields(
            record, "policy averaged pathwise where side values"
        )
        family, members = self.family, self.family.members
        # A word's letters change from level to level, so only an index may occur in a table.
        indices = [x for x, space in ((SECRET, family.secrets), (MEMBER, members)) if space.kind == "index"]
        terms = family.read_by_mode(values, "Real", *indices)
        table = Table(
            self.read_policy(policy), flag(averaged), flag(pathwise), self.read_where(where), side, terms
        )
        need(side in ("upper", "lower", "exact"), "a table has an unknown side")
        is_word = members.kind == "word" and members.count.is_constant and few(members.count)
        need(is_word or not averaged, "only a word of a few letters can be averaged")
        need(
            policy == "best" or not (pathwise or table.where),
            "only the best policy is pathwise or restricted",
        )
        return table

    def table_holds(self, table: Table) -> Iterator[Obligation]:
        family = self.family
        for (mode,) in self.reach:
            claimed, options = table.values[mode], self._options(table, mode)
            here = all_of([self.here(self.reach, (mode,)), table.where[mode] if table.where else TRUE])
            if table.side != "lower":
                yield (
                    "a table from above",
                    implies(here, all_of(implies(c, x <= claimed) for c, x in options)),
                )
            if table.side != "upper" and table.policy == "best":
                attains = any_of(all_of([c, x >= claimed]) for c, x in options)
                tried: Sequence[Any] = few(family.actions[mode]) or (
                    SECRET,
                    MEMBER,
                    0,
                    1,
                    family.actions[mode] - 1,
                )
                yield (
                    "a table is attained",
                    implies(here, any_of(substitute(attains, {ACTION: a}) for a in tried)),
                )
            elif table.side != "upper":
                yield (
                    "a table from below",
                    implies(here, all_of(implies(c, x >= claimed) for c, x in options)),
                )

    def _options(self, table: Table, mode: int) -> list[tuple[Term, Term]]:
        """(condition, backed-up value) pairs, in which ACTION, SECRET and MEMBER may be free."""
        family, count = self.family, self.family.actions[mode]
        offered = in_range(ACTION, count)
        if table.pathwise:
            outcomes = [(guard, b) for guard, row in family.cases(mode) for b in row]
            return [
                (all_of([offered, g, b.probability > 0]), family.worth(b, table.values)) for g, b in outcomes
            ]
        members = [{MEMBER: m} for m in range(family.members.count.value)] if table.averaged else [{}]
        backed_up = family.action_value(mode, table.values)
        mean = total(substitute(backed_up, member) for member in members) / len(members)

        def value(action: Any) -> Term:
            return substitute(mean, {ACTION: action})

        if table.policy == "best":
            ahead = family.moves([mode], reached_only=True) if table.where else []
            kept = (implies(c, family.at((table.where or ())[x.mode], LEVEL + 1, x)) for c, (x,) in ahead)
            stays = implies(family.continues, all_of(kept))
            return [(all_of([offered, *(substitute(stays, member) for member in members)]), mean)]
        if table.policy != "uniform":
            return [
                (TRUE, total(share * value(family.available(mode, action)) for share, action in table.policy))
            ]
        if (actions := few(count)) is not None:
            return [(equal(count, a + 1), total(map(value, range(a + 1))) / (a + 1)) for a in actions]
        # One action is special, and ACTION stands for each of the others: the mean over those is the policy's.
        special, share = family.available(mode, SECRET), ONE / count
        other = all_of([offered, any_of([negation(equal(special, ACTION)), equal(count, 1)])])
        return [(other, share * value(special) + (ONE - share) * value(ACTION))]


def _is_distribution(row: Sequence[Branch]) -> Term:
    return all_of([equal(total(b.probability for b in row), 1), *(b.probability >= ZERO for b in row)])
