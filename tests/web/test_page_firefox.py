"""The main flows in a stock Firefox, which Playwright cannot drive. It speaks WebDriver BiDi."""

import itertools
import json
import os
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

ENTER = "\ue007"
# Each script can use these, and `until` waits for a condition.
TOOLS = """
const $ = (selector) => [...document.querySelectorAll(selector)].at(-1);
const lit = (name) => [...CSS.highlights.get(name) ?? []];
const inSight = (each) => {
    const [pane, box] = [$(".source"), each].map((it) => it?.getBoundingClientRect());
    return box && pane.top - 2 <= box.top && box.top < pane.bottom && pane.left <= box.left && box.left < pane.right;
};
const until = async (condition) => {
    for (const end = Date.now() + 40000; !condition(); await new Promise((wake) => setTimeout(wake, 20))) {
        if (Date.now() > end) throw new Error(`Never: ${condition}`);
    }
    return condition();
};
"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, itertools.count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(60))).get("id") != number:
            if answer["params"]["type"] == "javascript" and answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def do(self, method, **params):
        return self._send(method, context=self._context, **params)

    def until(self, condition):
        script = f"(() => {{ {TOOLS}; return until(() => {condition}); }})()"
        target = {"context": self._context}
        outcome = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return outcome["result"]

    def element(self, selector):
        return {"sharedId": self.until(f"$({selector!r})")["sharedId"]}

    def click(self, selector):
        origin = {"type": "element", "element": self.element(selector)}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self.do(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )

    def type(self, keys):
        steps = [{"type": step, "value": key} for key in keys for step in ("keyDown", "keyUp")]
        self.do("input.performActions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def reply(self, count):
        done = f"document.querySelectorAll('.actions').length === {count} && $('[data-id=stop]').hidden"
        return self.until(f"{done} && $('.words').textContent")["value"]


@pytest.fixture
def firefox(address, tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed.")
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);\n')
    command = [path, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            url = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{url}/session", proxy=None) as socket:
                browser = Firefox(socket)
                browser.do("browsingContext.setViewport", viewport={"width": 1100, "height": 600})
                browser.do("browsingContext.navigate", url=address, wait="complete")
                yield browser
                assert browser.errors == []
        finally:
            process.terminate()


def test_the_main_flows(firefox, handbook, tmp_path):
    firefox.click(".welcome .chips button:first-child")
    assert "Eskdale" in firefox.reply(1)
    firefox.until("lit('gist-5').some(inSight)")

    (file := tmp_path / handbook[0]).write_bytes(handbook[1])
    firefox.do("input.setFiles", element=firefox.element("[type=file]"), files=[str(file)])
    assert "Fernhill" in firefox.reply(2)
    firefox.click("textarea")
    firefox.type(f"Who keeps the spare key?{ENTER}")
    answer = firefox.reply(3)
    assert "Ingrid Holm" in answer
    firefox.until("lit('gist-evidence').some((range) => /Ingrid/.test(range) && inSight(range))")

    firefox.click("[value=plain]")
    firefox.until("$('.is-line') && lit('gist-evidence').some(inSight)")
    firefox.click("[value=matrix]")
    firefox.until("$('canvas').width > 100 && !$('[data-id=savePng]').disabled")
    firefox.click("[value=original]")
    firefox.until("$('img[alt=\"Page 2\"]')?.naturalWidth && inSight($('.mark.gist-evidence'))")

    firefox.do("browsingContext.reload", wait="complete")
    assert firefox.reply(3) == answer
    firefox.until("inSight($('.mark.gist-evidence'))")
    firefox.click("[data-id=clear]")
    firefox.click("[data-id=yes]")
    firefox.until(
        "!$('.turn') && !$('.gist img') && !JSON.stringify(sessionStorage).includes('Ingrid')"
    )
