"""A family for all parameters, as guarded cases. This is plain data: terms, numbers and text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from proofcheck.solvers.terms import Sort, Term, variable

# No parameter's name starts with #.
LEVEL, ACTION, SECRET, MEMBER = (variable(f"#{name}", "Int") for name in ("h", "action", "secret", "member"))


def slot(position: int, sort: Sort) -> Term:
    return variable(f"#{'x' if sort == 'Int' else 'y'}{position}", sort)


class Place(NamedTuple):
    """A memory: the number of its mode, and the numbers in that mode's slots."""

    mode: int
    slots: tuple[Term, ...] = ()


class Branch(NamedTuple):
    """One outcome. `place` is None for `Exit`. `label` is None for `Exit` and `Goto`, and text for a `Child`."""

    probability: Term
    reward: Term
    place: Place | None
    label: str | None = None


class Case(NamedTuple):
    guard: Term
    branches: tuple[Branch, ...]


class Fault(NamedTuple):
    """Where `step` raises or cannot be traced."""

    guard: Term
    reason: str


@dataclass(frozen=True)
class Mode:
    """The memories that differ only in the numbers in `slots`. The first case whose guard holds applies.

    Guards and branches mention the parameters, the slots, LEVEL, ACTION, SECRET and MEMBER.
    `actions` is their number, and mentions the parameters, the slots and LEVEL.
    """

    name: str
    slots: tuple[Term, ...]
    actions: Term
    cases: tuple[Case, ...]
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Letters:
    """SECRET or MEMBER lies in range(count): anew at each level for a word, at each state, or once for an index.

    A word has `length` letters; elsewhere the cases ignore its letter. `weights` is None where all are equal.
    """

    kind: Literal["none", "word", "index", "per-state"]
    count: Term
    length: Term
    weights: tuple[Term, ...] | None = None


@dataclass(frozen=True)
class SymbolicFamily:
    """It stands for the construction at all `parameters` that meet `assumptions`, of which `example` is one.

    `features` is the overlap and the rows of `NearOrthogonal`.
    """

    parameters: tuple[Term, ...]
    assumptions: tuple[Term, ...]
    example: Mapping[str, Any]
    horizon: Term
    secrets: Letters
    members: Letters
    start: tuple[Branch, ...]
    modes: tuple[Mode, ...]
    features: tuple[Term, tuple[tuple[Term, ...], ...]] | None = None
