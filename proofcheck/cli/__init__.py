"""The command line. Each command is a module with `add_arguments` and `execute`, imported when it is called."""

import argparse
import importlib
import sys

_COMMANDS = {
    "check": "decide a target's claims on one instance",
    "value": "compute an exact value",
    "prove": "prove claims for all parameters",
    "classify": "tell which structural conditions a model satisfies",
    "run": "run an algorithm beside its bound",
    "verify": "re-check a certificate",
    "report": "rebuild the proof tables, or guard them",
    "list": "list the built-in targets and algorithms",
    "show": "describe or draw a target",
    "new": "write a construction to start from",
    "export": "write a model as JSON or PRISM",
}


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    parser = _overview()
    chosen = parser.parse_args(words[:1])
    if chosen.version:
        from importlib.metadata import version

        print("proofcheck", version("proofcheck"))
        return 0
    if chosen.command is None:
        parser.exit(2, parser.format_help())
    from proofcheck.cli.shell import carry_out

    name = chosen.command
    command = importlib.import_module(f"proofcheck.cli.{name}")
    own = argparse.ArgumentParser(prog=f"proofcheck {name}", description=_COMMANDS[name].capitalize() + ".")
    command.add_arguments(own)
    given, unknown = own.parse_known_intermixed_args(words[1:])
    if unknown:
        advice = ". A parameter takes no dashes: write it as in H=64." if "pairs" in given else ""
        own.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
    return carry_out(command.execute, given)


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofcheck",
        usage="proofcheck COMMAND [ARGUMENT ...]",
        description="A referee for reinforcement-learning theory. Try: proofcheck check tree H=64",
        epilog="commands:\n"
        + "".join(f"  {name:10}{summary}\n" for name, summary in _COMMANDS.items())
        + "\nexit codes: 0 as expected, 1 contrary, 2 bad input, 3 unknown",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "command", nargs="?", choices=_COMMANDS, metavar="COMMAND", help="each has its own --help"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser
