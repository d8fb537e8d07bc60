"""`proofcheck classify`."""

from argparse import ArgumentParser, Namespace

from proofcheck.cli.shell import Reply, add_json, add_target, add_timeout, read_pairs


def add_arguments(parser: ArgumentParser) -> None:
    add_target(parser)
    add_timeout(parser)
    add_json(parser)


def execute(arguments: Namespace) -> Reply:
    from proofcheck.api.classifying import classify
    from proofcheck.api.targets import load

    return Reply(classify(load(arguments.target, **read_pairs(arguments.pairs)), timeout=arguments.timeout))
