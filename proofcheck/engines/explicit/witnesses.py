"""Policies and trajectories in the construction's own terms."""

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from proofcheck.engines.explicit.decisions import Policy
from proofcheck.engines.explicit.tracks import Track
from proofcheck.model.listing import Layer


def reached_part(policy: Policy, tracks: Sequence[Track]) -> Policy:
    """The policy at the states that it reaches in some track. Where it is silent, it takes the first action."""
    part: Policy = {}
    for track in tracks:
        states = {0}
        for h, stage in enumerate(track.stages):
            actions = {state: part.setdefault((h, state), policy.get((h, state), 0)) for state in states}
            states = {target for state, action in actions.items() for target, _ in stage[state][action].edges}
    return part


def describe_policy(policy: Policy, layers: Sequence[Layer]) -> dict[str, dict[str, Hashable]]:
    """{"level 0": {state: action}, "levels 1-7": ...}"""
    by_level: list[dict[int, int]] = [{} for _ in layers]
    for (stage, state), action in policy.items():
        if stage:
            by_level[stage - 1][state] = action
    return describe_levels(zip(layers, (sorted(each.items()) for each in by_level), strict=True))


def describe_levels(levels: Iterable[tuple[Layer, Iterable[tuple[int, int]]]]) -> dict[str, Any]:
    described, first = {}, 0
    named = (name_actions(layer, actions) for layer, actions in levels)
    for actions, run in itertools.groupby(named):
        last = first + sum(1 for _ in run) - 1
        if actions:
            described[f"level {first}" if first == last else f"levels {first}-{last}"] = actions
        first = last + 1
    return described


def name_actions(layer: Layer, actions: Iterable[tuple[int, int]]) -> Mapping[str, Hashable]:
    """From positions of states and actions. Terminal states are left out."""
    return {str(layer.states[s]): layer.actions[s][a] for s, a in actions if layer.actions[s]}
