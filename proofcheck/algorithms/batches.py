"""BiLin-UCB's data: m samples at each level under one hypothesis's policy, reduced to mean discrepancies."""

from collections.abc import Hashable
from typing import Any

from proofcheck.algorithms.environment import Episodes
from proofcheck.errors import LimitError
from proofcheck.model.rules import EXIT, Outcome
from proofcheck.model.states import State
from proofcheck.structure.discrepancies import Discrepancy, importance
from proofcheck.structure.hypotheses import Hypothesis

Array = Any
_LARGEST_LOSS = 10**100


class Batch:
    """All that a sample can be under f. At each level, one last slot stands for an episode that has ended.

    `scores[h, slot]` holds every hypothesis's discrepancy, and then an unbiased estimate of f's reward.
    """

    def __init__(self, loss: Discrepancy, f: Hypothesis) -> None:
        import numpy as np

        assert loss.sample is not None
        self._f, self._uniform, self._levels = f, loss.uniform, loss.setting.truth.levels
        possible = [
            [
                (pair, o, p * o.probability)
                for pair, p in f.visits(h, loss.uniform).items()
                for o in level.rows[pair]
            ]
            for h, level in enumerate(self._levels)
        ]
        self.chances = np.zeros((len(possible), max(map(len, possible)) + 1))
        self.scores = np.zeros((*self.chances.shape, len(loss.setting.hypotheses) + 1))
        self._slots: dict[Hashable, int] = {}
        for h, samples in enumerate(possible):
            for slot, (pair, outcome, chance) in enumerate(samples):
                scores = [loss.sample(h, f, g, pair, outcome) for g in loss.setting.hypotheses]
                scores.append(outcome.reward * (importance(h, f, pair) if loss.uniform else 1))
                if max(map(abs, scores)) > _LARGEST_LOSS:
                    raise LimitError(
                        "bilin-ucb runs in floats, so values must be at most 10^100 in size. Rescale them."
                    )
                self.chances[h, slot], self.scores[h, slot] = float(chance), [float(x) for x in scores]
                self._slots[h, pair, outcome.reward, self._successor(h, outcome)] = slot

    def counted(self, rng: Any, m: int, trials: int) -> Array:
        """Each trial's counts, drawn at once from their multinomial law, so that m may be huge."""
        return rng.multinomial(m, self.chances, size=(trials, len(self.chances)))

    def played(self, rng: Any, m: int, episodes: Episodes) -> Array:
        """One trial's counts, from m episodes for each level."""
        import numpy as np

        counts = np.zeros(self.chances.shape)
        for h in range(len(self._levels)):
            for _ in range(m):
                counts[h, self._episode(rng, h, episodes)] += 1
        return counts

    def means(self, counts: Array, m: int) -> Array:
        """By trial, level and score."""
        return (counts.transpose(1, 0, 2) @ self.scores).transpose(1, 0, 2) / m

    def _episode(self, rng: Any, last: int, episodes: Episodes) -> int:
        state = episodes.reset(episodes.member)
        for h, level in enumerate(self._levels[: last + 1]):
            if state is None:
                return -1
            here = level.position[state]
            pairs, pair = level.pairs_of[here], self._f.choices[h][here]
            if pair is None or (self._uniform and h == last):
                pair = pairs[rng.integers(len(pairs))]
            reward, state = episodes.step(level.pairs[pair][1])
        return self._slots[last, pair, reward, state]

    def _successor(self, h: int, outcome: Outcome) -> State | None:
        """As the query model shows it: None where the episode is over."""
        following = self._levels[h].following
        if outcome.target == EXIT or following is None or not following.actions[outcome.target]:
            return None
        return following.states[outcome.target]
