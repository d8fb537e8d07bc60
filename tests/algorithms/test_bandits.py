from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from featurized_models import Tables

from proofcheck import Goto, InputError, run
from proofcheck.algorithms.gp_ucb import KernelPosterior
from proofcheck.algorithms.linucb import RidgePosterior

THREE_ARMS = np.array([[1, 0], [0, 1], [0.75, 0.75]])
FORMS = [RidgePosterior, lambda arms, ridge, trials: KernelPosterior(arms @ arms.T, ridge, trials)]
HEADER = "state,action,next_state,probability,reward,phi_1,phi_2\n"


@pytest.mark.parametrize("form", FORMS)
def test_one_pull_of_each_of_three_arms(form):
    posterior = form(THREE_ARMS, 1.0, 1)
    for arm, reward in enumerate([1.0, 0.0, 1.0]):
        posterior.update(np.array([arm]), np.array([reward]))
    assert np.allclose(posterior.means, [13 / 20, 3 / 20, 3 / 5])
    assert np.allclose(posterior.squared_widths, [41 / 100, 41 / 100, 9 / 25])


@pytest.mark.parametrize("form", FORMS)
def test_rank_one_updates_match_a_fresh_solve_in_every_trial(form):
    rng = np.random.default_rng(0)
    arms, pulls, rewards = rng.normal(size=(7, 3)), rng.integers(7, size=(200, 4)), rng.normal(size=(200, 4))
    posterior = form(arms, 0.5, 4)
    for pulled, paid in zip(pulls, rewards, strict=True):
        posterior.update(pulled, paid)
    for trial in range(4):
        seen = arms[pulls[:, trial]]
        inverse = np.linalg.inv(0.5 * np.eye(3) + seen.T @ seen)
        assert np.allclose(posterior.means[trial], arms @ inverse @ seen.T @ rewards[:, trial])
        assert np.allclose(posterior.squared_widths[trial], np.diag(arms @ inverse @ arms.T))


@pytest.mark.parametrize("algorithm", ["linucb", "gp-ucb"])
def test_regret_flattens_and_stays_below_its_bound(algorithm):
    result = run(algorithm, "linear-bandit", d=2, rounds=2000, trials=8)
    curve = result["curve"]
    assert result["hypotheses_hold"] and result["failures"] == 0
    assert all(
        point["interval"][0] <= point["mean"] <= point["interval"][1] < point["bound"] for point in curve
    )
    assert curve[-1]["mean"] - curve[9]["mean"] < curve[9]["mean"] / 2
    assert result["mean_information_gain"] <= result["information_gain_bound"]


def test_a_run_depends_on_its_seed_alone():
    first, again, other = (run("linucb", "linear-bandit", rounds=100, seed=seed) for seed in (1, 1, 2))
    assert first.figures == again.figures != other.figures


def test_the_bound_on_the_gain_is_above_the_exact_gain():
    assert np.log(9) <= run("linucb", "information-gain", rounds=4)["information_gain_bound"] < np.log(11)


def bandit_file(tmp_path, rows):
    path = tmp_path / "bandit.csv"
    path.write_text(HEADER + rows)
    return path


def test_without_optimism_the_first_arm_is_kept_for_ever(tmp_path):
    path = bandit_file(tmp_path, "s,a,end,1,1/2,1,0\ns,b,end,1,1,0,1\n")
    greedy = run("linucb", path, H=1, rounds=100, scale=0)
    assert greedy["mean_regret"] == 50 and not greedy["hypotheses_hold"]
    assert run("linucb", path, H=1, rounds=100)["mean_regret"] < 5


def test_rewards_are_drawn_with_their_probabilities(tmp_path):
    # Arm a pays 1 rarely, so that its mean is below b's sure 1/2.
    path = bandit_file(tmp_path, "s,a,end,1/10,1,1,0\ns,a,end,9/10,0,1,0\ns,b,end,1,1/2,0,1\n")
    result = run("linucb", path, H=1, rounds=1000)
    assert result["sigma"] == 0.5
    assert result["mean_regret"] < result["trivial_bound"] / 5


def test_a_context_offers_its_own_arms_only():
    rewards = [[[0, 0], [1, 1]]]
    family = Tables([[[[0], [0]], [[1], [1]]]], rewards, rewards).family()
    both = replace(family, start=[(Fraction(1, 4), Goto(0)), (Fraction(3, 4), Goto(1))])
    result = run("linucb", both, rounds=400)
    assert result["mean_regret"] == 0
    assert result["mean_information_gain"] == pytest.approx(np.log(301), abs=0.03)


@pytest.mark.parametrize("algorithm", ["linucb", "gp-ucb"])
def test_equal_features_with_unequal_means_are_outside_the_theorem(tmp_path, algorithm):
    result = run(
        algorithm, bandit_file(tmp_path, "s,a,end,1,0,1,0\ns,b,end,1,1,1,0\n"), H=1, rounds=2000, trials=2
    )
    assert not result["hypotheses_hold"]
    assert result["failures"] == 2


def test_a_longer_model_is_played_at_its_last_step():
    # Uniform play meets x and y equally often, where the wrong arm loses 1 and 1/2.
    result = run("linucb", "linear-mdp", rounds=100)
    assert (result["arms"], result["trivial_bound"], result["hypotheses_hold"]) == (4, 100, True)
    assert result["mean_regret"] < 5


@pytest.mark.parametrize(
    ("target", "options", "complaint"),
    [
        ("sparse-tree", {"H": 1}, "listed features"),
        ("linear-bandit", {"rounds": "10^12"}, "limits"),
        ("linear-bandit", {"ridge": 0}, "ridge"),
        ("linear-bandit", {"delta": 1}, "delta"),
    ],
)
def test_bad_input_names_its_cause(target, options, complaint):
    with pytest.raises(InputError, match=complaint):
        run("linucb", target, **options)
