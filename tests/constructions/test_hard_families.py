"""The trees and chains: figures that follow from the paper's definitions, and verdicts at odd parameters."""

from fractions import Fraction

import pytest

from proofcheck import InputError, Refuted, check

FIGURES = [
    (
        "tree H=64",
        "query_lower_bound=2147482809 test_query_lower_bound=524288 c=2147483647/9223372036854775808 "
        "c_test=1/1048576 search_queries=1048587 matching_queries=4297064469 best_other_path_value=11/13",
    ),
    ("tree H=36", "query_lower_bound=131071 search_queries=262143 matching_queries=786429"),
    (
        "chains H=64",
        "xi_r=0 xi_tr=5/32 query_lower_bound=206684 test_query_lower_bound=4037 c=163835/68719476736 "
        "c_test=1/8192 search_constant=1 matching_queries=1900531",
    ),
    ("chains H=12", "strong_alpha=7775/7776 best_other_path_value=1127951/4478976 query_lower_bound=3"),
    ("block-tree H=64", "uniform_policy_value=13/64 oracle_error=1/10 oracle_excess=0 query_lower_bound=87"),
    ("sparse-tree H=3 A=3", "uniform_policy_value=1/27 query_lower_bound=13"),
    ("sparse-tree H=64", f"query_lower_bound={2**63 - 1}"),
]


def pairs(text):
    return dict(pair.split("=") for pair in text.split())


def checked(text):
    target, _, rest = text.partition(" ")
    return check(target, **pairs(rest))


@pytest.mark.parametrize(("instance", "figures"), FIGURES, ids=[instance for instance, _ in FIGURES])
def test_figures(instance, figures):
    result = checked(instance)
    assert result.exit_code == 0
    assert {name: str(result.quantities[name]) for name in pairs(figures)} == pairs(figures)


@pytest.mark.parametrize(
    "instance",
    ["tree H=6 L=0", "chains H=8 leak=1/2 jump=1/4", "block-tree H=3 block=1 beta=1/5", "sparse-tree H=3"],
)
def test_the_engines_agree(instance):
    explicit, compressed = (checked(f"{instance} engine={engine}") for engine in ("explicit", "compressed"))
    assert explicit.exit_code == compressed.exit_code == 0
    assert explicit.quantities == compressed.quantities


@pytest.mark.parametrize(
    "instance",
    [
        "tree H=4 L=0",
        "tree H=14 L=5 k=0",
        "tree H=8 L=0 secret=0110100",
        "chains H=8 leak=999/1000 jump=9999/10000",
        "chains H=12 leak=1/1000000 jump=1/4",
        "chains H=20 leak=1/3 jump=1/1000000000",
        "chains H=16 k=2 secret=0110100",
        "block-tree H=1 block=1",
        "block-tree H=12 block=1 beta=1/12",
        "block-tree H=4 block=2 beta=6/25 secret=0110",
        "sparse-tree H=1",
    ],
)
def test_every_expected_verdict_is_right_at_odd_parameters(instance):
    assert checked(instance).exit_code == 0


def test_the_printed_search_on_the_chains_mostly_fails_and_the_sequential_one_does_not():
    result = check("chains")
    for name, digits in [("fixed_search_failure", "0.952574397941"), ("search_failure", "4.50900761778e-14")]:
        lower, upper = result.bounds[name]
        assert Fraction(digits) < lower < upper < Fraction(digits) * (1 + Fraction(1, 10**11))
    assert (
        result["almost-sure-search-printed"].verdict.witness["formula"] == "P(Binomial(262144, 1/4096) < 15)"
    )
    assert "test-query-rate" in {entry.id for entry in result.not_checked}


def test_a_blind_path_often_meets_a_special_state():
    result = check("block-tree", H=12, block=2, beta="1/10")
    assert isinstance(result["loss-printed"].verdict, Refuted)
    assert result.quantities["blind_meets_special"] == 1 - Fraction(3, 4) ** 6


@pytest.mark.parametrize("target", ["tree", "chains", "block-tree"])
def test_each_erratum_says_what_is_printed_and_what_mends_it(target):
    result = check(target)
    for finding in (finding for finding in result.claims if finding.id.endswith("-printed")):
        assert finding.says
        assert finding.consequence
        assert result[finding.repair].verdict.name == "proved"


@pytest.mark.parametrize(
    "instance",
    [
        "chains H=8",
        "chains H=14",
        "chains k=1",
        "block-tree H=30 block=6 beta=6/25",
        "block-tree block=5",
        "sparse-tree A=1",
    ],
)
def test_inadmissible_parameters_are_refused(instance):
    with pytest.raises(InputError, match="has no instance"):
        checked(instance)
