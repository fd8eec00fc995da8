"""The system's own Firefox, through Marionette: Playwright drives only a build of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from review.tabs import Tab

import panoplan

PREFERENCES = {"marionette.port": 0, "fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}
KEYS = {"Control": "\ue009", "\n": "\ue007"}


@contextmanager
def marionette(program, profile):
    """Gives a function that sends a WebDriver command, and returns its value."""
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command, port = [program, "--headless", "--marionette", "--profile", profile], profile / "MarionetteActivePort"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as firefox:
        try:
            until(lambda: port.exists() and port.read_text())
            with (
                socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as link,
                link.makefile("rb") as said,
            ):

                def hear():
                    return json.loads(said.read(int(b"".join(iter(lambda: said.read(1) or b":", b":")))))

                def send(name, **parameters):
                    message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
                    link.sendall(b"%d:%s" % (len(message), message))
                    *_, error, result = hear()
                    assert not error, error
                    return result.get("value") if isinstance(result, dict) else result

                hear()
                send("NewSession")
                yield send
        finally:
            firefox.terminate()


def until(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class FirefoxTab(Tab):
    def __init__(self, send, served, file):
        self.send, self.file = send, served.folder.root / file
        send("Navigate", url=served.url)
        self.wait_until("document.body.dataset.shown")

    def script(self, body, argument=None):
        whole = f"const [page, given] = [window.panoplan, arguments[0]]; {body}"
        return self.send("ExecuteScript", script=whole, args=[argument])

    def wait_until(self, condition):
        until(lambda: self.script(f"return Boolean({condition})"), 30)

    def saved(self):
        self.wait_until("document.querySelector('#saved').textContent === 'Saved'")
        return panoplan.load(self.file)

    def _act(self, device, actions):
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def press(self, *chords):
        for keys in ([KEYS.get(key, key) for key in chord.split("+")] for chord in chords):
            strokes = [("keyDown", key) for key in keys] + [("keyUp", key) for key in reversed(keys)]
            self._act("key", [{"type": stroke, "value": key} for stroke, key in strokes])

    def drag(self, start, *ends):
        first, *others = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, *ends))
        self._act("pointer", [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}])

    click = drag
