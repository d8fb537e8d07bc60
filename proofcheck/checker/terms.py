"""Terms over integers, reals and Booleans. Equal terms are one object, so `is` compares them."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from .reading import MAX_DIGITS, listed, need, number, spelled

_ARITIES = {"not": 1, "ite": 3, "+": None, "and": None, "or": None}
_ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    "+": lambda *parts: sum(parts),
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "div": lambda a, b: (a - a % abs(b)) // b,  # as in SMT-LIB
    "mod": lambda a, b: a % abs(b),
    "pow": lambda base, exponent: Fraction(base) ** exponent,
    "ipow": lambda base, exponent: base ** max(exponent, 0),
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "not": operator.not_,
}
_KNOWN: WeakValueDictionary[Any, "Term"] = WeakValueDictionary()


def _infix(symbol: str, swapped: bool = False) -> Callable[[Any, Any], "Term"]:
    return lambda a, b: apply(symbol, b, a) if swapped else apply(symbol, a, b)


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """`value` is a variable's name or a constant. A quotient by 0 is some one value, of which nothing is known."""

    operator: str
    sort: str
    arguments: tuple["Term", ...] = ()
    value: Any = None

    __add__, __sub__, __mul__, __truediv__ = _infix("+"), _infix("-"), _infix("*"), _infix("/")
    __le__, __lt__, __ge__, __gt__ = _infix("<="), _infix("<"), _infix("<=", True), _infix("<", True)

    @property
    def is_constant(self) -> bool:
        return self.operator == "constant"


def _made(*parts: Any) -> Term:
    return _KNOWN.setdefault(parts, Term(*parts))


def variable(name: str, sort: str) -> Term:
    need(sort in ("Int", "Real", "Bool"), "a variable has an unknown sort")
    return _made("variable", sort, (), name)


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        return _made("constant", "Bool", (), value)
    whole = value.denominator == 1
    return _made("constant", "Int" if whole else "Real", (), value.numerator if whole else value)


TRUE, FALSE, ZERO, ONE = term(True), term(False), term(0), term(1)


def apply(symbol: str, *arguments: Any) -> Term:
    """Checks the sorts, folds constants, and drops what is neutral."""
    parts = tuple(map(term, arguments))
    need(_ARITIES.get(symbol, 2) in (None, len(parts)), "an operator has the wrong number of arguments")
    sort = _sort(symbol, [part.sort for part in parts])
    if symbol in ("and", "or", "+"):
        neutral = {"and": TRUE, "or": FALSE, "+": ZERO}[symbol]
        parts = tuple(
            part for part in (parts if symbol == "+" else dict.fromkeys(parts)) if part is not neutral
        )
        decisive = [part for part in parts if part.is_constant and symbol != "+"]
        if decisive or len(parts) < 2:
            return (*decisive, *parts, neutral)[0]
    if symbol == "ite" and (parts[0].is_constant or parts[1] is parts[2]):
        return parts[2 if parts[0] is FALSE else 1]
    if all(part.is_constant for part in parts) and _can_fold(symbol, parts[0].value, parts[-1].value):
        return term(_ON_CONSTANTS[symbol](*(part.value for part in parts)))
    if symbol == "*" and ZERO in parts:
        return ZERO
    if (symbol, parts[-1]) in (("*", ONE), ("/", ONE), ("-", ZERO)):
        return parts[0]
    if symbol == "*" and parts[0] is ONE:
        return parts[1]
    if symbol in ("=", "<=", "<", "-") and parts[0] is parts[1]:
        return ZERO if symbol == "-" else term(symbol != "<")
    return _made(symbol, sort, parts, None)


