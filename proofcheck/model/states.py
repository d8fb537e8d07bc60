"""True states: what an agent sees."""

from collections.abc import Hashable
from typing import NamedTuple


class State(NamedTuple):
    """The last name on the way here, and the steps since. With its level, that identifies a state.

    `name` is None below a `Child` start. A step is an action, or (action, label) where the child has
    a label. A labelled start is the step (None, label).
    """

    name: Hashable = None
    path: tuple[Hashable, ...] = ()

    def __str__(self) -> str:
        steps = spell(self.path)
        if self.name is None:
            return steps or "start"
        return f"{self.name} then {steps}" if steps else str(self.name)


def child_of(state: State, action: Hashable, label: Hashable) -> State:
    if action is None and label is None:
        return state
    return State(state.name, (*state.path, action if label is None else (action, label)))


def spell(letters: tuple[Hashable, ...]) -> str:
    """Write a word or a path as `secret=` takes it: 0110, or 3,11,0."""
    texts = [str(letter) for letter in letters]
    return ("" if all(len(text) == 1 for text in texts) else ",").join(texts)
