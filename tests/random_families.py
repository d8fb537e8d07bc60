"""Small random constructions that use the whole language, for comparing independent methods."""

import itertools
import random
from fractions import Fraction

from hypothesis import strategies as st

from proofcheck import Child, Exit, Family, Goto, Index, PerState, Word

NAMES = ("a", "b")


def random_family(seed, secret="word", members="word", **extras):
    rng = random.Random(seed)
    small = secret == "per-state"
    horizon = rng.randint(1, 2 if small else 4)
    actions = 2 if horizon > 2 else rng.randint(1, 3 - small)
    memories = range(rng.randint(1, 3))
    merging, chancy = rng.random() < 0.6, rng.random() < 0.7

    def word():
        length = rng.randint(min(1, horizon), min(2, horizon))
        return Word(2, length, first=rng.randint(0, horizon - length))

    def row(labels):
        destinations = [Child(rng.choice(memories), label) for label in labels]
        others = [*map(Goto, NAMES if merging else ()), Exit]
        destinations += rng.sample(others, rng.randint(0 if labels else 1, 1))
        weights = [rng.randint(0, 2) if chancy else 0 for _ in destinations]
        weights[0 if rng.random() < 0.7 else rng.randrange(len(weights))] += 1
        rewards = [Fraction(rng.choice([0, 0, 0, 1, 2, -1]), 4) for _ in destinations]
        return [
            (Fraction(w, sum(weights)), r, to)
            for w, r, to in zip(weights, rewards, destinations, strict=True)
        ]

    table = {}
    for h, action in itertools.product(range(horizon), range(actions)):
        labels = rng.choice([(), (None,), (None,), (None,), *([("x", "y")] if chancy and h < 2 else [])])
        for memory in (*memories, *NAMES):
            usual = row(labels)
            for letters in itertools.product((None, 0, 1), repeat=2):
                table[h, memory, action, *letters] = usual if rng.random() < 0.4 else row(labels)

    starts = [Child(0), Child(0), Goto("a"), [(Fraction(1, 3), Child(0, "x")), (Fraction(2, 3), Goto("b"))]]
    return Family(
        horizon=horizon,
        actions=actions,
        start=rng.choice(starts),
        step=lambda *case: table[case],
        secret={"word": word(), "index": Index(2), "per-state": PerState(2), None: None}[secret],
        members={"word": word(), "index": Index(2, weights=[1, 2]), None: None}[members],
        states=("b",) if rng.random() < 0.2 else (),
        **extras,
    )


seeds = st.integers(0, 10**9)
families = st.one_of(
    st.builds(random_family, seeds),
    st.builds(random_family, seeds, st.sampled_from(["index", None])),
    st.builds(random_family, seeds, st.sampled_from(["word", "per-state"]), st.none()),
)
