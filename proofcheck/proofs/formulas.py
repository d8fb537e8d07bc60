"""Closed forms of the reported quantities. Each is a bound that is proved from both sides."""

from collections.abc import Sequence
from typing import Any

from proofcheck.errors import Undecided
from proofcheck.model.claims import BuiltIn, Labelled
from proofcheck.proofs.evidence import Proof, Use
from proofcheck.proofs.laws import conclusion
from proofcheck.proofs.prover import Prover
from proofcheck.proofs.statements import Reader
from proofcheck.proofs.wording import Wording
from proofcheck.referee.docket import Docket
from proofcheck.solvers.terms import Term, term


def closed_form(prover: Prover, use: Use) -> Term | None:
    bounds = prover.bounds(use)
    lowers = [bound.term for bound in bounds if bound.side == "lower"]
    for candidate in (term(0), *lowers, *(bound.term for bound in bounds if bound.side == "upper")):
        proof = Proof(
            use.name, prover.ground, term(True), use.variable == candidate, True, (use,), tuple(bounds)
        )
        if prover.search.implies(*conclusion(proof)[1:]):
            return candidate
    return None


def formulas_of(
    provers: Sequence[Prover], readers: Sequence[Reader], dockets: Sequence[Docket]
) -> dict[str, Any]:
    """Those that are the same in all variants."""
    first, *others = map(_formulas, provers, readers, dockets)
    return {
        name: formula for name, formula in first.items() if all(each.get(name) == formula for each in others)
    }


def _formulas(prover: Prover, reader: Reader, docket: Docket) -> dict[str, Any]:
    wording, formulas = Wording(prover.search.session, prover.family.assumptions), {}
    for name, quantity in docket.reported.items():
        call = quantity.inner if isinstance(quantity, Labelled) else quantity
        try:
            found = closed_form(prover, reader.use(call)) if isinstance(call, BuiltIn) else None
        except Undecided:
            continue
        if found is not None:
            formulas[name] = wording.formula(found)
    return formulas
