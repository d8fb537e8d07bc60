"""A small instance with its secret and a member marked, and a counterexample on its MDP."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from proofcheck.display import brief, heading
from proofcheck.errors import InputError
from proofcheck.model.construction import Derived
from proofcheck.model.rules import Rules
from proofcheck.model.spaces import Choice, Space
from proofcheck.model.states import State
from proofcheck.reports.pictures.canvas import BLUE, GREEN, VERMILION
from proofcheck.reports.pictures.mdp import Mark, draw_mdp
from proofcheck.reports.pictures.unrolling import Move, Unrolled, trail, unroll
from proofcheck.reports.settings import Setting
from proofcheck.results import Finding
from proofcheck.typesetting.tables import Picture
from proofcheck.verdicts import Refuted, Witness

MOST_LEVELS_DRAWN = 12
_LEVELS_OF_CONTEXT = 5
_POLICY_LEVELS = re.compile(r"levels? (\d+)(?:-(\d+))?")


def draw_instance(name: str, setting: Setting) -> Picture | None:
    """The setting itself if it is small, else its largest relative that is, else its first levels."""
    for candidate in chain(_relatives(setting), [setting]):
        rules = Rules(candidate.instance)
        secret, member = _example(rules.secrets, 0), _example(rules.members, 1)
        try:
            unrolled = unroll(rules, secret, member, merging=True)
        except InputError:
            if candidate is setting:
                raise
            continue
        if unrolled.is_whole:
            break
    if not unrolled.moves:
        return None
    title = _title(rules, secret, member) + ("" if unrolled.is_whole else ": the first levels")
    title += ". Where no action differs, only the first is drawn." * unrolled.is_merged
    return draw_mdp(name, title, unrolled, _word_marks(rules, unrolled, secret, member))


def draw_counterexample(name: str, setting: Setting, finding: Finding) -> Picture | None:
    """None where the witness names no state, path or policy that a picture can hold."""
    assert isinstance(finding.verdict, Refuted)
    witness, rules = finding.verdict.witness, Rules(setting.instance)
    secret = _chosen(rules.secrets, witness.get("secret"), 0)
    member = _chosen(rules.members, _member_of(witness), 1)
    takes = _witness_moves(witness)

    def leads_to_the_witness(so_far: Unrolled, h: int, state: State) -> bool:
        if "state" in witness and h <= witness.get("level", 0) and _is_above(state, str(witness["state"])):
            return True
        followed = [*trail(so_far, 0, takes), *_word_trail(rules.secrets, secret, so_far)]
        return any(m.level + 1 == h and m.target == state for m in followed) or (h == 0 and not state.name)

    unrolled = unroll(rules, secret, member)
    if not unrolled.is_whole:
        unrolled = unroll(rules, secret, member, follows=leads_to_the_witness)
    places = ((h, state) for h, layer in enumerate(unrolled.layers) for state in layer)
    ringed = next(
        (p for p in places if (p[0], str(p[1])) == (witness.get("level"), witness.get("state"))), None
    )
    moves = trail(unrolled, 0, takes)
    moves += [
        m
        for m in unrolled.moves
        if (m.level, m.source) == ringed and str(m.action) == str(witness.get("action"))
    ]
    if not (ringed or moves):
        return None
    sides = f" ({brief(witness['left'])} against {brief(witness['right'])})" if "right" in witness else ""
    title = f"{brief(finding.id)} fails{sides} on {_title(rules, secret, member)}"
    of_member, of_secret = _word_marks(rules, unrolled, secret, member)
    marks = [
        *[of_member] * bool(_member_of(witness)),
        of_secret,
        Mark("the witness's actions", VERMILION, 1.8, moves),
    ]
    if not unrolled.is_whole:
        # The way down is only the secret's, until the witness leaves it.
        own_levels = [move.level for move in moves if move not in of_secret.moves] + [*(ringed or ())][:1]
        first = max(0, min(own_levels, default=0) - _LEVELS_OF_CONTEXT)
        unrolled, title = unrolled.from_level(first), f"{title}. Other branches are left out."
        marks = [mark._replace(moves=[m for m in mark.moves if m.level >= first]) for mark in marks]
    return draw_mdp(name, title, unrolled, marks, ringed)


def _relatives(setting: Setting) -> Iterator[Setting]:
    """Smaller sizes, largest first. Parameters that follow from the size may have to be set to reach them."""
    if not setting.size_name:
        return
    declared = getattr(setting.instance._construction, "_parameters", ())
    others = [each for each in declared if each.name != setting.size_name]
    others.sort(key=lambda each: not isinstance(each.default, Derived))
    small = {"integer": (0, 2, 3), "real": (Fraction(1, 4),), "choice": ()}
    for change in [{}, *({each.name: value} for each in others for value in small[each.kind])]:
        for size in range(min(setting.size, MOST_LEVELS_DRAWN), 0, -1):
            relative = setting.at(**change, **{setting.size_name: size})
            if (size > 2 or size == setting.size) and relative.exists:
                yield relative


def _example(space: Space, shift: int) -> Choice:
    """A word alternates its letters, so that a secret's and a member's part at once."""
    if space.kind == "word" and not space.fixed:
        return tuple((h + shift) % min(2, space.alphabet_size) for h in space.levels)
    if space.kind == "index" and not space.fixed:
        return list(islice(space.letters, 2))[-1]
    return space.sample(random.Random(0))


def _chosen(space: Space, text: Any, shift: int) -> Choice:
    if text is None:
        return _example(space, shift)
    if space.kind == "per-state" and "@" in text:  # spelled state by state, as in "01@2: 1"
        letters = dict(entry.rsplit(": ", 1) for entry in text.split(", "))
        return lambda h, state: int(letters.get(f"{state}@{h}", 0))
    return space.parse(text, "the witness")


def _member_of(witness: Witness) -> Any:
    nested = (fact["member"] for fact in witness.values() if isinstance(fact, Mapping) and "member" in fact)
    return witness.get("member", next(iter(witness.get("members", nested)), None))


def _witness_moves(witness: Witness) -> Callable[[Move], bool]:
    """A witness spells one action per level, or maps levels and states to actions."""
    plan = witness.get("path", witness.get("policy"))
    if isinstance(plan, str):
        actions = plan.split(",") if "," in plan else list(plan)
        return lambda move: actions[move.level : move.level + 1] == [str(move.action)]
    chosen = {
        (h, state): str(action)
        for levels, by_state in (plan.items() if isinstance(plan, Mapping) else ())
        if (span := _POLICY_LEVELS.fullmatch(levels)) and isinstance(by_state, Mapping)
        for h in range(int(span[1]), int(span[2] or span[1]) + 1)
        for state, action in by_state.items()
    }
    return lambda move: chosen.get((move.level, str(move.source))) == str(move.action)


def _is_above(state: State, witness_state: str) -> bool:
    return state == State() or witness_state.startswith(str(state))


def _word_trail(space: Space, choice: Choice, unrolled: Unrolled) -> list[Move]:
    if space.kind not in ("word", "per-state"):
        return []
    return trail(unrolled, space.levels.start, lambda m: m.action == space.letter(choice, m.level, m.source))


def _word_marks(rules: Rules, unrolled: Unrolled, secret: Choice, member: Choice) -> list[Mark]:
    return [
        Mark("spells the member's word", GREEN, 2.0, _word_trail(rules.members, member, unrolled)),
        Mark("spells the secret", BLUE, 3.6, _word_trail(rules.secrets, secret, unrolled)),
    ]


def _title(rules: Rules, secret: Choice, member: Choice) -> str:
    parameters = {name: value for name, value in rules.instance.parameters.items() if name != "secret"}
    chosen = (("secret", rules.secrets, secret), ("member", rules.members, member))
    named = [f"{role} {brief(s.describe(c), 26)}" for role, s, c in chosen if s.kind in ("word", "index")]
    return ", ".join([heading(rules.instance.name, parameters), *named])
