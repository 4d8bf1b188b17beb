"""Notice two spellings that may be meant as one word, so that the caller can be asked which is meant."""

import unicodedata
from collections.abc import Collection, Hashable, Iterable


def plain_spelling(word: Hashable) -> str:
    """Return a word without its capitals, extra spaces, invisible characters and final full stop."""
    text = unicodedata.normalize("NFKC", str(word)).casefold()
    visible = "".join(character for character in text if character.isprintable() or character.isspace())
    return " ".join(visible.split()).removesuffix(".")


def find_two_spellings(words: Iterable[Hashable]) -> tuple[Hashable, Hashable] | None:
    """Return two of these distinct words that have the same plain spelling, if any do."""
    seen: dict[str, Hashable] = {}
    for word in words:
        plain = plain_spelling(word)
        if plain in seen:
            return seen[plain], word
        seen[plain] = word
    return None


def find_miswritten(
    values: Iterable[Hashable], known: Collection[Hashable]
) -> tuple[Hashable, Hashable] | None:
    """Return a value that is not written as the known ones are, and a known one to compare it with.

    Such a value is another spelling of a known one, or text where none was text, or the reverse. A value
    that is merely new is not returned.
    """
    unknown = [value for value in values if value not in known]
    if not unknown or not known:
        return None
    by_spelling = {plain_spelling(word): word for word in known}
    has_text = any(isinstance(word, str) for word in known)
    has_others = any(not isinstance(word, str) for word in known)
    for value in unknown:
        if plain_spelling(value) in by_spelling:
            return value, by_spelling[plain_spelling(value)]
        is_of_a_known_kind = has_text if isinstance(value, str) else has_others
        if not is_of_a_known_kind:
            return value, next(iter(known))
    return None
