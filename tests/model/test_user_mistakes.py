"""An author's mistake gets an error with the author's line, and never a verdict."""

import functools
import itertools
import random
import textwrap
from fractions import Fraction
from typing import NamedTuple

import pytest

from proofcheck import Child, Exit, Family, Goto, Index, InputError, Word, check, ratio, value

TEMPLATE = """\
from proofcheck import *
{setup}
@construction
def mine(H: int = 40):
    def step(h, memory, action, secret, member):
{body}
    return Family(horizon=H, actions=2, start=Child(()), step=step, claims=[Claim("c", quantity.xi_r == 0)])
"""


@pytest.mark.parametrize(
    ("setup", "body", "words"),
    [
        (
            "",
            "if h == 7:\n    return 1 / 13, Child(())\nreturn 0, Child(())",
            ["mine.py:7", "float", "ratio(1, n)"],
        ),
        ("", "return 1 // (h - 5), Child(())", ["mine.py:6", "ZeroDivisionError", "(5, (), 0"]),
        ("", "return ratio(1, h), Child(())", ["mine.py:6", "divides by zero"]),
        ("", "return 0, Child((*memory, action))", ["mine.py:5", "memories", "not the path"]),
        ("", "return 0, Child([action])", ["mine.py:6", "list", "NamedTuple"]),
        ("", "return 0, Child(0.5)", ["mine.py:6", "float"]),
        ("", "return 0, 'next'", ["mine.py:6", "no destination"]),
        ("", "return Child(())", ["mine.py:6", "(reward, destination)"]),
        ("", "return [(ratio(1, 2), 0, Child(1)), (ratio(1, 2), 0, Child(2))]", ["mine.py:6", "label"]),
        ("", "raise SystemExit(0)", ["mine.py:6", "SystemExit"]),
        (
            "calls = 0",
            "global calls\ncalls += 1\nreturn 0, Child(())",
            ["mine.py:7", "outside state", "calls"],
        ),
        ("seen = []", "seen.append(h)\nreturn 0, Child(())", ["mine.py:5", "outside state", "seen"]),
        ("import random", "return random.randrange(1), Child(())", ["outside state", "random"]),
        ("", "import time\nreturn 0, Child(())", ["mine.py:6", "outside state", "time"]),
    ],
)
def test_a_broken_step_names_its_line(cli, tmp_path, setup, body, words):
    path = tmp_path / "mine.py"
    path.write_text(TEMPLATE.format(setup=setup, body=textwrap.indent(body, " " * 8)))
    reply = cli("check", path)
    assert (reply.code, reply.out) == (2, "")
    assert [word for word in words if word not in reply.err] == []


def family(step, **settings):
    return Family(**{"horizon": 3, "actions": 2, "start": Child(), "step": step} | settings)


def keeps_state_in():
    flag, counter, source = [False], itertools.count(), random.Random(0)

    class Holder:
        calls = 0

        def bump(self):
            self.calls += 1

    holder = Holder()

    def toggles(*_):
        flag[0] = not flag[0]
        return 0, Child()

    def in_a_default(h, memory, action, secret, member, late={}):  # noqa: B006
        late.update({h: 1} if h == 2 else {})
        return 0, Child()

    def helper():
        holder.bump()
        return 0

    return [
        toggles,
        in_a_default,
        lambda *_: (helper(), Child()),
        lambda *_: (next(counter) > 10**6, Child()),
        lambda *_: (source.randrange(1), Child()),
    ]


@pytest.mark.parametrize("step", keeps_state_in())
def test_hidden_state_is_refused_even_where_it_has_not_shown_yet(step):
    with pytest.raises(InputError, match="outside state"):
        check(family(step))


def test_a_cached_helper_and_a_constant_table_are_not_state():
    table = {0: Fraction(1, 4), 1: Fraction(1, 3)}
    lookup = functools.cache(lambda action: table[action])
    assert value(family(lambda h, memory, action, *_: (lookup(action), Child()))) == 1


def test_memories_that_only_compare_equal_stay_apart():
    class Left(NamedTuple):
        paid: bool

    class Right(NamedTuple):
        paid: bool

    def step(h, memory, action, secret, member):
        if h == 0:
            return 0, Child((Left, Right)[action](True))
        return int(isinstance(memory, Right)), Exit

    assert value(family(step)) == 1


@pytest.mark.parametrize("engine", ["explicit", "compressed"])
def test_members_must_share_their_children(engine):
    def step(h, memory, action, secret, member):
        return 0, Child() if member == 0 else Exit

    with pytest.raises(InputError, match="probability 0"):
        check(family(step, members=Word(2, 1)), engine=engine)


@pytest.mark.parametrize("engine", ["explicit", "compressed"])
def test_memory_does_not_survive_a_merge(engine):
    # Member m pays for action m, but only at the shared state. No policy can tell the members apart.
    def step(h, memory, action, secret, member):
        return (int(action == member), Exit) if h == 1 else (0, Goto("shared"))

    result = check(family(step, members=Word(2, 1, first=1)), engine=engine)
    assert result.quantities["weak_alpha"] == 1
    assert result.quantities["best_average_value"] == ratio(1, 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"horizon": 0}, "at least 1"),
        ({"members": Index(0)}, "vacuously"),
        ({"members": Index(2, weights=[1, 0])}, "positive weights"),
        ({"members": Index(2, weights=[0.5, 0.5])}, "exact"),
        ({"secret": Word(2, 4)}, "past the last level"),
        ({"secret": 7}, "Word, Index or PerState"),
        ({"actions": ("a", "a")}, "differ"),
        ({"start": "s0"}, "start must be"),
        ({"discount": 2}, "between 0 and 1"),
        ({"claims": ["weak_alpha <= 0"]}, "Claim"),
    ],
)
def test_a_malformed_family_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        check(family(lambda *_: (0, Exit), **settings))
