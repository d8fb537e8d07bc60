"""proofcheck's solving step alone, from a model that has been read: `python solving_step.py FILE H`."""

import importlib
import json
import sys
import time

from proofcheck import load, value

if __name__ == "__main__":
    instance = load(sys.argv[1], H=sys.argv[2])
    for module in ("tuned", "limbs"):  # Storm's figure has no imports in it either.
        importlib.import_module(f"proofcheck.engines.explicit.{module}")
    began = time.process_time()
    optimum = value(instance)
    seconds = time.process_time() - began
    print(json.dumps({"value": str(optimum), "solving": seconds}))
