"""Small certificates, every small change to one, and the family that a changed one describes."""

import copy
import operator
from fractions import Fraction
from functools import reduce

from proofcheck import (
    Child,
    Claim,
    Exit,
    Family,
    Goto,
    Index,
    NearOrthogonal,
    Word,
    check,
    condition,
    construction,
    power,
    quantity,
    ratio,
    require,
)


def fork(members, **extras):
    """Action 0 pays 1/2 at once. Action 1 leads on, perhaps, to a guess at the member's letter."""

    def step(h, memory, action, secret, member):
        if h == 1:
            return ratio(int(action == member), 2), Exit
        onward = Goto("on") if isinstance(members, Index) else Child("on")
        return [(ratio(3, 4), ratio(1, 4), onward), (ratio(1, 4), 0, Exit)] if action else (ratio(1, 2), Exit)

    # A member's optimum is 3/4 (1/4 + 1/2) = 9/16, and stopping loses 1/16. A wrong guess loses 1/2.
    claims = [
        Claim("rewards", quantity.xi_r == ratio(1, 2)),
        Claim("transitions", quantity.xi_tr <= 0),
        Claim("optimum", quantity.optimal_value == ratio(9, 16)),
        Claim("average", quantity.best_average_value <= ratio(1, 2)),
        Claim("uniform", quantity.uniform_policy_value >= ratio(7, 16)),
        Claim("weak", quantity.weak_alpha <= ratio(3, 8)),
        Claim("strong", quantity.strong_alpha < ratio(1, 2), expected="refuted"),
        Claim("realizable", condition.linear_realizability, expected=None),
    ]
    return Family(
        horizon=2, actions=2, start=Goto("root"), step=step, members=members, claims=claims, **extras
    )


INSTANCES = {
    "words": fork(Word(2, 1, first=1), features=NearOrthogonal(ratio(1, 50), [(1, 1, 0), (0, 1, 1)])),
    "thetas": fork(Index(2, weights=[1, 2]), features=lambda h, state, action: [action]),
    "multipliers": fork(Index(2, weights=[1, 2]), features=lambda h, state, action: [1]),
}


@construction()
def guess(H: int = 3, p: Fraction = ratio(1, 2)) -> Family:
    """The last step pays p for the member's letter."""
    require(H >= 2, "H must be at least 2.")
    require(0 < p <= 1, "p must lie in (0, 1].")

    def step(h, memory, action, secret, member):
        return (p if h == H - 1 and action == member else 0), Child()

    claims = [
        Claim("rewards", quantity.xi_r == p),
        Claim("optimum", quantity.optimal_value == p),
        Claim("average", quantity.best_average_value <= p * power(2, -1)),
        Claim("strong", quantity.strong_alpha <= 0, expected="refuted"),
        Claim("realizable", condition.linear_realizability),
    ]
    features = NearOrthogonal(ratio(1, 50), [(1, 1), (0, 2)])
    members = Word(2, 1, first=H - 1)
    return Family(
        horizon=H, actions=2, start=Child(), step=step, members=members, features=features, claims=claims
    )


def places(record, path=()):
    yield path, record
    inner = (
        record.items() if isinstance(record, dict) else enumerate(record) if isinstance(record, list) else ()
    )
    for key, each in inner:
        yield from places(each, (*path, key))


def changed(record, path, *value):
    """With that place replaced, or without a value, dropped."""
    record = copy.deepcopy(record)
    holder = reduce(operator.getitem, path[:-1], record)
    if value:
        holder[path[-1]] = value[0]
    else:
        del holder[path[-1]]
    return record


def with_each_number_changed(record, steps=(1, -1)):
    for path, value in places(record):
        if isinstance(value, bool):
            yield path, changed(record, path, not value)
        elif isinstance(value, int):
            yield from ((path, changed(record, path, value + step)) for step in steps)
        elif isinstance(value, str) and value.lstrip("-").replace("/", "").isdigit():
            yield from ((path, changed(record, path, str(Fraction(value) + step))) for step in steps)


_OPERATORS = {
    "+": lambda *parts: sum(parts[1:], parts[0]),
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    "==": operator.eq,
    "not": operator.not_,
    "and": lambda *parts: reduce(operator.and_, parts),
    "or": lambda *parts: any(parts),
    "ite": lambda test, then, otherwise: then if test else otherwise,
}


