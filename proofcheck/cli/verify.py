"""`proofcheck verify`."""

from argparse import ArgumentParser, Namespace

from proofcheck.cli.shell import Reply, add_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="what `--certificate DIR` wrote")
    add_json(parser)


def execute(arguments: Namespace) -> Reply:
    from proofcheck.api.verifying import verify

    verification = verify(arguments.directory)
    return Reply(verification, verification.exit_code)
