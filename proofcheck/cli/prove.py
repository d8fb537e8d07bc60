"""`proofcheck prove`."""

from argparse import ArgumentParser, Namespace

from proofcheck.cli.shell import Reply, add_json, add_target, add_timeout, read_pairs


def add_arguments(parser: ArgumentParser) -> None:
    add_target(parser)
    parser.add_argument("--claim", action="append", default=[], help="a further claim, such as 'xi_r >= 2/H'")
    parser.add_argument(
        "--certificate", metavar="DIR", help="write evidence that `proofcheck verify` re-checks"
    )
    add_timeout(parser)
    add_json(parser)


def execute(arguments: Namespace) -> Reply:
    from proofcheck.api.proving import prove

    result = prove(
        arguments.target,
        claims=arguments.claim,
        certificate=arguments.certificate,
        timeout=arguments.timeout,
        **read_pairs(arguments.pairs),
    )
    return Reply(result, result.exit_code)
