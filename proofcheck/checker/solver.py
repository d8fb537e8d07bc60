"""Printing obligations as SMT-LIB, and asking cvc5. Names are generated, so no author's text gets in."""

import importlib.util
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from .reading import CannotCheck, spelled
from .terms import Term, subterms

# Tried in turn. The limits count cvc5's steps, so a slow machine gives the same answers.
# Its method of coverings (nl-cov) stays off, since that heeds no limit.
ATTEMPTS = (
    {"rlimit-per": "100000"},
    {"rlimit-per": "100000", "nl-ext-tplanes": "true", "decision": "justification"},
    {"rlimit-per": "500000"},
)
_ALWAYS = {"nl-cov": "false", "tlimit-per": "300000"}
Options = tuple[tuple[str, str], ...]


def script(purpose: str, formula: Term) -> str:
    terms, texts, lines = subterms(formula), dict[Term, str](), list[str]()
    uses = Counter(argument for each in terms for argument in each.arguments)
    for each in terms:
        if each.operator == "variable":
            texts[each] = f"x{len(lines)}"
            lines.append(f"(declare-const {texts[each]} {each.sort}) ; {each.value!a}")
        elif each.is_constant:
            texts[each] = _constant(each, each.sort)
        else:
            real = each.operator == "/" or any(x.sort == "Real" for x in each.arguments)
            parts = [
                texts[x] if not real or x.sort != "Int" else _constant(x, "Real") or f"(to_real {texts[x]})"
                for x in each.arguments
            ]
            texts[each] = f"({each.operator} {' '.join(parts)})"
            if uses[each] > 1:
                lines.append(f"(define-fun t{len(lines)} () {each.sort} {texts[each]})")
                texts[each] = f"t{len(lines) - 1}"
    opening = [
        f"; proofcheck obligation, which holds if this is unsat: {purpose}",
        f"(set-logic {_logic(terms)})",
    ]
    return "\n".join([*opening, *lines, f"(assert {texts[formula]})", "(check-sat)", ""])


def _constant(constant: Term, sort: str) -> str:
    """Empty for any other term."""
    if not constant.is_constant or sort == "Bool":
        return str(constant.value).lower() if constant.is_constant else ""
    top, bottom = spelled(abs(constant.value.numerator)), spelled(constant.value.denominator)
    text = top if sort == "Int" else f"{top}.0" if bottom == "1" else f"(/ {top}.0 {bottom}.0)"
    return f"(- {text})" if constant.value < 0 else text


def _logic(terms: list[Term]) -> str:
    products = any(x.operator == "*" and not any(y.is_constant for y in x.arguments) for x in terms)
    divisors = [x.arguments[1] for x in terms if x.operator in ("/", "div", "mod")]
    linear = not products and all(x.is_constant and x.value for x in divisors)
    whole = all(x.sort != "Real" for x in terms)
    return f"QF_{'L' if linear else 'N'}{'IA' if whole else 'IRA'}"


def find_solver() -> Callable[[str], str]:
    """A function from a script to "unsat", "sat" or "unknown"."""
    ask = _ask_module if importlib.util.find_spec("cvc5") else _ask_program if shutil.which("cvc5") else None
    if ask is None:
        raise CannotCheck(
            "claims about all parameters need cvc5. Run `pip install cvc5` (which `python -S` would not see), or put "
            "the program on the PATH. The obligations are the directory's .smt2 files: any solver must find each unsat."
        )

    def answer(text: str) -> str:
        answers = (ask(text, (*options.items(), *_ALWAYS.items())).strip() for options in ATTEMPTS)
        return next((each for each in answers if each in ("sat", "unsat")), "unknown")

    return answer


@lru_cache(maxsize=4096)
def _ask_module(text: str, options: Options) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in options:
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "obligation")
    output = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            output += command.invoke(solver, parser.getSymbolManager())
    except RuntimeError:
        return "unknown"
    return output


def _ask_program(text: str, options: Options) -> str:
    flags = [
        {"true": f"--{name}", "false": f"--no-{name}"}.get(value, f"--{name}={value}")
        for name, value in options
    ]
    return subprocess.run(["cvc5", "--lang=smt2", *flags], input=text, capture_output=True, text=True).stdout
