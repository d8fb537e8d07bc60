"""Wang, Wang and Kakade (2021), as on Kakade's slides: a complete graph that leaks into a terminal state.

Q* is linear and the gap is constant, yet an episode shows the secret only if it plays the secret or
survives to the last level. `repair=1` follows Agarwal, Jiang, Kakade and Sun (2022), section 5.2.2.

`step` and `features` see the vectors only through their keywords `overlap` and `scaled`. So the
overlap conditions can run these same functions on symbols, which covers every m and H.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from math import isqrt
from typing import Any, Literal

from proofcheck import (
    Claim,
    Family,
    Goto,
    Index,
    Outcomes,
    State,
    condition,
    construction,
    derived,
    power,
    ratio,
    require,
)

Overlap = Callable[[int, int], Fraction]
Scaled = Callable[[Fraction | int, int], tuple[Fraction | int, ...]]
TERMINAL = "f"


def step(
    h: int,
    i: Any,
    j: int,
    secret: int,
    member: None,
    *,
    H: int,
    gamma: Fraction,
    overlap: Overlap,
    repair: int,
) -> Outcomes:
    if i == TERMINAL:
        return (-1 if repair and j != 0 else 0), Goto(TERMINAL)
    if j == i:  # only the repair offers this action
        return fallback(gamma), Goto(TERMINAL)
    if h == H - 1:
        return weight(i, j, gamma, overlap) * overlap(j, secret), Goto(TERMINAL)
    if j == secret:
        return weight(i, j, gamma, overlap), Goto(TERMINAL)
    return wrong_guess(i, j, gamma, overlap)


def features(
    h: int, state: State, j: int, *, gamma: Fraction, overlap: Overlap, scaled: Scaled, repair: int
) -> tuple[Fraction | int, ...]:
    i: Any = state.name
    if i == TERMINAL:
        return (-1 if j != 0 else 0, *scaled(0, j)) if repair else scaled(0, j)
    if j == i:
        return (fallback(gamma), *scaled(0, j))
    along = scaled(weight(i, j, gamma, overlap), j)
    return (0, *along) if repair else along


@lru_cache(maxsize=2**14)
def weight(i: int, j: int, gamma: Fraction, overlap: Overlap) -> Fraction:
    return overlap(i, j) + 2 * gamma


@lru_cache(maxsize=2**14)
def wrong_guess(i: int, j: int, gamma: Fraction, overlap: Overlap) -> Outcomes:
    c = weight(i, j, gamma, overlap)
    reward = -2 * gamma * c
    return (c, reward, Goto(j)), (1 - c, reward, Goto(TERMINAL))


def fallback(gamma: Fraction) -> Fraction:
    """Midway between the least value of the secret action and the largest of any other."""
    return ratio(gamma + 3 * gamma * gamma, 2)


# A vector is the numerators of its nonzero coordinates, over the denominator of its set.
Numerators = dict[int, int]


@dataclass(frozen=True)
class Vectors:
    dimension: int
    denominator: int
    largest_overlap: Fraction
    numerators: Callable[[int], Numerators]


def three_bases(index: int) -> Numerators:
    """The unit vectors of R^16, the Walsh functions, and those times a bent function."""
    basis, j = divmod(index, 16)
    if basis == 0:
        return {j: 4}
    bent = [(x & 3 == 3) + (x & 12 == 12) if basis == 2 else 0 for x in range(16)]
    return {x: (-1) ** ((j & x).bit_count() + bent[x]) for x in range(16)}


def skew(index: int) -> Numerators:
    return ({0: 19}, {1: 19}, {0: 1, 2: 6, 3: 18})[index]


def codeword(q: int, n: int, index: int) -> Numerators:
    """The graph of the polynomial whose coefficients are the digits of `index` in base q."""
    digits = [index // q**k % q for k in range(n // 4 + 1)]
    return {x * q + sum(digit * pow(x, k, q) for k, digit in enumerate(digits)) % q: 1 for x in range(n)}


def vector_count(vectors: str, q: int, n: int) -> int:
    if vectors != "code":
        return 48 if vectors == "bases" else 3
    require(2 <= q <= 257 and all(q % k for k in range(2, q)), "q must be a prime of at most 257.")
    require(4 <= n <= q and n % 2 == 0 and isqrt(n) ** 2 == n, "n must be an even square from 4 to q.")
    return int(power(q, n // 4 + 1))


def vector_set(vectors: str, q: int, n: int, m: int) -> Vectors:
    if vectors == "bases":
        return Vectors(16, 4, ratio(int(m > 16), 4), three_bases)
    if vectors == "skew":
        return Vectors(4, 19, ratio(1, 19), skew)
    return Vectors(n * q, isqrt(n), ratio(1, 4), partial(codeword, q, n))


@construction(source="Wang, Wang and Kakade (2021)")
def leaking_graph(
    H: int = 4,
    vectors: Literal["bases", "skew", "code"] = "bases",
    q: int = 17,
    n: int = 16,
    m: int = derived(vector_count),
    gamma: Fraction = Fraction(1, 4),
    repair: Literal[0, 1] = 0,
) -> Family:
    """Linear Q* and a constant gap, yet exponentially many episodes online."""
    available = vector_count(vectors, q, n)
    require(H >= 1, "H must be at least 1.")
    require(3 <= m <= available, f"m must be at least 3, and vectors={vectors} has only {available}.")
    require(0 < gamma < ratio(1, 3), "gamma must lie strictly between 0 and 1/3.")
    chosen = vector_set(vectors, q, n, m)
    require(
        chosen.largest_overlap <= gamma,
        f"these vectors overlap by {chosen.largest_overlap}, so gamma must be at least that.",
    )
    numerators = lru_cache(maxsize=2**12)(chosen.numerators)

    @lru_cache(maxsize=2**14)
    def overlap(i: int, j: int) -> Fraction:
        other = numerators(j)
        return ratio(sum(x * other.get(k, 0) for k, x in numerators(i).items()), chosen.denominator**2)

    @lru_cache(maxsize=2**9)
    def scaled(factor: Fraction | int, j: int) -> tuple[Fraction | int, ...]:
        entries = {k: factor * ratio(x, chosen.denominator) for k, x in numerators(j).items()}
        return tuple(entries.get(k, 0) for k in range(chosen.dimension))

    def actions(h: int, state: Any) -> Sequence[int]:
        if repair or state == TERMINAL:
            return range(m if repair else m - 1)
        return (*range(state), *range(state + 1, m))

    def states(h: int) -> Iterator[int | str]:
        yield from range(m)
        yield TERMINAL

    def start() -> Iterator[tuple[Fraction, Goto]]:
        share = ratio(1, m)
        return ((share, Goto(i)) for i in range(m))

    return Family(
        horizon=H,
        actions=actions,
        start=start,
        step=partial(step, H=H, gamma=gamma, overlap=overlap, repair=repair),
        secret=Index(m),
        states=states,
        features=partial(features, gamma=gamma, overlap=overlap, scaled=scaled, repair=repair),
        claims=[Claim("linear-q-star", condition.linear_q_star, source="A1")],
    )
