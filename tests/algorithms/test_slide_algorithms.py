from fractions import Fraction as F
from itertools import product
from math import prod

import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from proofcheck import Exit, Family, Goto, check, condition, load, quantity, ratio, run
from proofcheck.algorithms import open_loop
from proofcheck.algorithms.environment import Environment
from proofcheck.algorithms.spanners import spanner_of
from proofcheck.algorithms.trajectory_tree import estimate_totals

# (probability, reward, next state) by state and action. It has negative rewards, an exit and uneven actions.
ROWS = {
    "a": [[(ratio(1, 3), -1, "b"), (ratio(2, 3), 2, "a")], [(ratio(1, 2), 1, None), (ratio(1, 2), 0, "b")]],
    "b": [[(ratio(1, 4), 3, "a"), (ratio(3, 4), 0, "b")]],
}
PHI = {("a", 0): (1, 2, 3), ("a", 1): (0, 1, 1), ("b", 0): (1, 0, 1)}  # of rank 2


def awkward(horizon):
    def step(h, state, action, secret, member):
        return [(p, reward, Goto(to) if to else Exit) for p, reward, to in ROWS[state][action]]

    return Family(
        horizon=horizon,
        actions=lambda h, state: len(ROWS[state]),
        start=Goto("a"),
        step=step,
        states=("a", "b"),
        features=lambda h, state, action: PHI[state.name, action],
    )


def test_occam_meets_its_bound_and_fails_on_one_sample():
    enough, few = run("occam", "grid"), run("occam", "grid", samples=1)
    assert (enough["sample_bound"], enough["failures"], enough["vacuous"]) == (1154, 0, False)
    assert few["failures"] > 0 and not few["hypotheses_hold"]


def test_ucbvi_with_its_own_bonus_stays_left_and_says_that_its_bound_is_vacuous():
    result = run("ucbvi", "riverswim", H=8, episodes=30, trials=1)
    assert result["mean_regret"] == pytest.approx(30 * float(result["optimal_value"] - F(8, 200)))
    assert (result["queries"], result["vacuous"], result["hypotheses_hold"]) == (240, True, True)


def test_ucbvi_learns_with_a_small_bonus_outside_its_theorem():
    result = run("ucbvi", awkward(3), episodes=400, scale="1/100", trials=1)
    (_, early), *_, (_, before), (_, last) = result["regret_curve"]
    assert early > 0 and last - before < early / 10
    assert not result["hypotheses_hold"] and any("outside the theorem" in note for note in result.notes)


def test_ucbvi_on_the_grid_is_vacuous_until_a_billion_episodes():
    result = run("ucbvi", "grid", episodes=2, trials=1)
    assert result["states"] == 20 and 10**9 < result["informative_from"] < 2 * 10**9
    assert result["mean_regret"] == pytest.approx(2)


def test_the_estimator_of_the_run_has_the_exact_moments_that_are_reported():
    def episodes(state, word, chance, earned):
        if state is None or len(word) == 3:
            yield word, chance, earned
            return
        for letter in (0, 1):
            for p, reward, to in ROWS[state][letter % len(ROWS[state])]:
                yield from episodes(to, (*word, letter), chance * p / 2, earned + reward)

    exact = open_loop.OpenLoop(Environment.drawn(load(awkward(3)), 0))
    low, values = exact.return_range[0], {}
    for policy in product((0, 1), repeat=3):
        law = [
            (chance, low + estimate_totals([(word, earned - low), (policy, 0)], 2)[policy])
            for word, chance, earned in episodes("a", (), F(1), 0)
        ]
        values[policy] = mean = sum(mpq(p) * x for p, x in law)
        assert exact.estimator_moments(policy) == (mean, sum(mpq(p) * (x - mean) ** 2 for p, x in law))
        assert exact.value(policy) == mean
    assert values[exact.best_word()] == max(values.values())


def test_a_wrong_importance_weight_is_refuted(monkeypatch):
    claims = [
        condition.unbiased_estimator,
        quantity.estimator_variance == 7,
        quantity.episodes_to_see_reward == 6,
    ]
    assert check("sparse-tree", H=3, claims=claims).exit_code == 0
    monkeypatch.setattr(open_loop, "importance_weight", lambda letters, steps: letters)
    assert check("sparse-tree", H=3, claims=claims)["unbiased_estimator"].verdict.name == "refuted"


def test_the_trajectory_tree_needs_about_two_to_the_H_episodes():
    def failures(episodes):
        return run("trajectory-tree", "sparse-tree", H=5, secret="10110", episodes=episodes, trials=100)[
            "failures"
        ]

    assert failures(3) > 80 and 30 < failures(22) < 70 and failures(300) == 0
    result = run("trajectory-tree", "sparse-tree")
    assert (result["episodes_hoeffding"], result["episodes_bernstein"], result["queries"]) == (
        47255,
        12306,
        49224,
    )
    assert run("trajectory-tree", awkward(3))["failures"] == 0


