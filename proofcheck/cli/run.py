"""`proofcheck run`."""

from argparse import ArgumentParser, Namespace

from proofcheck.cli.shell import Reply, add_json, add_target, read_pairs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", metavar="ALGORITHM", help="`proofcheck list` names them, with their options"
    )
    add_target(parser)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    add_json(parser)


def execute(arguments: Namespace) -> Reply:
    from proofcheck.api.running import run

    settings = {"seed": arguments.seed, "trials": arguments.trials, "jobs": arguments.jobs}
    return Reply(run(arguments.algorithm, arguments.target, **(read_pairs(arguments.pairs) | settings)))
