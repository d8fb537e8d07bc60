"""Polynomial identities of linear systems with noise, in sympy.

Only ring operations on rational coefficients are used, so an identity holds exactly when the
difference expands to the zero polynomial.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq

from proofcheck.solvers.sympy_bridge import number

Rows = Sequence[Sequence[mpq]]


class Backup(NamedTuple):
    """One level of a regulator: V(x) = x^T cost x + constant, attained at u = gain x."""

    cost: Rows
    constant: mpq
    gain: Rows
    q_weights: dict[str, mpq]  # Q(x, u), by monomial
    is_minimum: bool


class Regulator:
    """x' = A x + B u + e, where e has mean 0 and covariance variance x I, and a step costs x^T Q x + u^T R u."""

    def __init__(self, A: Rows, B: Rows, Q: Rows, R: Rows, variance: mpq) -> None:
        self._A, self._B, self._Q, self._R = map(_matrix, (A, B, Q, R))
        self._variance = number(variance)
        self._x, self._u, self._e = _symbols("x", len(A)), _symbols("u", len(R)), _symbols("e", len(A))
        self._next = self._A * self._x + self._B * self._u + self._e

    def riccati(self, cost: Rows, constant: mpq) -> Backup:
        """One step of the recursion, checked against the Bellman backup by completing the square."""
        P, A, B = _matrix(cost), self._A, self._B
        curvature = self._R + B.T * P * B
        gain = -curvature.inv() * B.T * P * A
        earlier = self._Q + A.T * P * A + A.T * P * B * gain
        shift = number(constant) + self._variance * P.trace()
        q = self._backup(_form(P, self._next) + number(constant))
        square = _form(curvature, self._u - gain * self._x)
        is_minimum = _is_zero(q - _form(earlier, self._x) - shift - square) and _positive_definite(curvature)
        weights = {str(monomial): _exact(weight) for monomial, weight in self._by_monomial(q).items()}
        return Backup(_rows(earlier), _exact(shift), _rows(gain), weights, is_minimum)

    def general_backup(self) -> dict[str, str] | None:
        """The backup of V(x) = x^T P x + p . x + c with symbolic P, p and c, by monomial.

        None unless it is a quadratic whose Hessian is twice diag(Q, R) + [A B]^T P [A B].
        """
        size, P = len(self._x), self._general_form()
        q = self._backup(_form(P, self._next) + _symbols("p", size).dot(self._next) + sympy.Symbol("c"))
        system, inputs = self._A.row_join(self._B), [*self._x, *self._u]
        wanted = 2 * (sympy.diag(self._Q, self._R) + system.T * P * system)
        if not all(map(_is_zero, sympy.hessian(q, inputs) - wanted)):
            return None
        return {str(monomial): str(weight) for monomial, weight in self._by_monomial(q).items()}

    def keeps_forms(self) -> bool:
        """Whether the backup of x^T P x, with symbolic P, has terms of degree 2 alone."""
        q = self._backup(_form(self._general_form(), self._next))
        return bool(sympy.Poly(q, *self._x, *self._u).homogeneous_order() == 2)

    def _general_form(self) -> Any:
        size = len(self._x)
        return sympy.Matrix(size, size, lambda i, j: sympy.Symbol(f"P{min(i, j)}_{max(i, j)}"))

    def _backup(self, next_value: Any) -> Any:
        paid = _form(self._Q, self._x) + _form(self._R, self._u)
        return sympy.expand(paid + _mean(next_value, self._e, self._variance))

    def _by_monomial(self, polynomial: Any) -> dict[Any, Any]:
        expanded = sympy.Poly(polynomial, *self._x, *self._u)
        return {sympy.Monomial(powers, expanded.gens).as_expr(): c for powers, c in expanded.terms()}


def is_positive_definite(rows: Rows) -> bool:
    return _positive_definite(_matrix(rows))


def knr_identities(states: int, features: int) -> dict[str, bool]:
    """For symbolic U, U*, phi and variance s, where x' = U* phi + e and l = |U phi - x'|^2 - states x s.

    "bilinear": E l = <(U - U*)^T (U - U*), phi phi^T>.
    "divergence": E l is also 2 s times the mean log ratio of the two Gaussian densities.
    """
    U, true = (sympy.Matrix(states, features, lambda i, j, n=n: sympy.Symbol(f"{n}{i}_{j}")) for n in "UT")
    phi, e, variance = _symbols("phi", features), _symbols("e", states), sympy.Symbol("s")
    observed = true * phi + e
    miss, true_miss = U * phi - observed, true * phi - observed
    mean = _mean(miss.dot(miss) - states * variance, e, variance)
    gram = (U - true).T * (U - true)
    pairs = itertools.product(range(features), repeat=2)
    return {
        "bilinear": _is_zero(mean - sum(gram[i, j] * phi[i] * phi[j] for i, j in pairs)),
        "divergence": _is_zero(mean - _mean(miss.dot(miss) - true_miss.dot(true_miss), e, variance)),
    }


def _mean(polynomial: Any, noise: Any, variance: Any) -> Any:
    """Over noise of mean 0 and covariance variance x I. Higher moments are unknown, so the degree is at most 2."""
    expanded = sympy.Poly(sympy.expand(polynomial), *noise, domain=sympy.EXRAW)
    if expanded.total_degree() > 2:
        raise AssertionError("a mean needs a moment beyond the second")
    squares = sum(expanded.coeff_monomial(entry**2) for entry in noise)
    return expanded.coeff_monomial(1) + variance * squares


def _positive_definite(matrix: Any) -> bool:
    """Sylvester's criterion."""
    return matrix == matrix.T and all(matrix[:k, :k].det() > 0 for k in range(1, matrix.rows + 1))


def _is_zero(polynomial: Any) -> bool:
    return bool(sympy.expand(polynomial) == 0)


def _form(matrix: Any, vector: Any) -> Any:
    return (vector.T * matrix * vector)[0]


def _symbols(name: str, size: int) -> Any:
    return sympy.Matrix(sympy.symbols(f"{name}:{size}"))


def _matrix(rows: Rows) -> Any:
    return sympy.Matrix([[number(entry) for entry in row] for row in rows])


def _exact(value: Any) -> mpq:
    return mpq(int(value.p), int(value.q))


def _rows(matrix: Any) -> Rows:
    return [[_exact(entry) for entry in row] for row in matrix.tolist()]
