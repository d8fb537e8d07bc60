import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from random_families import families

from proofcheck import SQM, WQM, InputError, State, load


def test_each_query_and_oracle_call_costs_one_and_members_are_free():
    model = SQM(load("block-tree", H=4, block=2, beta="1/5", secret="1011"))
    member = model.sample_member()
    assert model.queries == 0
    assert model.query(member, 1, State(path=(1,)), 0) == (0, State(path=(1, 0)))
    reward, following = model.query(member, 3, State(path=(1, 0, 0)), 1)
    assert (reward, type(reward), following) == (Fraction(4, 5), Fraction, None)
    # One level below the first block's end, the oracle shows whether that block was missed.
    assert [model.oracle(member, 3, State(path=(1, a, 0))) for a in (0, 1)] == [
        Fraction(4, 5),
        Fraction(3, 5),
    ]
    assert model.oracle(member, 4, None) == 0
    assert model.queries == 5


def test_episodes_pay_for_members_and_actions():
    model = WQM(load("sparse-tree", H=2, secret="01"), sample_cost=7)
    assert model.reset(model.sample_member()) == State()
    assert [model.step(0), model.step(1)] == [(0, State(path=(0,))), (1, None)]
    assert model.queries == 9
    with pytest.raises(InputError, match="reset"):
        model.step(0)


def test_the_seed_fixes_the_secret_and_nothing_shows_it():
    def paying(seed):
        model = SQM(load("sparse-tree", H=1, A=50), seed)
        member = model.sample_member()
        assert repr(member) == "<a sampled member>"
        return [a for a in range(50) if model.query(member, 0, State(), a)[0]]

    assert paying(3) == paying(3)
    assert len({tuple(paying(seed)) for seed in range(10)}) > 5


def test_a_deep_state_is_answered_without_tabulating():
    model = SQM(load("tree", H=1024, secret="1" * 1023))
    member = model.sample_member()
    assert model.query(member, 1000, State(path=(1,) * 1000), 1)[0] == Fraction(1, 481)
    assert model.query(member, 1000, State(path=(1,) * 999 + (0,)), 1)[0] == 0
    assert model.query(member, 1000, State(path=(1,) * 1000), 0)[0] == 0


def test_transitions_are_drawn_with_their_probabilities():
    model = SQM(load("chains", H=8, leak="1/2", jump="1/4", secret="000"))
    member = model.sample_member()
    jumps = sum(model.query(member, 2, State(path=(0, 0)), 0)[1] == State("win") for _ in range(2000))
    assert 420 < jumps < 580  # 500, within four standard deviations


@settings(max_examples=60, deadline=None, derandomize=True)
@given(families)
def test_replaying_a_path_finds_the_memory_that_the_episode_had(family):
    model, rng, met = WQM(load(family)), random.Random(0), []
    for _ in range(6):
        state = model.reset(model.sample_member())
        while state is not None:
            met.append(model._episode)
            state = model.step(rng.randrange(family.actions))[1]
    for member, h, state, node in [*met, *reversed(met), *rng.sample(met, len(met))]:
        assert model._node(member, h, state) == node


@pytest.mark.parametrize(
    ("h", "state", "action"),
    [
        (1, State(), 0),
        (1, State(path=(2,)), 0),
        (1, State(path=(0, 0)), 0),
        (1, (0,), 0),
        (1, State(path=[0]), 0),
        (4, State(path=(0, 0, 0, 0)), 0),
        (-1, State(), 0),
        (0, State(), 2),
        (0, State(), 1.0),
    ],
)
def test_a_bad_query_is_refused_and_costs_nothing(h, state, action):
    model = SQM(load("sparse-tree"))
    with pytest.raises(InputError):
        model.query(model.sample_member(), h, state, action)
    assert model.queries == 0


def test_bad_models_and_members_are_refused():
    with pytest.raises(InputError, match="load"):
        SQM("tree")
    with pytest.raises(InputError, match="sample_cost"):
        WQM(load("tree"), sample_cost=0)
    with pytest.raises(InputError, match="sample_member"):
        SQM(load("tree")).query(0, 0, State(), 0)
