import random
from fractions import Fraction

import pytest

from proofcheck import export, load, value
from proofcheck.formats import prism_reader

stormpy = pytest.importorskip("stormpy")

WALK = """mdp
const double p;
const int H;
module walk
  x : [0..2] init 0;
  [step] x < 2 -> p : (x'=x + 1) + 1 - p : true;
endmodule
rewards "pay"
  true : 1/2;
  [step] x = 1 : H;
endrewards
"""
SETTINGS = ("H=3", "p=1/3", "const.H=9")


@pytest.fixture
def program(tmp_path):
    def write(text):
        (tmp_path / "model.prism").write_text(text)
        return tmp_path / "model.prism"

    return write


def test_constants_are_exact_rewards_add_up_and_a_deadlock_earns_nothing(program, cli):
    # Over the three steps, x is 0 with the chances 1, 2/3, 4/9, and 1 with the chances 0, 1/3, 4/9.
    expected = Fraction(19, 9) / 2 + Fraction(7, 9) * Fraction(19, 2)
    assert cli("value", program("\ufeff" + WALK), *SETTINGS, "--json").json["value"] == str(expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 - p", "1/2", "sum to one for command '[step]"),
        ("x < 2", "true", "'x'"),
        ("endmodule", "y : [0..1] init 5; endmodule", "Storm refuses"),
        ("init 0;", "init 0; y : [0..1] init H;", "y has init 9, outside its range"),
        ("const int H;", "const int H; const int N;", "const.N=VALUE"),
        ("double p;", "double q; const double p = q;", "already defines p"),
        ("endrewards", 'endrewards rewards "other" true : 1; endrewards', "pay, other"),
        ("mdp", "pomdp", "pomdp"),
        ("true : 1/2", "true : 1/x", "zero"),
        ("true : 1/2", "true : 1e999999999", "limit"),
    ],
)
def test_a_fault_is_named_and_the_json_output_stays_clean(program, cli, old, new, message):
    reply = cli("value", program(WALK.replace(old, new)), *SETTINGS, "--json")
    assert (reply.code, reply.out) == (2, "")
    assert message in reply.err


def test_an_integer_may_be_unbounded(program):
    bounded = value(program(WALK), H=3, p=0.5, **{"const.H": 9})
    assert value(program(WALK.replace("[0..2]", "int")), H=3, p=0.5, **{"const.H": 9}) == bounded


def test_a_build_that_takes_too_long_is_stopped(program, cli, monkeypatch):
    monkeypatch.setattr(prism_reader, "MAX_STORM_SECONDS", 0.01)
    assert "limit" in cli("value", program(WALK), *SETTINGS).err


def storm_value(path, constants=""):
    """Ask Storm the question that the exported file's first line names."""
    query = path.read_text().partition("\n")[0].partition("value is ")[2]
    parsed, _ = stormpy.instantiate_constants(stormpy.parse_prism_program(path), constants)
    model = stormpy.build_model[stormpy.Rational](parsed)
    result = stormpy.model_checking(model, stormpy.parse_property(query, parsed))
    return Fraction(str(result[model.initial_states[0]].value))


def random_table(rng):
    lines = ["level,state,action,next_state,probability,reward"]
    for level in rng.choice([[""], range(4)]):
        for state in range(5):
            for action in range(rng.randint(1, 3)):
                parts = [rng.randint(1, 10**12) for _ in range(rng.randint(1, 3))]
                lines += [
                    f"{level},{state},{action},{rng.randrange(6)},{part}/{sum(parts)},{rng.randint(-9, 9)}/7"
                    for part in parts
                ]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(20))
def test_storm_agrees_on_random_models(tmp_path, seed):
    rng = random.Random(seed)
    (tmp_path / "model.csv").write_text(random_table(rng))
    instance = load(tmp_path / "model.csv", H=rng.randint(1, 6), discount=rng.choice(["1", "9/10"]))
    export(instance, tmp_path / "model.prism")
    assert storm_value(tmp_path / "model.prism") == value(instance)


def test_storm_agrees_on_a_random_start(tmp_path):
    source = tmp_path / "model.json"
    source.write_text(
        '{"format": 1, "start": {"a": 0.25, "b": 0.75},'
        ' "pairs": [{"state": "a", "action": 0, "outcomes": [[1, 4, "a"]]}]}'
    )
    export(source, tmp_path / "model.prism", H=3)
    assert storm_value(tmp_path / "model.prism") == 3


def test_a_family_of_a_construction_goes_to_storm_and_back(tmp_path):
    path = tmp_path / "ladder.prism"
    export("ladder", path, H=4)
    assert [storm_value(path, f"m={m}") for m in (0, 1)] == [1, 1]
    assert value(path, H=4, m=1, policy="uniform") == value("ladder", H=4, member=1, policy="uniform")
