"""One time-out, shared by all the searches on a family."""

import math
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Deadline:
    at: float

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def has_passed(self) -> bool:
        return time.monotonic() > self.at

    def share(self, parts: float) -> "Deadline":
        """The end of the first of so many equal parts of the time that is left."""
        return Deadline.after((self.at - time.monotonic()) / parts)


NEVER = Deadline(math.inf)


class Clock:
    """A question gets half of the time that is left, and an eighth of the whole at least.

    So the four searches of a `check` take one time-out together. The secrets share their question's time.
    """

    def __init__(self, seconds: float, secrets: int) -> None:
        self._seconds, self._secrets, self._spent = seconds, secrets, 0.0
        self._left: dict[Hashable, float] = {}
        self._asked = Counter[Hashable]()

    @contextmanager
    def turn(self, question: Hashable) -> Iterator[Deadline]:
        answered = self._asked[question] % self._secrets
        if not answered:
            self._left[question] = max((self._seconds - self._spent) / 2, self._seconds / 8)
        self._asked[question] += 1
        began = time.monotonic()
        yield Deadline.after(self._left[question] / (self._secrets - answered))
        taken = time.monotonic() - began
        self._spent += taken
        self._left[question] -= taken