@given(st.lists(st.tuples(*[st.integers(-9, 9).map(mpq)] * 3), min_size=1, max_size=8))
def test_a_spanner_rebuilds_every_vector_with_small_coefficients(vectors):
    spanner = spanner_of(vectors)
    assert len(spanner.basis) == np.linalg.matrix_rank(np.array(vectors, dtype=float))
    assert spanner.largest_coefficient <= 1
    for k in range(3):
        assert spanner.extend({j: vectors[j][k] for j in spanner.basis}) == [vector[k] for vector in vectors]


def test_the_gap_simulator_is_optimal_within_its_budget_and_not_on_one_rollout():
    options = {"vectors": "code", "q": 5, "n": 4, "H": 3, "trials": 3}
    result = run("gap-simulator", "leaking-graph", **options)
    assert (result["failures"], result["feature_rank"], result["hypotheses_hold"]) == (0, 17, True)
    assert 0 < result["queries"] <= result["query_bound"]
    assert run("gap-simulator", "leaking-graph", rollouts=1, **options)["failures"] > 0


def test_the_gap_simulator_says_when_q_star_is_not_linear():
    assert not run("gap-simulator", awkward(2), trials=1)["hypotheses_hold"]


def test_the_last_level_solve_is_optimal_on_a_listed_graph():
    result = run("last-level-solve", "leaking-graph", vectors="code", q=5, n=4, H=3)
    assert (result["queries"], result["failures"], result["largest_error"]) == (17, 0, 0)
    assert run("last-level-solve", awkward(2))["largest_error"] > 0


def test_the_separation_at_real_size():
    result = run("last-level-solve", "leaking-graph", vectors="code", q=17, n=16, H=64)
    assert (result["queries"], result["largest_error"], result["episode_lower_bound"]) == (257, 0, 176_639)


@pytest.mark.parametrize(("H", "mix"), [(2, F(1)), (8, F(1)), (4, F(1, 2)), (4, F(3, 4)), (4, F(0))])
def test_lspe_on_the_amplifier_follows_its_closed_form(H, mix):
    weight = mix / 8 + 1 - mix
    growth = (mix / 4 + 1 - mix) / weight
    variance = growth ** (2 * H - 2) * mix * (1 - F(1, 4**H)) / (8 * 64 * weight**2)
    result = run("lspe", "offline-amplifier", H=H, secret=1, mix=mix)
    assert (result["mean"], result["variance"], result["growth_per_level"]) == (1, variance, growth)
    assert result["measured_squared_error"] == pytest.approx(float(variance), rel=0.5)
    assert result["queries"] == 64 * H


def test_lspe_has_the_moments_of_numpys_least_squares_over_every_data_set():
    inverse, law = np.linalg.pinv(np.array(list(PHI.values()), dtype=float)), [(1.0, np.zeros(3))]
    for _ in range(3):
        law = [
            (
                chance * float(prod(p for p, _, _ in sample)),
                inverse @ [reward + (theta @ PHI[to, 0] if to else 0) for _, reward, to in sample],
            )
            for chance, theta in law
            for sample in product(*(ROWS[state][action] for state, action in PHI))
        ]
    mean = sum(chance * (theta @ PHI["a", 0]) for chance, theta in law)
    variance = sum(chance * (theta @ PHI["a", 0] - mean) ** 2 for chance, theta in law)
    result = run("lspe", awkward(3), n=3, trials=2)
    assert (float(result["mean"]), float(result["variance"])) == pytest.approx((mean, variance))
    assert any("biased" in note for note in result.notes)


@pytest.mark.parametrize(
    "algorithm", ["occam", "ucbvi", "trajectory-tree", "gap-simulator", "last-level-solve", "lspe"]
)
def test_each_runs_on_a_data_file_whose_episodes_end_early(cli, tmp_path, algorithm):
    path = tmp_path / "model.csv"
    path.write_text(
        "state,action,next_state,probability,reward,phi_1\ns,go,t,1/2,5,1\ns,go,s,1/2,0,1\ns,stop,t,1,-2,2\n"
    )
    first, again = (
        cli("run", algorithm, path, "H=3", "--trials", 2, "--jobs", jobs, "--json") for jobs in (1, 2)
    )
    assert first.code == 0 and first.json == again.json and F(first.json["queries"]) > 0


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("trajectory-tree sparse-tree H=64", "The bound asks for"),
        ("trajectory-tree grid", "limit of 2,000,000 different steps."),
        ("ucbvi grid episodes=10^9", "limit"),
        ("ucbvi tree", "smaller size"),
        ("ucbvi grid scale=-1", "scale"),
        ("occam grid delta=1", "below 1"),
        ("gap-simulator grid rollouts=2^60", "2^53"),
        ("last-level-solve grid", "listed features"),
        ("last-level-solve leaking-graph vectors=code q=37 n=36", "at most 600"),
        ("lspe offline-amplifier mix=2", "between 0"),
    ],
)
def test_hopeless_or_wrong_requests_are_refused(cli, words, complaint):
    reply = cli("run", *words.split())
    assert reply.code == 2 and complaint in reply.err
