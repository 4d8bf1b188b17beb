"""Join source files into classic scripts, which are the only kind that a page on file:// may load."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from mathlib.locale import catalogue

STATIC = Path(__file__).with_name("static")


def concatenated(paths: Iterable[Path]) -> str:
    """The text of these files, one after another."""
    return "\n".join(path.read_text("utf-8") for path in paths)


def in_own_scope(script: str, **constants: object) -> str:
    """Wrap a script so that its names are not global, and define some constants for it."""
    definitions = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    return "\n".join(["(() => {", '"use strict";', *definitions, script, "})();\n"])


def with_messages(script: str) -> str:
    """Put before a script the messages whose keys it quotes."""
    quoted = {key: sentence for key, sentence in catalogue().items() if f'"{key}"' in script}
    return messages_script(quoted) + script


def messages_script(sentences: Mapping[str, str]) -> str:
    """A script that adds these sentences to those that static/page/message.js can use."""
    data = json.dumps(dict(sentences))
    return f"window.maxentMessages = Object.assign(window.maxentMessages ?? {{}}, {data});\n"
