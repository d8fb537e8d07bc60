"""Claims about all parameters: their obligations, and the statements that follow once those hold."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from .bounds import AVERAGES, Use, bound_holds
from .family import Family, is_met, read_setting
from .induction import Ground, Obligation
from .powers import without_powers
from .reading import Rejected, fields, flag, listed, need, numbers, pick, quoted
from .solver import find_solver, script
from .spine import realization_holds
from .terms import FALSE, TRUE, Term, all_of, any_of, equal, implies, infix, negation, read_term, variable

OBLIGATION_FILE = re.compile(r"obligation-[0-9]+\.smt2")
REALIZABLE = variable("#linear_realizability", "Bool")
LEMMA_1 = "the Simulation Lemma (Malik, Li and Ravikumar 2021, Lemma 1)"
_DISTANCES = ("xi_r", "xi_tr", "weak_alpha", "strong_alpha", "simulation_gap")
IN_LAWS = (*_DISTANCES, "least_reward", "largest_return", "simulation_bound")


def confirm_proofs(body: Any, directory: Path) -> tuple[list[str], list[dict[str, Any]]]:
    """What the families are, and the statement of each claim."""
    lines, derived = derive(body)
    files = file_names([text for _, scripts in derived for text in scripts])
    present = {path.name for path in directory.iterdir() if OBLIGATION_FILE.fullmatch(path.name)}
    if name := min(present ^ files.keys(), default=""):
        raise Rejected(
            f"{name} is missing" if name in files else f"{name} belongs to no claim of the certificate"
        )
    for name, text in files.items():
        need(
            (directory / name).read_bytes() == text.encode(),
            f"{name} is not the obligation that the evidence has",
        )
    solve = find_solver()
    for name, text in files.items():
        answer = solve(text)
        need(
            answer == "unsat", f"cvc5 answers {answer} to {name} ({text.splitlines()[0].rpartition(': ')[2]})"
        )
    return [*lines, f"{len(files)} obligations, each found unsat by cvc5"], [claim for claim, _ in derived]


def file_names(scripts: list[str]) -> dict[str, str]:
    return {f"obligation-{i:04}.smt2": text for i, text in enumerate(dict.fromkeys(scripts), 1)}


def derive(body: Any) -> tuple[list[str], list[tuple[dict[str, Any], list[str]]]]:
    """The families' descriptions; and each claim's statement, with the scripts that must all be unsat."""
    records, claims = fields(body, "families claims")
    grounds = [Ground(record) for record in listed(records)]
    validity = [_scripts(ground.family.assumptions, ground.is_valid()) for ground in grounds]
    derived = []
    for claim in listed(claims):
        if "step" in claim:
            label, setting, conclusion = fields(claim, "id setting step")
            parameters, assumptions = read_setting(setting)
            goal = read_term(conclusion, parameters, "Bool")
            text = f"(one algebraic step only) {_ranging(parameters, assumptions)}: {infix(goal, {})}"
            derived.append(
                ({"id": label, "holds": True, "statement": text}, _scripts(assumptions, [("a step", goal)]))
            )
        else:
            statement, scripts = _claim(pick(grounds, claim["family"]), claim)
            derived.append((statement, [*validity[claim["family"]], *scripts]))
    need({claim.get("family") for claim in claims} >= set(range(len(grounds))), "a family has no claim")
    families = enumerate(ground.family for ground in grounds)
    lines = [
        f"family {i}: guarded cases of horizon {infix(x.horizon, {})}, {_ranging(x.parameters, x.assumptions)}"
        for i, x in families
    ]
    return lines, derived


def _claim(ground: Ground, claim: Any) -> tuple[dict[str, Any], list[str]]:
    label, which, where, example, holds, record, quantities, bounds, realization, anchors = fields(
        claim, "id family region example holds statement quantities bounds realization anchors"
    )
    family, uses = ground.family, [_use(ground, i, each) for i, each in enumerate(listed(quantities))]
    region, statement = (
        family.read(where, "Bool"),
        family.read(record, "Bool", REALIZABLE, *(x.variable for x in uses)),
    )
    inside = dict(zip(family.parameters, numbers(example), strict=True))
    need(is_met(all_of([family.assumptions, region]), inside), "a claim's example lies outside its region")
    need(all(type(anchor) is int for anchor in listed(anchors)), "an anchor is no integer")
    obligations, known = list[Obligation](), [region, *_laws(family)]
    for bound in listed(bounds):
        index, side, written, evidence = fields(bound, "quantity side term evidence")
        use, end = pick(uses, index), family.read(written)
        need(side in ("upper", "lower"), "a bound has an unknown side")
        obligations += bound_holds(ground, use, side, end, evidence)
        known.append(use.variable <= end if side == "upper" else use.variable >= end)
    if realization is not None:
        obligations += realization_holds(ground, realization)
        known.append(REALIZABLE)
    names = {REALIZABLE: "condition.linear_realizability"} | {use.variable: _named(use) for use in uses}
    text = "condition.valid_distributions" if statement is TRUE else infix(statement, names)
    text += f", throughout family {which}" + ("" if region is TRUE else f" where {infix(region, {})}")
    if any(use.name in ("simulation_gap", "simulation_bound") for use in uses):
        known.append(_simulation_lemma(family))
        text += f", assuming {LEMMA_1}"
    need(flag(holds) or statement is not TRUE, f"{quoted(label)} cannot fail")
    conclusion = implies(*known, statement if holds else negation(statement))
    scripts = _scripts(family.assumptions, obligations) + _scripts(
        family.assumptions, [("a claim", conclusion)], anchors
    )
    return {"id": label, "holds": holds, "statement": text}, scripts


def _use(ground: Ground, i: int, record: Any) -> Use:
    name, policy, where = fields(record, "name policy where")
    need(
        name in (*IN_LAWS, *AVERAGES, "optimal_value", "members", "secrets"),
        "a quantity has no certificate form",
    )
    fits = (policy is not None, where is not None) == (
        name == "value",
        name == "best_value",
    ) and policy != "best"
    need(fits, f"{name} has the wrong arguments")
    own = variable(f"#{name}" if name in IN_LAWS else f"#quantity {i}", "Real")
    return Use(own, name, None if policy is None else ground.read_policy(policy), ground.read_where(where))


def _named(use: Use) -> str:
    if use.where:
        return f"quantity.best_value(by mode: {'; '.join(infix(x, {}) for x in use.where)})"
    if isinstance(use.policy, tuple):
        return (
            f"quantity.value({'; '.join(f'{infix(p, {})} on action {infix(a, {})}' for p, a in use.policy)})"
        )
    return f"quantity.{use.name}" + (f"({use.policy})" if use.policy else "")


def _laws(family: Family) -> Iterator[Term]:
    """What holds of every family, straight from the definitions."""
    *distances, least, largest, _ = (variable(f"#{name}", "Real") for name in IN_LAWS)
    _, _, weak, strong, gap = distances
    yield all_of([*(each >= 0 for each in distances), weak <= strong])
    yield implies(equal(family.members.count, 1), all_of(equal(each, 0) for each in distances))
    yield implies(least >= 0, all_of([strong <= largest, gap <= largest]))


def _simulation_lemma(family: Family) -> Term:
    xi_r, xi_tr, _, _, gap, least, largest, bound = (variable(f"#{name}", "Real") for name in IN_LAWS)
    applies = any_of([all_of([least >= 0, largest <= 1]), equal(xi_tr, 0)])
    return implies(applies, all_of([equal(bound, family.horizon * (xi_r + xi_tr)), gap <= bound]))


def _scripts(assumptions: Term, obligations: Any, anchors: Any = ()) -> list[str]:
    """One for each obligation that folding constants does not already settle."""
    failures = [(purpose, all_of([assumptions, negation(goal)])) for purpose, goal in obligations]
    return [_script(purpose, each, tuple(anchors)) for purpose, each in failures if each is not FALSE]


@lru_cache(maxsize=4096)
def _script(purpose: str, failure: Term, anchors: tuple[int, ...]) -> str:
    return script(purpose, without_powers(failure, anchors))


def _ranging(parameters: list[Term], assumptions: Term) -> str:
    names = ", ".join(f"{'integer' if x.sort == 'Int' else 'real'} {x.value}" for x in parameters)
    return f"for all {names or 'settings'}" + (
        "" if assumptions is TRUE else f" with {infix(assumptions, {})}"
    )
