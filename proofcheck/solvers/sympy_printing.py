"""sympy's expressions as LaTeX and MathML, and their values at given parameters."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy
from sympy.printing.mathml import MathMLPresentationPrinter


class _CorePrinter(MathMLPresentationPrinter):
    """sympy writes cases with a tag that browsers have dropped."""

    def _print_Piecewise(self, expression: Any) -> Any:
        row, table = self.dom.createElement("mrow"), self.dom.createElement("mtable")
        row.appendChild(self._token("mo", "{"))
        row.appendChild(table)
        for value, guard in expression.args:
            line = table.appendChild(self.dom.createElement("mtr"))
            when = self._token("mtext", "otherwise") if guard is sympy.true else self._print(guard)
            for entry in (self._print(value), when):
                line.appendChild(self.dom.createElement("mtd")).appendChild(entry)
        return row

    def _token(self, tag: str, text: str) -> Any:
        token = self.dom.createElement(tag)
        token.appendChild(self.dom.createTextNode(text))
        return token


def latex_and_mathml(expression: Any) -> tuple[str, str]:
    words = (symbol for symbol in expression.free_symbols if sympy.latex(symbol) == symbol.name)
    names = {symbol: rf"\mathit{{{symbol.name}}}" for symbol in words if len(symbol.name) > 1}
    mathml = _CorePrinter().doprint(expression).replace("<mo>-</mo>", "<mo>&#x2212;</mo>")
    return sympy.latex(expression, symbol_names=names), mathml


def value_at(expression: Any, parameters: Mapping[str, Any]) -> Fraction | None:
    """None unless the parameters make the expression a rational number."""
    numbers = {
        symbol: sympy.Rational(given.numerator, given.denominator)
        for symbol in expression.free_symbols
        if isinstance(given := parameters.get(symbol.name), int | Fraction)
    }
    value = expression.subs(numbers)
    return Fraction(value.p, value.q) if value.is_Rational else None


def read_coordinate(text: str) -> Any:
    """One coordinate of a theta, as this package spelled it. sympy runs what it reads: pass no user's text."""
    return sympy.parse_expr(text)
