"""`prove` for an overlap family, whose conditions already cover every m, H and set of vectors."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from proofcheck.conditions import overlaps
from proofcheck.conditions.analysis import DEFAULT_SECONDS, Analysis
from proofcheck.conditions.overlap_graph import SYMBOLIC_KEYWORDS, keywords_of
from proofcheck.errors import InputError, RequirementError, Undecided
from proofcheck.model.claims import Claim, Condition, NotChecked
from proofcheck.model.construction import Construction, Instance
from proofcheck.model.language import Family
from proofcheck.referee.docket import authored
from proofcheck.referee.hearing import finding_of
from proofcheck.referee.judge import Judge
from proofcheck.results import Result
from proofcheck.verdicts import Unknown, Verdict

_GENERAL = {condition.__name__ for condition in overlaps.CONDITIONS} - {"overlap_vectors"}


def prove_overlaps(
    construction: Construction, given: Mapping[str, Any], seconds: float = DEFAULT_SECONDS
) -> Result | None:
    """None unless the construction, with its other parameters at their defaults, claims an overlap condition."""
    try:
        instance = construction(**given)
        entries = authored(instance._subject) if isinstance(instance._subject, Family) else []
    except InputError:
        if given and any(map(_is_general, _default_entries(construction))):
            raise
        return None
    if not any(map(_is_general, entries)):
        return None
    free = "gamma" not in given
    judge = Judge((overlaps.FreeGamma if free else Analysis)(instance, seconds=seconds))

    def decide(statement: Condition) -> Verdict:
        try:
            _require_unchanged_parameters(construction, instance, given)
            if free:
                _require_domain(construction, given, dict(statement.options)["gamma_below"])
        except Undecided as reason:
            return Unknown(str(reason), "all-parameters")
        verdict = judge.decide(statement)
        if free and not isinstance(verdict, Unknown):
            domain = f"The construction admits only 0 < gamma < {dict(statement.options)['gamma_below']}."
            verdict = replace(verdict, assumes=(*verdict.assumes, domain))
        return replace(verdict, scope="all-parameters")

    findings, unchecked = [], []
    for entry in entries:
        if isinstance(entry, NotChecked):
            unchecked.append(entry)
        elif (
            isinstance(entry.statement, Condition)
            and _is_general(entry)
            and not (free and _fixes_gamma(entry.statement))
        ):
            findings.append(finding_of(entry, decide(entry.statement)))
        elif construction._built_in:
            reason = "It is stated for one instance. `proofcheck check` decides it."
            unchecked.append(NotChecked(entry.id, reason, source=entry.source, says=entry.says))
        else:
            findings.append(
                finding_of(entry, Unknown("it is stated for one instance: use check", "all-parameters"))
            )
    judge.confirm_pure()
    held = (
        {*given, *(instance._family.step.keywords.keys() - SYMBOLIC_KEYWORDS)}
        if hasattr(instance._family.step, "keywords")
        else set(given)
    )
    return Result(
        target=instance.name,
        parameters={name: value for name, value in instance.parameters.items() if name in held},
        claims=tuple(findings),
        not_checked=tuple(unchecked),
        notes=("The overlaps of the vectors are free, so these verdicts cover every m >= 3 and every H.",),
    )


def _default_entries(construction: Construction) -> list[Claim | NotChecked]:
    try:
        return authored(construction()._family)
    except InputError:
        return []


def _is_general(entry: Claim | NotChecked) -> bool:
    return (
        isinstance(entry, Claim)
        and isinstance(entry.statement, Condition)
        and entry.statement.name in _GENERAL
    )


def _fixes_gamma(statement: Condition) -> bool:
    return dict(statement.options).get("gamma_below") is None


def _require_domain(construction: Construction, given: Mapping[str, Any], limit: Any) -> None:
    for outside in (0, limit):
        try:
            construction(**given, gamma=outside)
        except RequirementError:
            continue
        raise Undecided(f"the construction admits gamma={outside}, which gamma_below={limit} leaves out")


def _require_unchanged_parameters(
    construction: Construction, instance: Instance, given: Mapping[str, Any]
) -> None:
    """One instance's functions stand for all only if the source hands them the parameters as they are."""
    passed = keywords_of(instance._family).keys() - {"overlap", "scaled"}
    fixed = {p.name for p in construction._parameters if p.kind == "choice" or p.name in given}
    if loose := passed - fixed - ({"H", "gamma"} & instance.parameters.keys()):
        raise Undecided(f"only H and gamma can stay free in step and features. Give {min(loose)}=")
    try:
        (builder,) = ast.parse(textwrap.dedent(inspect.getsource(construction._build.__code__))).body
    except (OSError, SyntaxError):
        raise Undecided("the construction's source cannot be read") from None
    local = {*construction._build.__code__.co_varnames, *construction._build.__code__.co_cellvars}
    nodes = list(ast.walk(builder))
    rebound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    returns = _own_returns(builder)
    arguments = (
        {k.arg: k.value for k in getattr(returns[0].value, "keywords", ())} if len(returns) == 1 else {}
    )

    def hands_over(call: ast.expr | None) -> bool:
        match call:
            case ast.Call(ast.Name("partial"), [ast.Name(function)], keywords) if function not in local:
                return all(k.arg in ("overlap", "scaled") or ast.unparse(k.value) == k.arg for k in keywords)
        return False

    horizon = ast.unparse(arguments["horizon"]) if "horizon" in arguments else None
    plain = horizon == "H" and not arguments.keys() & {"discount", "members", None}
    if rebound & passed or not (
        plain and hands_over(arguments.get("step")) and hands_over(arguments.get("features"))
    ):
        raise Undecided(
            "the construction must end in one `return Family(horizon=H, step=partial(f, H=H, gamma=gamma, ...), "
            "features=partial(...), ...)`, with its parameters unchanged"
        )


def _own_returns(node: ast.AST) -> list[ast.Return]:
    inner = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.FunctionDef)]
    return (
        [node]
        if isinstance(node, ast.Return)
        else [found for child in inner for found in _own_returns(child)]
    )
