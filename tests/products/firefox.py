"""Just enough WebDriver BiDi to drive the Firefox that Debian ships, which Playwright cannot."""

import json
import os
import re
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from itertools import count

import websocket


class Tab:
    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            pass
        if reply["type"] == "error":
            raise RuntimeError(reply["message"])
        return reply["result"]

    def goto(self, url, width=1280):
        self.send(
            "browsingContext.setViewport", context=self.context, viewport={"width": width, "height": 800}
        )
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        outcome = self.send(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        if outcome["type"] == "exception":
            raise RuntimeError(outcome["exceptionDetails"]["text"])
        return json.loads(outcome["result"]["value"])

    def click(self, selector):
        """Press the mouse on the middle of the first element that matches."""
        x, y = self.evaluate(
            f"""(element => {{
                element.scrollIntoView({{block: "center", behavior: "instant"}});
                const box = element.getClientRects()[0];
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})(document.querySelector({json.dumps(selector)}))"""
        )
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.send("input.performActions", context=self.context, actions=[mouse])


@contextmanager
def launch(program, profile, downloads):
    """A tab of a headless Firefox that saves files in `downloads`."""
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    settings["ui.useOverlayScrollbars"] = 1  # as on a phone, where they take no width
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log"
    # Firefox refuses to start as root in a home that another user owns, as it is in GitHub's containers.
    variables = os.environ | {"HOME": str(profile)}
    with (
        log.open("w") as stream,
        subprocess.Popen(command, stdout=stream, stderr=stream, env=variables) as process,
    ):
        try:
            address = eventually(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text()))[1]
            with closing(
                websocket.create_connection(f"{address}/session", 120, suppress_origin=True)
            ) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def eventually(probe):
    """The first true value that `probe` gives. It may fail meanwhile, as it does while a page is replaced."""
    for _ in range(600):
        with suppress(RuntimeError):
            if value := probe():
                return value
        time.sleep(0.1)
    raise AssertionError(f"still waiting, with {probe()!r}")
