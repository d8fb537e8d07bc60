"""Builds a PRISM model with Storm in exact arithmetic, and writes its rows as JSON.

This is a script, for a process of its own: Storm prints its complaints to standard output, aborts on
some inputs, and cannot be interrupted while it explores. It imports nothing from proofcheck.
"""

import contextlib
import json
import resource
import sys
from pathlib import Path
from typing import Any

import stormpy


class Refusal(Exception):
    pass


def build(path: str, constants: dict[str, str], reward: str | None, max_transitions: int) -> dict[str, Any]:
    # Simplifying would turn a variable that is never written into a constant, and hide its range.
    program = stormpy.parse_prism_program(path, prism_compatibility=True, simplify=False)
    if program.model_type.name not in ("MDP", "DTMC"):
        raise Refusal(f"its type is {program.model_type.name.lower()}, but only mdp and dtmc are read.")
    reward = _choose_reward([structure.name for structure in program.reward_models], reward)
    program = _with_constants(program, constants)
    _check_initial_values(program)
    options = stormpy.BuilderOptions()
    options.set_exploration_checks()
    options.set_build_all_reward_models()
    options.set_build_state_valuations()
    options.set_build_choice_labels()
    model = stormpy.build_model[stormpy.Rational](program, options=options)
    if model.nr_transitions > max_transitions:
        return {"transitions": model.nr_transitions}
    return {
        "transitions": model.nr_transitions,
        "states": _state_names(model),
        "initial": list(model.initial_states),
        "choices": _choices(model, model.reward_models[reward]),
    }


def _choose_reward(names: list[str], asked: str | None) -> str:
    if asked in names or (asked is None and len(names) == 1):
        return names[0] if asked is None else asked
    if not names:
        raise Refusal("it has no reward structure. Add one, between `rewards` and `endrewards`.")
    listed = ", ".join(name or "an unnamed one" for name in names)
    cause = "it has several reward structures" if asked is None else f"it has no reward structure {asked}"
    raise Refusal(f"{cause}. Choose with reward=NAME from: {listed}.")


def _with_constants(program: Any, given: dict[str, str]) -> Any:
    undefined = {constant.name: constant.type for constant in program.constants if not constant.defined}
    values: dict[str, Any] = {}
    for name, text in given.items():
        if name not in undefined:
            cause = (
                f"the file already defines {name}"
                if program.has_constant(name)
                else f"it has no constant {name}"
            )
            raise Refusal(f"{cause}. Its open constants are: {', '.join(undefined) or 'none'}.")
        values[name] = _constant(name, text, undefined[name])
    if missing := [name for name in undefined if name not in given]:
        raise Refusal(
            f"it needs values for its constants: {' '.join(f'const.{name}=VALUE' for name in missing)}."
        )
    return stormpy.instantiate_constants(program, values)[0].substitute_formulas().substitute_constants()


def _constant(name: str, text: str, kind: Any) -> Any:
    """`text` is true, false, an integer or a fraction."""
    if kind.is_boolean != (text in ("true", "false")):
        raise Refusal(f"{name}={text} must be {'true or false' if kind.is_boolean else 'a number'}.")
    if kind.is_boolean:
        return text == "true"
    if not kind.is_integer:
        return stormpy.Rational(text)
    if "/" in text or len(text) > 18:
        raise Refusal(f"{name}={text[:60]} must be an integer of at most 18 digits.")
    return int(text)


def _check_initial_values(program: Any) -> None:
    """Storm's own checks let an `init` outside its range pass."""
    if program.has_initial_states_expression:
        return
    variables = [
        *program.global_integer_variables,
        *(v for m in program.modules for v in m.integer_variables),
    ]
    # Asking for the bounds of `x : int` would crash.
    for variable in (each for each in variables if ".." in str(each)):
        parts = (
            variable.lower_bound_expression,
            variable.initial_value_expression,
            variable.upper_bound_expression,
        )
        lower, initial, upper = (part.evaluate_as_int() for part in parts)
        if not lower <= initial <= upper:
            raise Refusal(
                f"the variable {variable.name} has init {initial}, outside its range [{lower}..{upper}]."
            )


def _state_names(model: Any) -> list[str]:
    variables = sorted(model.state_valuations.get_all_variables(), key=lambda variable: variable.name)
    columns = [
        [
            f"{variable.name}={str(value).lower()}"
            for value in model.state_valuations.get_values_states(variable)
        ]
        for variable in variables
    ]
    return [",".join(column[state] for column in columns) or "start" for state in range(model.nr_states)]


def _choices(model: Any, rewards: Any) -> list[tuple[int, str, str, list[tuple[str, int]]]]:
    """(state, label, reward, successors). The loop that Storm adds to a deadlock is left out."""
    matrix, deadlocks = model.transition_matrix, set(model.labeling.get_states("deadlock"))
    choices = []
    for state in (state for state in range(model.nr_states) if state not in deadlocks):
        for row in range(matrix.get_row_group_start(state), matrix.get_row_group_end(state)):
            reward = rewards.get_state_reward(state) if rewards.has_state_rewards else stormpy.Rational(0)
            if rewards.has_state_action_rewards:
                reward = reward + rewards.get_state_action_reward(row)
            label = "+".join(sorted(model.choice_labeling.get_labels_of_choice(row)))
            successors = [(str(entry.value), entry.column) for entry in matrix.get_row(row)]
            choices.append((state, label, str(reward), successors))
    return choices


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text())
    memory = request.pop("max_bytes")
    with contextlib.suppress(ValueError, OSError):  # Not every system lets a process cap its memory.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        answer = build(str(folder / "model.prism"), **request)
    except MemoryError:
        answer = {"out_of_memory": True}
    except Refusal as refusal:
        answer = {"error": str(refusal)}
    except Exception as error:
        answer = {"error": f"Storm refuses it: {error}"}
    (folder / "answer.json").write_text(json.dumps(answer))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
