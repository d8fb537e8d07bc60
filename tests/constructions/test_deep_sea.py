from fractions import Fraction

import pytest

from proofcheck import check, value


def test_the_treasure_needs_as_many_steps_as_rows():
    assert [value("deep-sea", size=10, H=H) for H in (9, 10, 15)] == [0, Fraction(99, 100), Fraction(99, 100)]


def test_the_wind_lowers_the_value():
    # Moving right costs 1/200 and works half of the time; then the last move pays 1 - 1/200.
    assert value("deep-sea", size=2, windy=True) == -Fraction(1, 200) + Fraction(199, 400)
    assert value("deep-sea", size=6, windy=True) == Fraction(1843969, 4665600)


@pytest.mark.parametrize("parameters", [{}, {"H": 3}, {"size": 1}, {"size": 4, "H": 9, "windy": True}])
def test_the_claims_hold(parameters):
    assert check("deep-sea", **parameters).exit_code == 0
