"""Exact numbers and terms as sympy expressions, for people to read. No verdict rests on sympy."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from proofcheck.exact import rational
from proofcheck.solvers.terms import Term, subterms

_OPERATIONS = {
    "+": sympy.Add,
    "-": lambda left, right: left - right,
    "*": sympy.Mul,
    "/": lambda left, right: left / right,
    "div": lambda left, right: sympy.floor(left / right),
    "mod": sympy.Mod,
    "to_real": lambda number: number,
    "<=": sympy.Le,
    "<": sympy.Lt,
    "=": sympy.Eq,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "ite": lambda test, then, otherwise: sympy.Piecewise((then, test), (otherwise, True)),
}


def number(value: Any) -> Any:
    """Beside a symbol, sympy would turn an `mpq` into a float."""
    exact = rational(value)
    return sympy.Rational(int(exact.numerator), int(exact.denominator))


def expression(root: Term, meanings: Mapping[str, Any] | None = None) -> Any:
    """`meanings` gives the expressions that some variables stand for. The others become plain symbols."""
    known: dict[int, Any] = {}
    for each in subterms([root]):
        if each.operator == "variable":
            known[id(each)] = (meanings or {}).get(each.value, sympy.Symbol(each.value))
        elif each.operator == "constant":
            known[id(each)] = sympy.sympify(bool(each.value)) if each.sort == "Bool" else number(each.value)
        else:
            known[id(each)] = _OPERATIONS[each.operator](*(known[id(part)] for part in each.arguments))
    return known[id(root)]


def unit_vector(vector: Iterable[Any]) -> list[str]:
    """A rational vector scaled to length 1, in sympy's syntax. The zero vector stays as it is.

    >>> unit_vector([1, 0, 2])
    ['sqrt(5)/5', '0', '2*sqrt(5)/5']
    """
    entries = [number(entry) for entry in vector]
    length = sympy.sqrt(sum(entry**2 for entry in entries)) or 1
    return [str(entry / length) for entry in entries]
