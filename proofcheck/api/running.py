"""`run`."""

from collections.abc import Mapping
from typing import Any

from proofcheck.algorithms.catalogue import Algorithm, Request, find_algorithm
from proofcheck.api.targets import find_construction, load
from proofcheck.errors import InputError
from proofcheck.model.construction import Instance
from proofcheck.results import Run


def run(
    algorithm: str, target: Any, /, *, seed: int = 0, trials: int | None = None, jobs: int = 1, **pairs: Any
) -> Run:
    """Run an algorithm. `pairs` holds the target's parameters and the algorithm's options."""
    found = find_algorithm(algorithm)
    if seed < 0 or jobs < 1 or (trials is not None and trials < 1):
        raise InputError("the seed must be at least 0, and trials and jobs at least 1.")
    options, parameters = _split(found, target, pairs)
    instance = load(target, **parameters)
    measured = found.run(Request(instance, options, seed, trials or found.default_trials, jobs))
    shown = {
        name if name not in instance.parameters else f"run.{name}": v
        for name, v in options.items()
        if v is not None
    }
    return Run(
        algorithm=algorithm,
        target=instance.name,
        parameters={**instance.parameters, **shown},
        seed=seed,
        figures=measured.figures,
        notes=(*instance._notes, *measured.notes),
    )


def _split(
    algorithm: Algorithm, target: Any, pairs: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A name that both know goes to the target; `run.NAME` always goes to the algorithm."""
    construction = None if isinstance(target, Instance) else find_construction(target)
    taken = {parameter.name for parameter in construction._parameters} if construction else set()
    parameters, options = dict(pairs), {}
    for option in algorithm.options:
        key = f"run.{option.name}" if f"run.{option.name}" in pairs or option.name in taken else option.name
        given = parameters.pop(key, option.default)
        options[option.name] = None if given is None else option.read(given)
    return options, parameters
