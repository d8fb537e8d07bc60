import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from featurized_models import planted

from proofcheck import InputError, Structure, load, run
from proofcheck.algorithms.bilinear_problem import problem_of
from proofcheck.algorithms.catalogue import Request
from proofcheck.algorithms.environment import Episodes
from proofcheck.engines.explicit.clock import NEVER


def problem(name):
    return problem_of(Request(load(name), {"delta": Fraction(1, 20)}, 0, 1))


@pytest.mark.parametrize(
    "name", ["linear-mdp", "complete-only", "mixture", "block", "factored", "bilin-ucb-sign"]
)
def test_the_theorems_run_returns_an_optimal_policy_within_an_informative_bound(name):
    result = run("bilin-ucb", name, trials=3)
    assert result["hypotheses_hold"] and not result["vacuous"]
    assert result["least_value"] == result["optimal_value"]
    assert result["trajectories"] == result["bound_trajectories"]
    assert all(point["mean"] <= point["bound"] for point in result["curve"])


def test_small_batches_rule_out_nothing():
    curve = run("bilin-ucb", "complete-only", trials=2)["curve"]
    assert [point["m"] for point in curve] == [10**k for k in range(10)]
    assert (curve[0]["mean"], curve[-1]["mean"]) == (1, 0)


def test_only_the_minus_sign_finds_the_paying_path():
    plus, minus = (
        run("bilin-ucb", "sparse-tree", H=3, secret="111", rule=rule) for rule in ("plus", "minus")
    )
    assert (plus["mean_value"], minus["mean_value"]) == (0, 1)
    assert [point["mean"] for point in minus["curve"]] == [1] * 7 + [0]
    # Each of 8 rounds takes 10 episodes of 1, of 2 and of 3 steps.
    assert (minus["trajectories"], minus["mean_queries"]) == (240, 480)
    assert not minus["hypotheses_hold"]


@pytest.mark.parametrize("name", ["mixture", "block", "linear-mdp"])
def test_episodes_and_counts_both_estimate_the_exact_discrepancies(name):
    given, rng = problem(name), np.random.default_rng(0)
    f, size = len(given.hypotheses) - 1, len(given.hypotheses)
    exact = [[float(matrix[f].get(g, 0)) for g in range(size)] for matrix in given.loss.matrices(NEVER)]
    batch = given.batches[f]
    counted = batch.means(batch.counted(rng, 10**12, 1), 10**12)[0]
    played = batch.means(batch.played(rng, 2000, Episodes(given.environment, 0))[None], 2000)[0]
    assert np.allclose(counted[:, :-1], exact, atol=1e-4)
    assert counted[:, -1].sum() == pytest.approx(float(given.hypotheses[f].true_value), abs=1e-4)
    assert np.allclose(played, counted, atol=0.08)


def test_the_guarantee_follows_the_theorems_formulas():
    # The mixture has H = 2, d = 1, three hypotheses, |X| <= 1 and |w| <= 3/8.
    error, rounds, loss = problem("mixture").guarantee(10**6)
    assert error == pytest.approx(4 * math.sqrt(math.log(3 * rounds * 2 * 20) / 10**6))
    gain = math.log(8 * ((3 / 8 / error) ** 2 + 1))
    assert rounds == math.ceil(4 * gain)
    assert loss == pytest.approx(5 * error * math.sqrt(8 * gain))


def test_features_alone_give_a_grid_that_contains_q_star():
    for seed in range(6):
        result = run(
            "bilin-ucb", planted(seed, "linear-mdp")._replace(discount=1).family(), trials=2, m=10**12
        )
        assert result["hypotheses_hold"]
        assert result["least_value"] == result["optimal_value"]


def test_the_members_are_the_class_where_q_star_is_not_linear(tmp_path):
    path = tmp_path / "family.csv"
    rows = "0,s,a,end,1,1,1\n0,s,b,end,1,0,1\n1,s,a,end,1,0,1\n1,s,b,end,1,1,1\n"
    path.write_text(f"member,state,action,next_state,probability,reward,phi_1\n{rows}")
    result = run("bilin-ucb", path, H=1, trials=2)
    assert (result["hypotheses"], result["least_value"]) == (2, 1)


def test_a_class_without_q_star_is_outside_the_theorem():
    family = replace(load("complete-only")._family, structure=Structure(weights=[[-1]]))
    result = run("bilin-ucb", family)
    assert not result["hypotheses_hold"]
    assert result["failures"] == result["trials"]


@pytest.mark.parametrize(
    ("target", "options", "complaint"),
    [
        ("not-linear", {}, "not linear"),
        ("riverswim", {}, "finite class"),
        ("mixture", {"m": "2^60"}, "smaller m"),
        ("mixture", {"rounds": "10^9"}, "limits"),
        ("mixture", {"m": 0}, "positive"),
    ],
)
def test_bad_input_names_its_cause(target, options, complaint):
    with pytest.raises(InputError, match=complaint):
        run("bilin-ucb", target, **options)
