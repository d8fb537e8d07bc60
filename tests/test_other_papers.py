"""Constructions from papers that are not built in, written with the public names alone."""

from fractions import Fraction

import numpy
import pytest

from proofcheck import (
    Claim,
    Family,
    Goto,
    Index,
    check,
    construction,
    power,
    prove,
    quantity,
    ratio,
    require,
    value,
    verify,
)


@construction
def two_states(H: int = 20, A: int = 3, delta: Fraction = ratio(1, 5), eps: Fraction = ratio(1, 10)):
    """After Jaksch, Ortner and Auer (2010): one secret action leaves the poor state a little more often."""
    require(H >= 1 and A >= 2, "H must be at least 1, and A at least 2.")
    require(0 < eps <= delta <= ratio(1, 3), "0 < eps <= delta <= 1/3 must hold.")

    def step(h, state, action, secret, member):
        if state == "rich":
            return [(delta, 1, Goto("poor")), (1 - delta, 1, Goto("rich"))]
        up = delta + (eps if action == secret else 0)
        return [(up, 0, Goto("rich")), (1 - up, 0, Goto("poor"))]

    def optimum(h, state, secret, member):
        # The chance of being rich nears `gain` geometrically, at the rate 1 - mixing.
        mixing = 2 * delta + eps
        gain = (delta + eps) / mixing
        excess = (1 if state == "rich" else 0) - gain
        return gain * (H - h) + excess * (1 - power(1 - mixing, H - h)) / mixing

    return Family(
        horizon=H,
        actions=A,
        start=Goto("poor"),
        step=step,
        secret=Index(A),
        hints={"optimal_value": optimum},
        claims=[Claim("optimum", quantity.optimal_value == optimum(0, "poor", None, None))],
    )


@construction
def waiting_tree(H: int = 12, depth: int = 3, wait: int = 4, eps: Fraction = ratio(1, 10)):
    """After Domingues et al. (2021): wait, descend a tree, and flip a coin that one secret move biases."""
    require(depth >= 1 and wait >= 1 and wait + depth < H, "H must exceed wait + depth.")

    def step(h, state, action, secret, member):
        if state == "waiting":
            return 0, Goto("waiting" if action == 0 and h < wait - 1 else (0, 0))
        if state in ("good", "bad"):
            return int(state == "good" and h >= wait + depth), Goto(state)
        row, node = state
        if row < depth - 1:
            return 0, Goto((row + 1, 2 * node + action))
        chance = ratio(1, 2) + (eps if (h, node, action) == secret else 0)
        return [(chance, 0, Goto("good")), (1 - chance, 0, Goto("bad"))]

    leaves = range(2 ** (depth - 1))
    moves = [(h, leaf, action) for h in range(depth, wait + depth) for leaf in leaves for action in (0, 1)]
    optimum = Claim("optimum", quantity.optimal_value == (H - wait - depth) * (ratio(1, 2) + eps))
    return Family(
        horizon=H, actions=2, start=Goto("waiting"), step=step, secret=Index(moves), claims=[optimum]
    )


@pytest.mark.parametrize("family", [two_states, waiting_tree])
def test_the_optimum_is_proved_and_its_certificate_confirmed(family, tmp_path):
    assert check(family, certificate=tmp_path)["optimum"].verdict.name == "proved"
    confirmed = verify(tmp_path).to_json()["claims"]
    assert [claim["holds"] for claim in confirmed if claim["id"] == "optimum"] == [True]


def test_two_states_by_hand():
    # Only the second step can pay. It does so with chance delta + eps, or delta + eps/A when guessing.
    assert value(two_states, H=2) == Fraction(3, 10)
    assert value(two_states, H=2, policy="uniform") == Fraction(7, 30)


def test_two_states_at_every_horizon():
    result = prove(two_states, A=2, delta="1/5", eps="1/10")
    assert result["optimum"].verdict.name == "proved"
    formula = result.formulas["max_optimal_value"]
    (horizon,) = formula.free_symbols
    assert Fraction(str(formula.subs(horizon, 20))) == value(two_states, H=20)


def test_guessing_in_the_waiting_tree_depends_on_the_secret():
    # Five steps pay. A guess makes the secret move with chance 1/16 at the first stage, and 1/64 at the last.
    lower, upper = check(waiting_tree).bounds["uniform_policy_value"]
    assert (lower, upper) == (Fraction(5, 2) + Fraction(1, 128), Fraction(5, 2) + Fraction(1, 32))


def test_a_policy_may_be_an_array_of_actions():
    assert value(two_states, H=2, secret=1, policy=numpy.array([1, 0])) == Fraction(3, 10)
    assert value(two_states, H=2, secret=1, policy=numpy.array([0, 0])) == Fraction(1, 5)
