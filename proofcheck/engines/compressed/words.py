"""Naming the secret and the member of a witness."""

from collections.abc import Sequence

from proofcheck.model.spaces import Space
from proofcheck.model.tables import Tables


def secret_fact(tables: Tables, positions: Sequence[int]) -> dict[str, str]:
    """`positions` holds each level's letter, from level 0, by its position in that level's table."""
    letters = [level.secrets[position] for level, position in zip(tables.levels, positions, strict=False)]
    return _fact("secret", tables.secrets, letters)


def member_fact(tables: Tables, positions: Sequence[int], key: str = "member") -> dict[str, str]:
    letters = [level.members[position] for level, position in zip(tables.levels, positions, strict=False)]
    return _fact(key, tables.members, letters)


def _fact(key: str, space: Space, letters: Sequence[object]) -> dict[str, str]:
    return {} if space.kind == "none" else {key: space.describe(space.from_letters(letters))}
