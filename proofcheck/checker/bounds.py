"""The obligations under which a term in the parameters bounds a quantity, for every secret and member."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from .family import ACTION, LEVEL, MEMBER, SECRET, Family, primed
from .induction import Ground, Obligation, Table, few
from .reading import fields, listed, need
from .terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    equal,
    if_else,
    implies,
    in_range,
    larger,
    substitute,
    term,
    total,
)

Measured = tuple[Term, Term]  # (condition, number): the bound must hold of the number under the condition
AVERAGES = ("best_average_value", "uniform_policy_value", "value", "best_value")


class Use(NamedTuple):
    """A quantity in a claim. `value` has a policy, and `best_value` a `where`."""

    variable: Term
    name: str
    policy: Any
    where: tuple[Term, ...] | None


def bound_holds(ground: Ground, use: Use, side: str, bound: Term, evidence: Any) -> Iterator[Obligation]:
    records, trail, route = fields(evidence, "tables trail route")
    tables = [ground.read_table(record) for record in listed(records)]
    need(
        _fits(ground, use, side, tables, trail is not None),
        f"the {side} bound on {use.name} has unfit evidence",
    )
    for table in tables:
        yield from ground.table_holds(table)
    if trail is None:
        measured = list(_measured(ground, use.name, tables))
    else:
        arrives, measured = _trail(ground.family, trail, use.name, tables)
        yield from arrives
    for condition, x in measured:
        yield (
            f"the {side} bound on {use.name}",
            implies(condition, x <= bound if side == "upper" else x >= bound),
        )
    if use.where and side == "lower":
        sets = ground.family.read_sets(route, 1)
        yield from ground.is_closed(sets, 1, tables[0].policy[0][1])
        yield from (("a route is admitted", implies(ground.here(sets, x), use.where[x[0]])) for x in sets)


def _fits(ground: Ground, use: Use, side: str, tables: Sequence[Table], has_trail: bool) -> bool:
    """Whether the tables are about the values from which this side of this quantity follows."""
    family, name = ground.family, use.name

    def is_about(table: Table, policy: Any, end: str, averaged: bool = False, where: Any = None) -> bool:
        kept = table.where in (None, where) and (averaged or not table.averaged) and not table.pathwise
        return table.policy == policy and table.side in (end, "exact") and kept

    def is_deterministic(table: Table) -> bool:
        return isinstance(table.policy, tuple) and len(table.policy) == 1

    if has_trail != (side == "lower" and name in ("xi_r", "xi_tr", "strong_alpha")):
        return False
    match name, side, tables:
        case ("members", _, []) | ("least_reward", "lower", []):
            return True
        case "secrets", _, []:
            return family.secrets.kind != "per-state"
        case "xi_r" | "xi_tr", _, []:
            return ground.pairs is not None
        case "largest_return", "upper", [table]:
            return table.pathwise and is_about(table._replace(pathwise=False), "best", side)
        case "optimal_value", _, [table]:
            return is_about(table, "best", side)
        case "best_average_value" | "best_value", "upper", [table]:
            return is_about(table, "best", side, True, use.where)
        case "best_average_value", "lower", [table] if table.policy == "best":
            return is_about(table, "best", side) and family.members.count is ONE
        case "best_average_value" | "best_value", "lower", [table]:
            return is_about(table, table.policy, side, True) and (is_deterministic(table) or not use.where)
        case "uniform_policy_value" | "value", _, [table]:
            return is_about(table, use.policy or "uniform", side, True)
        case "weak_alpha" | "strong_alpha", "upper", [optimal, own]:
            return (
                is_about(optimal, "best", side)
                and is_deterministic(own)
                and is_about(own, own.policy, "lower")
            )
        case "strong_alpha", "lower", [optimal]:
            return is_about(optimal, "best", "exact")
    return False


def _measured(ground: Ground, name: str, tables: Sequence[Table]) -> Iterator[Measured]:
    family, reach, pairs, members = ground.family, ground.reach, ground.pairs or {}, ground.family.members
    starts = [family.start_value(table.values) for table in tables]
    if name in ("members", "secrets"):
        space = members if name == "members" else family.secrets
        yield TRUE, apply("pow", space.count, space.length)
    elif name == "least_reward":
        for modes, (guard, row) in ((x, case) for x in reach for case in family.cases(x[0])):
            yield from (
                (all_of([ground.acting(reach, modes), guard, b.probability > 0]), b.reward) for b in row
            )
    elif name in ("xi_r", "xi_tr"):
        gap = family.reward_gap if name == "xi_r" else family.transition_gap
        yield from ((ground.acting(pairs, modes), gap(modes)) for modes in pairs)
    elif name in ("largest_return", "strong_alpha"):
        for modes in reach:
            first, *others = (table.values[modes[0]] for table in tables)
            yield ground.here(reach, modes), first - total(others)
    elif name in AVERAGES and members.kind == "index" and members.count.is_constant and few(members.count):
        weights = members.weights or [ONE / members.count] * members.count.value
        yield family.letters, total(x * substitute(starts[0], {MEMBER: m}) for m, x in enumerate(weights))
    else:  # What holds for each member holds on average. weak_alpha subtracts its policy's value.
        yield family.letters, starts[0] - total(starts[1:])


def _trail(
    family: Family, record: Any, name: str, tables: Sequence[Table]
) -> tuple[list[Obligation], list[Measured]]:
    """Under fixed letters and a fixed action, two members get to a state of `level` with memories in the sets."""
    given, end, records = fields(record, "letters level sets")
    names = (ACTION, SECRET, MEMBER, primed(MEMBER))
    letters = {x: family.read(letter, "Int") for x, letter in zip(names, listed(given), strict=True)}
    level, sets = family.read(end, "Int"), family.read_sets(records, 2)
    begins = any_of(all_of([c, family.within(sets, 0, x)]) for c, x in family.entries(2, reached_only=True))
    goals, measured = [all_of([begins, in_range(level, family.horizon), family.letters])], []
    for modes, condition in sets.items():
        ahead = [
            all_of([c, family.within(sets, LEVEL + 1, x)]) for c, x in family.moves(modes, reached_only=True)
        ]
        goes_on = all_of([in_range(ACTION, family.actions[modes[0]]), any_of([equal(LEVEL, level), *ahead])])
        goals.append(implies(LEVEL >= 0, level >= LEVEL, condition, goes_on))
        if name == "strong_alpha":
            number = _unavoidable_loss(family, modes, tables[0].values)
        else:
            number = (family.reward_gap if name == "xi_r" else family.transition_gap)(modes)
        measured.append((all_of([equal(LEVEL, level), condition]), substitute(number, letters)))
    return [("a trail goes on", substitute(goal, letters)) for goal in goals], measured


def _unavoidable_loss(family: Family, modes: Sequence[int], optimal: Sequence[Term]) -> Term:
    """The least, over the actions, that the worse off of the two members loses at once."""
    first, second = (optimal[mode] - family.action_value(mode, optimal) for mode in modes)
    loss = larger(first, substitute(second, family.second(modes[1])))
    actions = few(family.actions[modes[0]]) or ()
    losses = [substitute(loss, {ACTION: family.available(modes[0], term(a))}) for a in actions]
    return reduce(lambda x, y: if_else(x <= y, x, y), losses or [ZERO])
