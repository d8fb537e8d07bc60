"""The optimal value of a data file's model, straight from its rows."""

from proofcheck.model.construction import Instance
from proofcheck.verdicts import Bracket


def model_optimum(instance: Instance) -> Bracket | None:
    """None where the general path has to answer."""
    return None
