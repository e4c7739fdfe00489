"""An explorer's side of the conversation with a browser, without one."""

import json
import re

from clusterwidgets.payload.packing import unpack

# A keyword, a call, a module or a literal of Python's.
PYTHON = re.compile(
    r"\w=[^\d]|\b(cw|pd|ex|tree|partition)\.\w|\w\(\)|\b[a-z]+_[a-z_]+\b|\b(True|False|None)\b"
)


def ask(ex, name, **arguments):
    """The reply to a request."""
    replies = []
    ex.send = lambda content, buffers=(): replies.append(unpack(content, buffers))
    request = {"type": "request", "id": "1", "lane": name, "name": name, "arguments": arguments}
    ex._receive(json.loads(json.dumps(request)) | {"generation": ex._scene["json"]["generation"]}, [])
    ex.wait()
    del ex.send
    return next(reply for reply in replies if reply.get("id") == "1")


def header(ex):
    return ex._scene["json"]["header"]


def choose(ex, **change):
    reply = ask(ex, "configure", **change)
    assert "error" not in reply, reply


def ticks(ex):
    return [column["name"] for column in header(ex)["columns"] if column["used"]]


def ticking(ex, name, on):
    """The message that the list of columns sends."""
    columns = header(ex)["columns"]
    assert name in [column["name"] for column in columns]
    return {
        "columns": [i for i, each in enumerate(columns) if (on if each["name"] == name else each["used"])]
    }
