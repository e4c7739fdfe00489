"""Firefox as a system installs it, with the little of Playwright's interface that the core tests use.

Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi.
"""

import itertools
import json
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from browser.hosts import eventually, free_port, is_listening
from websockets.sync.client import connect

NAMES = ("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox")
KEYS = {"Enter": 6, "Shift": 8, "Control": 9, "Escape": 12, "ArrowUp": 19, "ArrowDown": 21}


def find():
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def launched(profile):
    if find() is None:
        raise RuntimeError("The core tests need Firefox. `make browser` installs it.")
    port = free_port()
    command = [find(), "--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port), 120)
            with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.on_error = socket, itertools.count(), lambda error: None
        self.send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": (sent := next(self.ids)), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(180))).get("id") != sent:
            if message.get("params", {}).get("type") == "javascript":
                self.on_error(SimpleNamespace(stack=json.dumps(message["params"])))
        # An assertion, so that `eventually` tries again on a page that is still loading.
        assert "success" in (message["type"], *message.get("result", {}).values()), message
        return message["result"]

    def new_context(self, viewport):
        return Page(self, viewport)


class Page:
    """It is its own context, mouse and keyboard."""

    def __init__(self, browser, viewport):
        self.browser, self.mouse, self.keyboard = browser, self, self
        self.id = browser.send("browsingContext.create", type="window")["context"]
        self.send("browsingContext.setViewport", viewport=viewport)

    def send(self, method, **params):
        return self.browser.send(method, context=self.id, **params)

    def new_page(self):
        return self

    def close(self):
        self.send("browsingContext.close")

    def on(self, event, listener):
        assert event == "pageerror"
        self.browser.on_error = listener

    def goto(self, url, timeout=None):
        self.send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def evaluate(self, code, argument=None):
        call = f"typeof value === 'function' ? value({json.dumps(argument)}) : value"
        expression = f"(async (value) => JSON.stringify((await ({call})) ?? null))({code})"
        reply = self.browser.send(
            "script.evaluate", expression=expression, target={"context": self.id}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_function(self, code, timeout=30_000):
        eventually(lambda: bool(self.evaluate(code)), timeout / 1000)

    def act(self, source, *actions):
        self.send("input.performActions", actions=[{"type": source, "id": source, "actions": actions}])

    def move(self, x, y):
        self.act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def down(self):
        self.act("pointer", {"type": "pointerDown", "button": 0})

    def up(self):
        self.act("pointer", {"type": "pointerUp", "button": 0})

    def press(self, chord):
        keys = [chr(0xE000 + KEYS[key]) if key in KEYS else key for key in chord.split("+")]
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self.act("key", *downs, *({"type": "keyUp", "value": key} for key in reversed(keys)))
