import subprocess
import sys

import pytest

from proofcheck import Child, Claim, Family, InputError, PerState, claim_tests, quantity

COINS = """
from proofcheck import Claim, Exit, Family, Goto, Index, claim_tests, construction, quantity, ratio

@construction
def coins(H: int = 1) -> Family:
    def step(h, memory, action, secret, member):
        return (ratio(3, 7) if action == member else 0), Exit

    return Family(horizon=H, actions=2, start=Goto("s"), step=step, members=Index(2), claims=[
        Claim("true", quantity.xi_r == ratio(3, 7)),
        Claim("known-to-be-false", quantity.xi_r == 0, expected="refuted"),
        Claim("mistaken", quantity.xi_r <= ratio(1, 7)),
    ])

test_claim = claim_tests(coins, H=1)
"""


def test_each_claim_is_a_test_and_a_failure_shows_the_witness(tmp_path):
    (tmp_path / "test_coins.py").write_text(COINS)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 3 passed" in ran.stdout  # valid-distributions is the fourth
    assert "test_claim[mistaken]" in ran.stdout
    assert "left: 3/7" in ran.stdout
    assert "state: s" in ran.stdout


def test_an_unknown_claim_fails():
    family = Family(
        horizon=2,
        actions=2,
        start=Child(),
        step=lambda h, memory, action, secret, member: (0, Child()),
        secret=PerState(2),
        claims=[Claim("counted", quantity.secrets >= 1)],
    )
    with pytest.raises(pytest.fail.Exception, match="counted is unknown"):
        claim_tests(family)("counted")


def test_a_model_that_expects_nothing_is_refused(tmp_path):
    model = tmp_path / "one.csv"
    model.write_text("state,action,next_state,probability,reward\ns,a,s,1,0\n")
    with pytest.raises(InputError, match="claims="):
        claim_tests(model, H=2)
