"""A pseudo-language, which is English with every letter replaced by a circled one.

Whatever plain English still shows under it did not come from the catalogue.
"""

import re
from string import ascii_letters

from babel.messages.pofile import read_po, write_po

from mathlib.locale.catalogue import ENGLISH

CIRCLED = "".join(chr(ord("ⓐ") + n) for n in range(26)) + "".join(chr(ord("Ⓐ") + n) for n in range(26))
KEPT = re.compile(r"(\{\w+\}|`[^`]*`)")  # fields, and what is to be typed


def translated(sentence):
    parts = KEPT.split(sentence)
    parts[::2] = [part.translate(str.maketrans(ascii_letters, CIRCLED)) for part in parts[::2]]
    return "".join(parts)


def write_translation(path):
    """Write the whole catalogue in the pseudo-language, as a translator's .po file."""
    with ENGLISH.open("rb") as file:
        entries = read_po(file)
    for entry in entries:
        if entry.context:
            entry.string = translated(entry.id)
    with path.open("wb") as file:
        write_po(file, entries)
    return path


def english_in(text, typed=""):
    """The words of three letters or more in a text, except TeX's commands and what the user typed."""
    words = re.findall(r"(?<![\\A-Za-z])[A-Za-z]{3,}", text)
    return set(words) - set(re.findall(r"[A-Za-z]+", typed))
