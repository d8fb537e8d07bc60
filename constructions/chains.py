"""Malik, Li and Ravikumar (2021), Corollaries 2 and 3, and appendix A.3.

A binary tree down to level H/2 - 1, and below each leaf a chain that ends in `win`. Only `win` pays.
Each subtree at level H/4 has one target leaf: the secret in the secret's subtree, and the member's
word in all others. The way to a target may jump to `win`, and every other chain leaks to `lose`.
"""

from fractions import Fraction
from typing import Any, NamedTuple

from proofcheck import (
    Child,
    Claim,
    Exit,
    Family,
    Goto,
    NearOrthogonal,
    Outcomes,
    Word,
    condition,
    construction,
    derived,
    power,
    quantity,
    ratio,
    require,
)


class Memory(NamedTuple):
    on_secret: bool = True  # the path so far spells the secret
    secret_subtree: bool = True  # it still did at level H/4
    on_target: bool = True  # since level H/4 it leads to its subtree's target leaf


@construction(source="Malik, Li and Ravikumar (2021), Corollaries 2 and 3")
def chains(
    H: int = 64,
    k: int = 3,
    leak: Fraction = derived(lambda H: ratio(10, H)),
    jump: Fraction = derived(lambda H, k: power(H, 1 - k)),
) -> Family:
    """Leaky chains that share their rewards and meet Weak Proximity, yet take exponentially many queries."""
    require(H >= 8 and H % 4 == 0, "H must be a multiple of 4, and at least 8.")
    require(leak > 0 and leak < 1, "leak must lie strictly between 0 and 1. Raise H to 12, or give leak=.")
    require(jump > 0 and jump < 1, "jump must lie strictly between 0 and 1. Raise k to 2, or give jump=.")
    split = H // 4
    leaves = H // 2 - 1

    def step(h: int, memory: Any, action: int, secret: int, member: int) -> Outcomes:
        if memory == "win":
            return 1, Exit
        if memory == "lose":
            return 0, Exit
        if h >= leaves:  # Both actions are the same from here on.
            onward = Goto("win") if h == H - 2 else Child(memory)
            if h == leaves or memory.on_target:
                return 0, onward
            return [(1 - leak, 0, onward), (leak, 0, Goto("lose"))]
        on_secret = memory.on_secret and action == secret
        if h < split:
            return 0, Child(Memory(on_secret, on_secret, True))
        on_target = on_secret if memory.secret_subtree else memory.on_target and action == member
        child = Child(Memory(on_secret, memory.secret_subtree, on_target))
        if on_target:
            return [(1 - jump, 0, child), (jump, 0, Goto("win"))]
        return 0, child

    def claims() -> list[Claim]:
        return [
            Claim("nonnegative-rewards", quantity.least_reward >= 0, source="Section 3.1"),
            Claim("returns-at-most-one", quantity.largest_return <= 1, source="Section 3.1"),
            Claim("shared-rewards", quantity.xi_r == 0, source="Condition 1"),
            Claim("similar-transitions", quantity.xi_tr == max(leak, jump), source="Condition 1"),
            Claim("optimal-values", quantity.optimal_value == 1, source="A.3"),
            Claim("best-average", quantity.best_average_value == 1, source="A.3"),
            Claim("weak-proximity", quantity.weak_alpha <= 0, source="Condition 2"),
            Claim("strong-proximity", quantity.strong_alpha <= 0, source="Condition 3", expected="refuted"),
            Claim("linear-realizability", condition.linear_realizability, source="SIO(a)"),
            Claim("simulation-lemma", quantity.simulation_gap <= quantity.simulation_bound, source="Lemma 1"),
        ]

    return Family(
        horizon=H,
        actions=2,
        start=Child(Memory()),
        step=step,
        secret=Word(2, length=leaves),
        members=Word(2, length=split - 1, first=split),
        features=NearOrthogonal(overlap=ratio(1, 50), by_action=[(1, 1, 0), (0, 1, 1)]),
        claims=claims,
    )
