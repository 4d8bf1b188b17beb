"""How the site's scripts get their messages."""

import re

from mathlib.book.browser.scripts import STATIC, with_messages
from mathlib.locale import catalogue


def test_a_script_gets_only_the_messages_that_it_names():
    script = with_messages('message("page.check-shortcut");')
    assert script.count("page.") == 2 and "Ctrl+Enter" in script


def test_a_script_gives_a_message_just_the_fields_that_it_has():
    call = re.compile(r'(?:message|richMessage|failure)\("([a-z.-]+)"(?:, \{ (.*?) \})?\)')
    calls = [each for path in STATIC.parent.rglob("*.js") for each in call.findall(path.read_text("utf-8"))]
    assert len(calls) > 40
    for key, fields in calls:
        given = set(re.findall(r"(?:^|, )(\w+)", fields))
        assert given == set(re.findall(r"\{(\w+)\}", catalogue()[key])), key
