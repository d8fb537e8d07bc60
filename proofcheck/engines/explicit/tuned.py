"""The optimal value of a data file's model, straight from its rows."""

from collections.abc import Sequence

from proofcheck.engines.explicit.integers import Level, solve
from proofcheck.exact import ZERO
from proofcheck.model.construction import Instance
from proofcheck.model.rules import EXIT, Rules
from proofcheck.verdicts import Bracket


def model_optimum(instance: Instance) -> Bracket | None:
    """For one member with the same rows at every level. None leaves the answer to the general path."""
    model, rules = instance._model, Rules(instance)
    if not model.is_stationary or len(model.members) > 1 or rules.family.horizon is None:
        return None
    level = [menu.rows[0] for menu in model.menus]
    start = [(probability, ZERO, state) for probability, state in model.start]
    reached = _reached(level, [state for _, state in model.start], rules.horizon)
    if 2 * len(reached) < len(level):
        position = {state: index for index, state in enumerate(reached)}
        level = [[[(p, r, position.get(to, EXIT)) for p, r, to in row] for row in level[s]] for s in reached]
        start = [(p, r, position[to]) for p, r, to in start]
    solution = solve([level] * rules.horizon, start, rules.discount)
    return None if solution is None else Bracket.at(solution.value)


def _reached(level: Level, start: Sequence[int], horizon: int) -> set[int]:
    """The states in which an action may be taken."""
    reached, new = set(start), set(start)
    for _ in range(horizon - 1):
        new = {outcome[2] for state in new for row in level[state] for outcome in row} - reached - {EXIT}
        reached |= new
    return reached
