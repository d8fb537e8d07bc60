"""Malik, Li and Ravikumar (2021), Theorem 1 and appendix A.1.

A binary tree. Each subtree at level H/2 has one rewarded path. In the secret's subtree that is the
secret; in all others it spells the member's word. So only the secret is good for every member.
"""

from typing import NamedTuple

from proofcheck import (
    Child,
    Claim,
    Family,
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
    secret_subtree: bool = True  # it still did at level H/2
    on_target: bool = True  # since level H/2 it spells its subtree's rewarded path


@construction(source="Malik, Li and Ravikumar (2021), Theorem 1")
def tree(
    H: int = 64, k: int = 3, L: int = derived(lambda H, k: (int(power(H, k)) - 1).bit_length())
) -> Family:
    """A binary tree that meets Weak Proximity, yet takes exponentially many queries."""
    split = H // 2
    paying_levels = split - L - 1
    require(H % 2 == 0, "H must be even.")
    require(L >= 0, "L must be at least 0.")
    require(
        paying_levels >= 1, "H/2 - L - 1 must be at least 1. Raise H (at k = 3, to 36) or give a smaller L=."
    )
    epsilon = ratio(1, paying_levels)

    def step(h: int, memory: Memory, action: int, secret: int, member: int) -> Outcomes:
        if h == H - 1:
            return (epsilon if memory.on_target else 0), Child(memory)
        on_secret = memory.on_secret and action == secret
        if h < split:
            return 0, Child(Memory(on_secret, on_secret, True))
        on_target = on_secret if memory.secret_subtree else memory.on_target and action == member
        reward = epsilon if on_target and h > split + L else 0
        return reward, Child(Memory(on_secret, memory.secret_subtree, on_target))

    def claims() -> list[Claim]:
        def not_the_secret(h: int, memory: Memory) -> bool:
            return h < H - 1 or not memory.on_secret

        def outside_its_subtree(h: int, memory: Memory) -> bool:
            return h < split or not memory.secret_subtree

        return [
            Claim("nonnegative-rewards", quantity.least_reward >= 0, source="Section 3.1"),
            Claim("returns-at-most-one", quantity.largest_return <= 1, source="Section 3.1"),
            Claim("similar-rewards", quantity.xi_r == epsilon, source="Condition 1"),
            Claim("shared-transitions", quantity.xi_tr == 0, source="Condition 1"),
            Claim("optimal-values", quantity.optimal_value == 1, source="A.1"),
            Claim("best-average", quantity.best_average_value == 1, source="A.1"),
            Claim("uniform-policy", quantity.uniform_policy_value == epsilon * power(2, -L - 1)),
            Claim("weak-proximity", quantity.weak_alpha <= 0, source="Condition 2"),
            Claim("strong-proximity", quantity.strong_alpha <= 0, source="Condition 3", expected="refuted"),
            Claim("linear-realizability", condition.linear_realizability, source="SIO(a)"),
            Claim("simulation-lemma", quantity.simulation_gap <= quantity.simulation_bound, source="Lemma 1"),
            Claim(
                "other-paths-printed",
                quantity.best_value(not_the_secret).named("best_other_path_value") <= ratio(2, H),
                source="A.1",
                says="Any path that does not end in s* is worth at most 2/H on average.",
                expected="refuted" if paying_levels >= 3 else "proved",
                repair="other-paths-repaired",
                consequence="Theorem 1 survives.",
            ),
            Claim(
                "other-paths-repaired",
                quantity.best_value(outside_its_subtree) <= ratio(2, H),
                source="A.1",
                says="Any path outside the subtree of s* is worth at most 2/H on average.",
            ),
        ]

    return Family(
        horizon=H,
        actions=2,
        start=Child(Memory()),
        step=step,
        secret=Word(2, length=H - 1),
        members=Word(2, length=split - 1, first=split),
        features=NearOrthogonal(overlap=ratio(1, 50), by_action=[(1, 1, 0), (0, 1, 1)]),
        claims=claims,
    )
