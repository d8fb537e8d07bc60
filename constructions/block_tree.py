"""Malik, Li and Ravikumar (2021), Proposition 1 and appendix C.

One binary tree, cut into blocks of levels. Each root of a block has its own secret word, which leads
to its special state. A path loses beta for each block in which it misses the special state.
"""

from fractions import Fraction
from typing import NamedTuple

from proofcheck import Child, Claim, Family, Outcomes, PerState, construction, power, quantity, ratio, require


class Memory(NamedTuple):
    misses: int = 0  # the blocks missed on the way to the nearest root strictly above
    on_word: bool = True  # since that root, the path spells its word


def missed(memory: Memory) -> int:
    """The blocks that are lost for good."""
    return memory.misses if memory.on_word else memory.misses + 1


@construction(source="Malik, Li and Ravikumar (2021), Proposition 1")
def block_tree(H: int = 64, block: int = 8, beta: Fraction = ratio(1, 10)) -> Family:
    """A tree whose oracle errs by beta, and on which a short search loses nearly beta in every block."""
    require(block >= 1, "block must be at least 1.")
    require(H >= 1 and H % block == 0, "H must be a positive multiple of block.")
    blocks = H // block
    require(beta > 0 and 4 * beta < 1, "beta must lie strictly between 0 and 1/4.")
    require(beta * blocks <= 1, "beta H/block must be at most 1, or a leaf pays less than 0. Lower beta.")

    def step(h: int, memory: Memory, action: int, secret: int, member: None) -> Outcomes:
        if h % block == 0:
            after = Memory(missed(memory), action == secret)
        else:
            after = Memory(memory.misses, memory.on_word and action == secret)
        return (1 - beta * missed(after) if h == H - 1 else 0), Child(after)

    def oracle(h: int, memory: Memory, secret: int, member: None) -> Fraction:
        return 1 - beta * (memory.misses + 1)

    def claims() -> list[Claim]:
        return [
            Claim("nonnegative-rewards", quantity.least_reward >= 0, source="Section 3.1"),
            Claim("returns-at-most-one", quantity.largest_return <= 1, source="Section 3.1"),
            Claim("optimal-values", quantity.optimal_value == 1, source="C"),
            Claim(
                "uniform-policy", quantity.uniform_policy_value == 1 - beta * blocks * (1 - power(2, -block))
            ),
            Claim("weak-proximity", quantity.weak_alpha <= 0, source="Condition 2"),
            Claim("strong-proximity", quantity.strong_alpha <= 0, source="Condition 3"),
        ]

    return Family(
        horizon=H,
        actions=2,
        start=Child(Memory()),
        step=step,
        secret=PerState(2),
        oracle=oracle,
        claims=claims,
    )
