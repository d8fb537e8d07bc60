"""Storm in exact arithmetic: `python storm_side.py FILE QUERY sparse|dd`. The last line printed is JSON."""

import json
import sys
import time

import stormpy


def main(path: str, query: str, engine: str) -> None:
    if path.endswith(".drn"):
        (formula,) = stormpy.parse_properties(query)
        model = stormpy.build_model_from_drn[stormpy.Rational](path)
    else:
        program = stormpy.parse_prism_program(path).substitute_constants().substitute_formulas()
        (formula,) = stormpy.parse_properties(query, program)
        build = stormpy.build_symbolic_model if engine == "dd" else stormpy.build_model
        model = build[stormpy.Rational](program, [formula])
    began = time.process_time()
    result = stormpy.model_checking(model, formula, only_initial_states=True)
    seconds = time.process_time() - began
    value = stormpy.filter_initial_states(result, model).aggregate(stormpy.results.FilterType.MAX).value
    print(json.dumps({"value": str(value), "solving": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
