"""Constructions written to files, since the tracer reads their source."""

import textwrap

HEADER = """\
import functools
import math
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Literal, NamedTuple

from proofcheck import *
"""

SMALL_TREE = """
class Memory(NamedTuple):
    on_secret: bool = True


{helpers}


@construction
def small_tree(H: int = 8):
    require(H >= 2, "H must be at least 2.")
    epsilon = ratio(1, H)

    def step(h, memory, action, secret, member):
        on_secret = memory.on_secret and action == secret
        reward = epsilon if on_secret else 0
{bug}
        return reward, Child(Memory(on_secret))

    return Family(
        horizon=H,
        actions=2,
        start=Child(Memory()),
        step=step,
        secret=Word(2, length=H),
        hints={hints},
        claims=[Claim("optimum", quantity.optimal_value == 1)],
    )
"""


def write(folder, source):
    path = folder / "written.py"
    path.write_text(HEADER + textwrap.dedent(source))
    return path


def small_tree(folder, bug="", helpers="", hints="None"):
    """The secret path earns 1/H at each level, so the optimum is 1 unless `bug` changes `reward`."""
    return write(folder, SMALL_TREE.format(bug=textwrap.indent(bug, " " * 8), helpers=helpers, hints=hints))


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)
