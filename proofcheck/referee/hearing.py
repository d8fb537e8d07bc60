"""Deciding a whole docket on one instance."""

from typing import Any

from proofcheck.errors import LimitError, Undecided
from proofcheck.model.claims import Both, Claim, Comparison, Statement
from proofcheck.referee.docket import Docket
from proofcheck.referee.judge import Judge
from proofcheck.results import Finding, Result
from proofcheck.verdicts import Spread, Unknown, Verdict


def hear(judge: Judge, docket: Docket) -> Result:
    analysis, instance = judge.analysis, judge.analysis.instance
    refusal = None
    try:
        analysis.invalid_distribution()
    except LimitError as error:
        if analysis.engine != "auto":
            raise
        refusal = error
    except Undecided:
        pass
    findings = tuple(_finding(judge, claim) for claim in docket.claims)
    # Some claims need no tables. If none is of that kind, the request as a whole is past the limit.
    if refusal and all(isinstance(finding.verdict, Unknown) for finding in findings):
        raise refusal
    numbers = {name: _number(judge, use) for name, use in docket.reported.items()}
    judge.confirm_pure()
    return Result(
        target=instance.name,
        parameters=instance.parameters,
        claims=findings,
        not_checked=docket.not_checked,
        notes=instance._notes,
        _numbers=numbers,
    )


def finding_of(claim: Claim, verdict: Verdict, number: Spread | None = None) -> Finding:
    return Finding(
        id=claim.id,
        verdict=verdict,
        expected=claim.expected,
        statement=str(claim.statement),
        says=claim.says,
        source=claim.source,
        repair=claim.repair,
        consequence=claim.consequence,
        _number=number,
    )


def _finding(judge: Judge, claim: Claim) -> Finding:
    assert isinstance(claim.statement, Statement)
    verdict = judge.decide(claim.statement)
    first = claim.statement
    while isinstance(first, Both):
        first = first.left
    return finding_of(claim, verdict, _number(judge, first.left) if isinstance(first, Comparison) else None)


def _number(judge: Judge, expression: Any) -> Spread | None:
    try:
        return judge.number(expression)
    except (Undecided, LimitError):
        return None
