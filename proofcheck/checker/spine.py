"""Linear realizability for all parameters.

The spine is the states before the level `until` whose mode is listed. Each level has at most one, and one
action is optimal at all its other states. `thetas[a][b]` is (t, x1, x2, ...), for theta = [t z, x1, x2, ...]
with the z of the spine's state. It makes a the only greedy action there, and b elsewhere.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from .family import ACTION, LEVEL, SECRET, Branch
from .induction import Ground, Obligation
from .reading import fields, listed, need, position
from .terms import ONE, TRUE, ZERO, Term, all_of, any_of, equal, if_else, implies, substitute, total, variable


def realization_holds(ground: Ground, record: Any) -> Iterator[Obligation]:
    table, modes, end, thetas = fields(record, "optimal spine until thetas")
    family, reach, optimal = ground.family, ground.reach, ground.read_table(table)
    need(optimal[:5] == ("best", False, False, None, "exact"), "realizability needs the exact optimal values")
    need(family.features, "the family has no features")
    overlap, rows = family.features or (ZERO, [])
    spine, until, actions = set(map(position, listed(modes))), family.read(end, "Int"), range(len(rows))
    yield from ground.table_holds(optimal)

    def entries(row: Sequence[Branch]) -> int:
        return sum(b.place is not None and b.place.mode in spine for b in row)

    need(entries(family.start) <= 1, "the spine starts twice")
    for (mode,) in reach:
        cases = [case for a in actions for case in family.cases(mode, {ACTION: a})]
        # A named state that one member enters is a state of all the others too.
        named = any_of(guard for guard, row in cases if entries([b for b in row if b.label is None]))
        entering = total(if_else(guard, entries(row), 0) for guard, row in cases)
        single = all_of([entering <= int(mode in spine), implies(named, equal(family.members.count, 1))])
        goal = all_of(
            [equal(family.actions[mode], len(rows)), implies(family.continues, until > LEVEL + 1, single)]
        )
        yield "one state on the spine", implies(ground.here(reach, (mode,)), goal)

    def serves(action: int, mode: int) -> Term:
        """Each action has variables of its own for the state at which it might not be optimal."""
        worth = substitute(family.action_value(mode, optimal.values), {ACTION: action})
        is_off = until <= LEVEL if mode in spine else TRUE
        own = [*family.slots[mode], *([SECRET] if family.secrets.kind == "per-state" else [])]
        claim = implies(is_off, ground.here(reach, (mode,)), worth >= optimal.values[mode])
        return substitute(claim, {x: variable(f"{x.value} {action}", x.sort) for x in own})

    yield (
        "one optimal action off the spine",
        any_of(all_of(serves(a, mode) for (mode,) in reach) for a in actions),
    )
    for special, by_common in enumerate(listed(thetas, len(rows))):
        for common, entry in enumerate(listed(by_common, len(rows))):
            t, *shared = (family.read(x) for x in listed(entry))
            # A level may have no state on the spine, and then theta must not need its z.
            goals = [overlap >= 0, equal(t, 0) if special == common else TRUE]
            for winner, along in ((special, ONE), (common, overlap), (common, ZERO - overlap)):
                scores = [
                    total(x * y for x, y in zip(row, (t * along, *shared), strict=True)) for row in rows
                ]
                goals += [scores[winner] > scores[a] for a in actions if a != winner]
            yield "theta", all_of(goals)
