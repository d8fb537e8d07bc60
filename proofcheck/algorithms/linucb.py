"""LinUCB (Dani, Hayes and Kakade, 2008): optimism around the ridge estimate of linear mean rewards."""

from proofcheck.algorithms.bandits import OPTIONS, Array, Bandit, Learner, moderate, play
from proofcheck.algorithms.catalogue import Algorithm, Measured, Request


class RidgePosterior:
    """Keeps each trial's Sigma^-1. A pull changes it, the means and the widths by one term of rank one."""

    def __init__(self, features: Array, ridge: float, trials: int) -> None:
        import numpy as np

        self._features, self._trials = features, np.arange(trials)
        self._inverse = np.tile(np.eye(features.shape[1]) / ridge, (trials, 1, 1))
        self.means = np.zeros((trials, len(features)))
        self.squared_widths = np.tile((features**2).sum(axis=1) / ridge, (trials, 1))

    def update(self, arms: Array, rewards: Array) -> None:
        direction = (self._inverse @ self._features[arms, :, None])[:, :, 0]
        overlaps = direction @ self._features.T
        growth = 1 + overlaps[self._trials, arms, None]
        self.means += overlaps * (rewards[:, None] - self.means[self._trials, arms, None]) / growth
        self.squared_widths -= overlaps**2 / growth
        self._inverse -= direction[:, :, None] * (direction / growth)[:, None, :]


def linear_norm(bandit: Bandit) -> float:
    """The length of the shortest weights that fit the mean rewards best."""
    import numpy as np

    return float(np.linalg.norm(np.linalg.lstsq(bandit.features, bandit.means, rcond=None)[0]))


def misfit_notes(bandit: Bandit) -> list[str]:
    return (
        [] if bandit.is_linear else ["The mean rewards are not linear, so this run is outside the theorem."]
    )


def run_linucb(request: Request) -> Measured:
    bandit, ridge = Bandit(request), moderate("ridge", request.options["ridge"])
    arms, dimension = bandit.features.shape
    learner = Learner(
        posterior=lambda trials: RidgePosterior(bandit.features, ridge, trials),
        cells=(arms + dimension) * (dimension + 1),
        norm=linear_norm(bandit),
        fits=bandit.is_linear,
        rank=bandit.span.rank,
    )
    return play(request, bandit, learner, misfit_notes(bandit))


ALGORITHM = Algorithm(
    summary="Optimism on a linear bandit (a model's last step), beside its information-gain bound on regret.",
    options=OPTIONS,
    default_trials=20,
    run=run_linucb,
)
