"""`proofcheck report`."""

import os
from argparse import ArgumentParser, Namespace

from proofcheck.cli.shell import Reply, add_timeout


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        metavar="TARGET",
        nargs="*",
        help="each followed by its NAME=VALUE pairs (default: the built-ins of the two source documents)",
    )
    parser.add_argument("--out", metavar="DIR", default="reports", help="the folder (default: reports)")
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if a cell has drifted"
    )
    parser.add_argument(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 4),
        help="processes (default: one per core, up to 4)",
    )
    add_timeout(parser)


def execute(arguments: Namespace) -> Reply:
    from proofcheck.reports.command import report

    done = report(
        *arguments.targets,
        out=arguments.out,
        check=arguments.check,
        jobs=arguments.jobs,
        timeout=arguments.timeout,
    )
    return Reply(done, done.exit_code)
