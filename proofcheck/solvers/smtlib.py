"""Printing terms as SMT-LIB that any solver reads. Names are generated, so no user's text gets in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from proofcheck.solvers.terms import Term, subterms


class Script(NamedTuple):
    """`text` has the logic, the declarations and the assertions, without `(check-sat)`."""

    text: str
    logic: str
    variables: Mapping[str, tuple[str, str]]  # the variable's name -> (its symbol, its sort)


def script(assertions: Sequence[Term]) -> Script:
    terms = list(subterms(assertions))
    uses = Counter(id(argument) for each in terms for argument in each.arguments)
    variables: dict[str, tuple[str, str]] = {}
    texts: dict[int, str] = {}
    definitions: list[str] = []
    for each in terms:
        if each.operator == "variable":
            text, sort = variables.setdefault(each.value, (f"x{len(variables)}", each.sort))
            if sort != each.sort:
                raise TypeError(f"the variable {each.value} has two sorts")
        elif each.operator == "pow":
            raise TypeError("solvers prove falsehoods about powers: replace them first")
        elif each.operator == "constant":
            text = _constant(each)
        else:
            text = f"({each.operator} {' '.join(texts[id(argument)] for argument in each.arguments)})"
            if uses[id(each)] > 1 and len(text) > 40:
                definitions.append(f"(define-fun t{len(definitions)} () {each.sort} {text})")
                text = f"t{len(definitions) - 1}"
        texts[id(each)] = text
    logic = _logic(terms)
    lines = [
        f"(set-logic {logic})",
        *(f"(declare-const {symbol} {sort})" for symbol, sort in variables.values()),
    ]
    lines += [*definitions, *(f"(assert {texts[id(assertion)]})" for assertion in assertions)]
    return Script("\n".join(lines) + "\n", logic, variables)


def _constant(constant: Term) -> str:
    if constant.sort == "Bool":
        return "true" if constant.value else "false"
    top, bottom = abs(constant.value.numerator), constant.value.denominator
    text = str(top) if constant.sort == "Int" else f"{top}.0" if bottom == 1 else f"(/ {top}.0 {bottom}.0)"
    return f"(- {text})" if constant.value < 0 else text


def _logic(terms: Sequence[Term]) -> str:
    """The narrowest logic: cvc5 can time out under a wider one."""
    sorts = {each.sort for each in terms}
    nonlinear = any(
        (each.operator == "*" and all(argument.operator != "constant" for argument in each.arguments))
        or (each.operator in ("/", "div", "mod") and not _is_nonzero_constant(each.arguments[1]))
        for each in terms
    )
    numbers = "IRA" if {"Int", "Real"} <= sorts else "IA" if "Int" in sorts else "RA"
    return f"QF_{'N' if nonlinear else 'L'}{numbers}"


def _is_nonzero_constant(divisor: Term) -> bool:
    return divisor.operator == "constant" and bool(divisor.value)
