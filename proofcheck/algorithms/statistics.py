"""Seeded trials, and confidence intervals on what they measure. These floats never carry a verdict."""

import hashlib
import math
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple, TypeVar

CONFIDENCE = 0.95
CAN_FORK = "fork" in multiprocessing.get_all_start_methods()

T = TypeVar("T")


class Estimate(NamedTuple):
    """A sample mean. `interval` is None after a single trial, which says nothing of the spread."""

    mean: float
    interval: tuple[float, float] | None


def clopper_pearson(count: int, trials: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """The exact two-sided interval on the probability of an event seen `count` times.

    >>> [round(end, 4) for end in clopper_pearson(0, 100)]
    [0.0, 0.0362]
    """
    from scipy.special import betaincinv

    tail = (1 - confidence) / 2
    lower = 0.0 if count == 0 else float(betaincinv(count, trials - count + 1, tail))
    upper = 1.0 if count == trials else float(betaincinv(count + 1, trials - count, 1 - tail))
    return lower, upper


def estimate_mean(values: Iterable[Any], confidence: float = CONFIDENCE) -> Estimate:
    """The mean with Student's t interval, which is approximate unless the values are normal."""
    from scipy.special import stdtrit

    sample = [float(value) for value in values]
    size = len(sample)
    mean = sample[0] + math.fsum(value - sample[0] for value in sample) / size
    if size == 1:
        return Estimate(mean, None)
    variance = math.fsum((value - mean) ** 2 for value in sample) / (size - 1)
    radius = float(stdtrit(size - 1, (1 + confidence) / 2)) * math.sqrt(variance / size)
    return Estimate(mean, (mean - radius, mean + radius))


def derive_seed(seed: int, *labels: object) -> int:
    """A 63-bit seed for each list of labels, the same in every process."""
    text = "/".join(map(str, (seed, *labels)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1


def run_trials(trial: Callable[[int], T], seed: int, trials: int, jobs: int = 1) -> list[T]:
    """Call `trial(own_seed)` `trials` times. The list depends on `seed`, and never on `jobs`.

    Workers are forked, so `trial` may be a closure; only its results must pickle. Where the platform
    cannot fork, the trials run in this process.
    """
    seeds = [derive_seed(seed, "trial", number) for number in range(trials)]
    workers = min(jobs, trials)
    if workers <= 1 or not CAN_FORK or multiprocessing.current_process().daemon:
        return [trial(own_seed) for own_seed in seeds]
    with forked_pool(workers, trial) as pool:
        return list(pool.map(call_inherited, seeds, chunksize=max(1, trials // (8 * workers))))


_inherited: Callable[[Any], Any]


def forked_pool(workers: int, work: Callable[[Any], Any]) -> ProcessPoolExecutor:
    """A pool whose workers inherit `work` unpickled. Submit `call_inherited` to call it."""
    context = multiprocessing.get_context("fork")
    return ProcessPoolExecutor(workers, context, initializer=_inherit, initargs=(work,))


def _inherit(work: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = work
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def call_inherited(argument: Any) -> Any:
    return _inherited(argument)
