"""Just enough WebDriver to drive WebKitGTK, which has the engine of Safari and of an iPhone's browsers."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

from tests.products.firefox import eventually

ENTER = "\ue007"


class Tab:
    def __init__(self, port):
        self.port, self.path = port, "/session"
        self.path += "/" + self.send("POST", "", capabilities={})["sessionId"]
        self.send("POST", "/timeouts", script=120_000)

    def send(self, method, command, **parameters):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, self.path + command, json.dumps(parameters))
            response = connection.getresponse()
            value = json.load(response)["value"]
        if response.status != 200:
            raise RuntimeError(f"{value['error']}: {value['message']}")
        return value

    def goto(self, url):
        self.send("POST", "/url", url=url)

    def goto_in_frame(self, url, width):
        """Show a page at a phone's width, which is less than the browser's window can have."""
        self.goto("about:blank")
        self.evaluate(
            f"""new Promise(resolve => {{
                const page = {{src: {json.dumps(url)}, width: {width}, height: 600, onload: () => resolve()}};
                document.body.append(Object.assign(document.createElement("iframe"), page));
            }})"""
        )
        self.send("POST", "/frame", id=0)

    def evaluate(self, expression):
        return self.send("POST", "/execute/sync", script=f"return {expression}", args=[])

    def element(self, selector):
        """The address of the first element that matches, once there is one."""
        found = eventually(lambda: self.send("POST", "/element", using="css selector", value=selector))
        [identifier] = found.values()
        return f"/element/{identifier}"

    def click(self, selector):
        self.send("POST", f"{self.element(selector)}/click")

    def type(self, selector, text):
        """Replace a field's text, key by key."""
        self.send("POST", f"{self.element(selector)}/clear")
        self.send("POST", f"{self.element(selector)}/value", text=text)


@contextmanager
def launch(driver, xvfb, home):
    """A tab of WebKit's own small browser. It has no headless mode, so it gets a virtual screen."""
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.terminate)
            return process

        screen = start(xvfb, "-displayfd", "1", "-screen", "0", "1400x1000x24", stdout=subprocess.PIPE)
        display = f":{int(screen.stdout.readline())}"
        port = _free_port()
        variables = {"DISPLAY": display, "GDK_BACKEND": "x11", "HOME": str(home)}
        start(driver, f"--port={port}", env=os.environ | variables)
        eventually(lambda: _is_listening(port))
        tab = Tab(port)
        stack.callback(tab.send, "DELETE", "")
        yield tab


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
