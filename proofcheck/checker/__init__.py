"""The independent checker of proofcheck's certificates.

It needs only the standard library, and cvc5 for claims about all parameters. Copy this folder anywhere,
and run `python -I -S checker DIR`. It runs no code from the certificate, and derives every obligation itself.
"""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .instance import confirm_instance
from .proofs import confirm_proofs
from .reading import FORMAT, CannotCheck, Rejected, fields, listed, load, need, quoted

# What reading a value of the wrong shape raises. Each ends in a rejection.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Verification:
    """Unless `confirmed`, only `reason` is set. `label` and the claims' ids are the author's unchecked words."""

    confirmed: bool
    reason: str = ""
    scope: str = ""
    label: str = ""
    model: list[str] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    not_certified: list[dict[str, str]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.confirmed

    @property
    def exit_code(self) -> int:
        return 0 if self.confirmed else 1

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    def __str__(self) -> str:
        if not self.confirmed:
            return f"rejected: {self.reason}"
        lines = [f"The model, which its author labels {quoted(self.label)}:", *(f"  {x}" for x in self.model)]
        lines += ["", "The statements, under their author's labels:"]
        for claim in self.claims:
            lines.append(
                f"  {quoted(claim['id'])} {'holds' if claim['holds'] else 'fails'}: {claim['statement']}"
            )
        if self.not_certified:
            lines += ["", "Without a certificate, and so not checked here:"]
            lines += [f"  {quoted(entry['id'])}: {quoted(entry['reason'])}" for entry in self.not_certified]
        summary = f"confirmed: {len(self.claims)} statement{'s' * (len(self.claims) > 1)}, scope {self.scope}"
        return "\n".join([*lines, "", summary])


def verify(directory: Path) -> Verification:
    """Raises `CannotCheck` if there is no such directory, or if cvc5 is needed and missing."""
    if not directory.is_dir():
        raise CannotCheck(f"{directory} is no directory. Give the one that --certificate wrote.")
    try:
        return confirm(load(directory), directory)
    except Rejected as error:
        return Verification(False, str(error))
    except _MALFORMED as error:
        return Verification(
            False, f"the certificate is malformed ({type(error).__name__}: {str(error)!a:.100})"
        )


def confirm(certificate: Any, directory: Path) -> Verification:
    version = certificate["proofcheck_certificate"]
    need(
        type(version) is int and version == FORMAT, f"this checker reads only certificates of format {FORMAT}"
    )
    _, scope, label, body, others = fields(
        certificate, "proofcheck_certificate scope label body not_certified"
    )
    need(scope in ("instance", "all-parameters"), "the scope is unknown")
    need(body is not None and body["claims"], "the certificate has no claim")
    model, claims = confirm_instance(body) if scope == "instance" else confirm_proofs(body, directory)
    texts = [
        label,
        *(x["id"] for x in claims),
        *(x for entry in listed(others) for x in fields(entry, "id reason")),
    ]
    need(all(isinstance(text, str) for text in texts), "a label is no text")
    return Verification(True, "", scope, label, model, claims, others)
