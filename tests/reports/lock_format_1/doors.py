"""The construction behind the lock file beside it. Neither may change: old locks must stay valid."""

from proofcheck import Claim, Exit, Family, Goto, Index, NotChecked, construction, quantity, ratio, require


@construction(source="A test")
def doors(H: int = 4) -> Family:
    """At each level, the member's own door pays 1/8."""
    require(1 <= H <= 8, "H must lie between 1 and 8.")

    def step(h, hall, action, secret, member):
        return (ratio(1, 8) if action == member else 0), (Exit if h == H - 1 else Goto("hall"))

    return Family(
        horizon=H,
        actions=2,
        start=Goto("hall"),
        step=step,
        members=Index(2),
        claims=[
            Claim("a_b & 100% <b>", quantity.xi_r == ratio(1, 8), source="Lemma 1"),
            Claim("=1+1", quantity.optimal_value == ratio(H, 8), source="Lemma 1"),
            Claim(
                "gap-printed",
                quantity.simulation_gap <= ratio(1, 4),
                source="Lemma 2",
                says="The gap is at most 1/4.",
                expected="refuted" if H > 2 else "proved",
                repair="gap-repaired",
                consequence="Lemma 2 survives.",
            ),
            Claim(
                "gap-repaired",
                quantity.simulation_gap <= ratio(H, 8),
                source="Lemma 2",
                says="It is at most H/8.",
            ),
            NotChecked(
                "rate", "It is a rate.", source="Theorem 3", says="It is slow.", repair="It is quick."
            ),
        ],
    )
