"""Requests, as a page makes them."""

import json

from mathlib.notes import respond


def ask(op, **fields):
    return json.loads(respond(json.dumps({"op": op, **fields})))


def statuses(text, **more):
    """The status of each line that is unreadable or claims something, by its number."""
    return {
        line["number"]: "error"
        if line["error"]
        else ask("check", text=text, line=line["number"], **more)["status"]
        for line in ask("read", text=text, **more)["lines"]
        if line["error"] or line["claims"]
    }
