"""Participants' ids: which are valid, and which are the same."""

import unicodedata
from typing import Any

from fitlimits.errors import InputError

MAX_LENGTH = 100


def checked_id(text: Any) -> str:
    """Return the id with its accents in one standard form, or raise InputError.

    Letters and digits may be of any script. One of them comes first, so no id is a formula.
    """
    name = unicodedata.normalize("NFC", text) if isinstance(text, str) else ""
    if not (name[:1].isalnum() and len(name) <= MAX_LENGTH and all(map(_is_allowed, name))):
        raise InputError(
            f"A participant id has up to {MAX_LENGTH} letters, digits and . @ _ - signs, "
            "has no spaces, and starts with a letter or digit."
        )
    return name


def folded(name: str) -> str:
    """Return what two spellings of one id, such as Ab12 and ab12, have in common.

    browser/page/ids.js must count the same spellings as one.
    """
    return unicodedata.normalize("NFKC", name).casefold()


def _is_allowed(character: str) -> bool:
    is_accent = unicodedata.category(character).startswith("M")
    return character.isalnum() or is_accent or character in ".@_-"
