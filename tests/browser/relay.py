"""A line between the browser and a server on this machine, which fails on request."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._port, self._sockets, self._deaf = port, [], set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.is_up = True
        # The ways, "up" to the server or "down" from it, in which bytes vanish with neither end told.
        self.losing = ()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """If the way up is losing bytes, the server does not hear of this either."""
        self.is_up = False
        for near, far in self._sockets:
            if "up" in self.losing:
                self._deaf.add(far)
            else:
                _end(far)
            _end(near)

    def mend(self):
        self.is_up, self.losing = True, ()

    def close(self):
        _end(self._listener)
        self.losing = ()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self.is_up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets.append((near, far))
                for route in ((near, far, "up"), (far, near, "down")):
                    threading.Thread(target=self._carry, args=route, daemon=True).start()

    def _carry(self, source, target, way):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if way not in self.losing:
                    target.sendall(data)
            if target not in self._deaf:
                target.shutdown(socket.SHUT_WR)


def _end(each):
    with suppress(OSError):
        each.shutdown(socket.SHUT_RDWR)
    each.close()