def evaluated(term, names):
    if isinstance(term, bool | str):
        return term if isinstance(term, bool) else names[term] if term in names else Fraction(term)
    if term[0] in ("quantity", "condition"):
        return names[term[1]]
    return _OPERATORS[term[0]](*(evaluated(part, names) for part in term[1:]))


def _destination(target, label):
    return Exit if target is None else Goto(target) if label is None else Child(target, label)


def _near_orthogonal(features, names):
    rows = [[evaluated(x, names) for x in row] for row in features["by_action"]]
    return NearOrthogonal(evaluated(features["overlap"], names), rows)


def instance_verdicts(body):
    """The explicit engine's verdict on each claim, for the tables of a certificate without secrets."""
    (world,), features = body["model"]["worlds"], body["model"]["features"]
    tables = [body["model"]["tables"][i] for i in world["levels"]]

    def step(h, memory, action, secret, member):
        by_member = tables[h]["rows"][0]
        row = by_member[member % len(by_member)][tables[h]["memories"].index(memory)][action]
        return [(Fraction(p), Fraction(r), _destination(*to)) for p, r, *to in row]

    def listed(h, state, action):
        return list(map(Fraction, tables[h]["features"][tables[h]["memories"].index(state.name)][action]))

    family = Family(
        horizon=len(tables),
        actions=2,
        start=[(Fraction(p), _destination(*to)) for p, _, *to in world["start"]],
        step=step,
        discount=Fraction(world["discount"]),
        members=Index(2, list(map(Fraction, world["weights"]))) if world["weights"] else Word(2, len(tables)),
        states=lambda h: tables[h]["states"],
        features=_near_orthogonal(features, {}) if features else listed,
    )
    names = {i: getattr(quantity, x["name"]) for i, x in enumerate(body["quantities"])}
    names |= {name: getattr(condition, name) for name in ("valid_distributions", "linear_realizability")}
    claims = [Claim(f"claim {i}", evaluated(x["statement"], names)) for i, x in enumerate(body["claims"])]
    result = check(family, claims=claims, engine="explicit")
    return [result[claim.id].verdict.name for claim in claims]


def symbolic_truths(body, horizon, p):
    """Each claim's truth by the explicit engine, for the cases of a certificate like `guess`, or None if it is silent."""
    (ground,), given = body["families"], {"H": horizon, "p": p}
    record = ground["family"]
    if not all(evaluated(each, given) for each in record["setting"]["assumptions"]):
        return [None] * len(body["claims"])

    def step(h, memory, action, secret, member):
        names = {"H": horizon, "p": p, "#h": h, "#action": action, "#secret": 0, "#member": member}
        (row,) = [row for guard, row in record["modes"][memory]["cases"] if evaluated(guard, names)]
        return [
            (evaluated(x, names), evaluated(r, names), _destination(to and to[0], label))
            for x, r, to, label in row
        ]

    levels = int(evaluated(record["horizon"], given))
    family = Family(
        horizon=levels,
        actions=int(evaluated(record["modes"][0]["actions"], given)),
        start=[(evaluated(x, given), _destination(to[0], label)) for x, _, to, label in record["start"]],
        step=step,
        members=Word(int(evaluated(record["members"]["count"], given)), levels),
        features=_near_orthogonal(record["features"], given),
    )
    asks = any(claim["realization"] for claim in body["claims"])
    result = check(family, claims=["linear_realizability"] * asks, engine="explicit")
    found = result.quantities | {"optimal_value": result.quantities["max_optimal_value"]}
    for name, claim in (("least_reward", "nonnegative-rewards"), ("largest_return", "returns-at-most-one")):
        found[name] = Fraction(result[claim].to_json()["value"])
    truths = []
    for claim in body["claims"]:
        names = dict(given)
        for i, use in enumerate(claim["quantities"]):
            names[f"#{use['name']}"] = names[f"#quantity {i}"] = found[use["name"]]
        names["#linear_realizability"] = asks and result["linear_realizability"].verdict.name == "proved"
        truths.append(evaluated(claim["statement"], names) if evaluated(claim["region"], given) else None)
    return truths