def _sort(symbol: str, sorts: list[str]) -> str:
    need(symbol in _ON_CONSTANTS or symbol in _ARITIES, "a term has an unknown operator")
    if symbol == "ite":
        need(sorts.pop(0) == "Bool", "a condition is a number")
    if symbol in ("and", "or", "not") or (symbol in ("ite", "=") and "Bool" in sorts):
        need(set(sorts) <= {"Bool"}, "a number stands for a statement")
        return "Bool"
    integers = {"div": sorts, "mod": sorts, "ipow": sorts, "pow": sorts[1:]}.get(symbol, [])
    need("Bool" not in sorts and "Real" not in integers, "a term mixes its sorts")
    return (
        "Bool"
        if symbol in ("<=", "<", "=")
        else "Real"
        if symbol in ("/", "pow") or "Real" in sorts
        else "Int"
    )


def _can_fold(symbol: str, first: Any, last: Any) -> bool:
    if symbol in ("pow", "ipow"):
        digits = math.log10(max(abs(first.numerator), first.denominator, 2))
        return (first != 0 or last >= 0) and abs(last) <= MAX_DIGITS / digits
    return last != 0 or symbol not in ("/", "div", "mod")


def total(parts: Iterable[Any]) -> Term:
    return apply("+", *parts)


def all_of(parts: Iterable[Any]) -> Term:
    return apply("and", *parts)


def any_of(parts: Iterable[Any]) -> Term:
    return apply("or", *parts)


def negation(part: Any) -> Term:
    return apply("not", part)


def implies(*parts: Any) -> Term:
    """The last part follows from all the others."""
    return any_of([negation(all_of(parts[:-1])), parts[-1]])


def equal(left: Any, right: Any) -> Term:
    return apply("=", left, right)


def if_else(test: Any, then: Any, otherwise: Any) -> Term:
    return apply("ite", test, then, otherwise)


def larger(left: Term, right: Any) -> Term:
    return if_else(left >= right, left, right)


def in_range(value: Term, count: Term) -> Term:
    return all_of([value >= 0, value < count])


def rewrite(root: Term, replace: Callable[[Term], Term]) -> Term:
    """Rebuild from the leaves up, passing each subterm through `replace` once."""
    known: dict[Term, Term] = {}

    def rebuilt(each: Term) -> Term:
        if each not in known:
            parts = tuple(map(rebuilt, each.arguments))
            known[each] = replace(each if parts == each.arguments else apply(each.operator, *parts))
        return known[each]

    return rebuilt(root)


def substitute(root: Term, values: Mapping[Term, Any]) -> Term:
    return rewrite(root, lambda each: term(values.get(each, each)) if each.operator == "variable" else each)


def subterms(root: Term) -> list[Term]:
    """Each once, after its arguments."""
    found: dict[Term, Term] = {}
    rewrite(root, lambda each: found.setdefault(each, each))
    return list(found)


def read_term(record: Any, scope: Iterable[Term], sort: str) -> Term:
    """A term may mention only the variables of `scope`. An integer serves as a real."""
    names = {each.value: each for each in scope}

    def read(part: Any) -> Term:
        if isinstance(part, bool | str):
            return term(part) if isinstance(part, bool) else names.get(part) or term(number(part))
        return apply(listed(part)[0], *map(read, part[1:]))

    found = read(record)
    need(found.sort == sort or (found.sort, sort) == ("Int", "Real"), f"a term is not of the sort {sort}")
    return found


def infix(root: Term, names: Mapping[Term, str], nested: bool = False) -> str:
    if root.is_constant:
        text = str(root.value).lower() if root.sort == "Bool" else spelled(root.value)
        return f"({text})" if nested and not text.isalnum() else text
    if root.operator == "variable":
        return names.get(root, root.value)
    loose = root.operator in ("and", "or", "ite", "not")
    parts = [infix(x, names, not loose or x.operator in ("and", "or", "ite")) for x in root.arguments]
    if root.operator in ("<=", "<", "="):
        parts = [infix(x, names, x.sort == "Bool" or x.operator == "ite") for x in root.arguments]
    forms = {"not": "not ({0})", "ite": "{1} if {0} else {2}", "pow": "{0}^{1}", "ipow": "{0}^max(0, {1})"}
    text = forms[root.operator].format(*parts) if root.operator in forms else f" {root.operator} ".join(parts)
    return f"({text})" if nested else text
