import contextlib
import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from bot import Conversation, Reply
from bot.conversation.messages import Turn
from bot.documents.excerpt import Excerpt
from bot.generation.quoting import quote, say
from bot.reply import Evidence, Passage, Status
from bot.web import create_app

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server(root, tmp_path_factory):
    """The URL of `python app.py`, offering the shipped model and one without attention."""
    command = [
        sys.executable,
        "app.py",
        "--port",
        "0",
        "--model",
        "default",
        "--model",
        "tests/cases/format-1",
    ]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
        assert "Marlow" not in process.stdout.read(), "a user's text was logged"


@pytest.fixture(scope="session")
def running():
    """Serve an app in this process, so that a test can look inside it."""

    @contextlib.contextmanager
    def run(app):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = uvicorn.Server(
                uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
            )
            (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join(20)

    return run


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
        path = next(
            filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", own])),
            None,
        )
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "No browser: install Chromium, or run `playwright install chromium`."
            )
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


class Visitor:
    """One person at the page."""

    def __init__(self, page, url):
        self.page, self.requests, self.bodies, self.errors = page, [], [], []
        page.on("request", self._note)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.goto(url)
        self.within(page)

    def _note(self, request):
        self.requests.append(request.url)
        if "component_server" in request.url and "json" in request.headers["content-type"]:
            self.bodies.append(request.post_data_json)

    def within(self, frame):
        self.find, self.role = frame.locator, frame.get_by_role
        self.box, self.replies = frame.get_by_label("Message"), frame.locator(".words")
        self.source, self.readout = frame.get_by_label("Source text"), frame.locator("output")
        self.said, self.problem = frame.locator(".said"), frame.locator(".problem")
        self.last, self.texts = frame.locator(".reply").last, frame.locator(".texts .name")

    def ready(self):
        expect(self.box).to_have_attribute("placeholder", re.compile("."))
        return self

    def button(self, name):
        return self.role("button", name=name, exact=True)

    def write(self, typed="", pasted=""):
        """Without the keyboard, which is slow on a book."""
        self.box.evaluate(
            """(box, [typed, pasted]) => {
                const insert = (text, inputType) => {
                    box.setRangeText(text, box.value.length, box.value.length, "end");
                    box.dispatchEvent(new InputEvent("input", {inputType}));
                };
                const clipboardData = new DataTransfer();
                clipboardData.setData("text", pasted);
                box.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
                insert(pasted, "insertFromPaste");
                for (const key of typed) insert(key, "insertText");
            }""",
            [typed, pasted],
        )

    def send(self, typed="", pasted=""):
        self.write(typed, pasted)
        self.box.press("Enter")

    def attach(self, *files):
        given = [{"name": name, "mimeType": "", "buffer": data} for name, data in files]
        self.find("[type=file]").set_input_files(given)

    def reply(self):
        self.find(".turn:last-child .actions").wait_for()
        self.find("[data-id=stop]").wait_for(state="hidden")
        self.find(".source:not([aria-busy=true])").wait_for(state="attached")
        return self.replies.last.text_content()

    def ask(self, typed="", pasted=""):
        self.send(typed, pasted)
        reply = self.reply()
        assert self.box.input_value() == "", self.problem.text_content()
        return reply

    def paste(self, text):
        return self.ask(pasted=text)

    def asked(self):
        return self.find(".texts li:has(:checked) .name").all_text_contents()

    def confirm(self, button, verb=None):
        self.button(button).click()
        self.role("dialog").get_by_role("button", name=verb or button).click()

    def set(self, label, value):
        self.find(".settings summary").click()
        control = self.find(".settings").get_by_label(label)
        if label == "Model":
            control.select_option(value)
        else:
            control.set_checked(value) if isinstance(value, bool) else control.fill(value)
        control.press("Escape")

    def lit(self, name="gist-5"):
        return self.page.evaluate("name => [...CSS.highlights.get(name) ?? []].map(String)", name)

    def place_of(self, name):
        """Where a highlight's first range is on the screen."""
        return self.page.evaluate(
            "name => [...CSS.highlights.get(name)][0].getClientRects()[0].toJSON()", name
        )

    def sees(self, name):
        """Wait until a highlight, or a mark on a page of Original, is in sight."""
        self.page.wait_for_function(
            """name => [...CSS.highlights.get(name) ?? [], ...document.querySelectorAll(`.mark.${name}`)].some(each => {
                const pane = document.querySelector(".source").getBoundingClientRect();
                const {top, left} = each.getBoundingClientRect();
                return pane.top - 2 <= top && top < pane.bottom - 10 && pane.left <= left && left < pane.right - 10;
            })""",
            arg=name,
        )

    def scrolled(self):
        """How far down the pane is, once that has settled."""
        return self.source.evaluate("""async pane => {
            for (let frames = 0; frames < 6; frames++) await new Promise(requestAnimationFrame);
            return pane.scrollTop;
        }""")

    def intercept(self, function, action, times=None):
        """Do something else with the page's calls to one of the server's functions."""
        met = []

        def handle(route):
            if not self.calling(function)(route.request) or len(met) == times:
                return route.fallback()
            met.append(route)
            action(route)

        self.page.route("**/component_server/", handle)

    def calling(self, function):
        named = f'"fn_name":"{function}"', f'"fn_name"\r\n\r\n{function}\r'
        return lambda request: any(
            each.encode() in (request.post_data_buffer or b"") for each in named
        )

    def calls(self, function):
        """The data of each call that was made without files."""
        return [body["data"] for body in self.bodies if body["fn_name"] == function]

    def start_over(self):
        """Much quicker than loading the page again."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.set_viewport_size({"width": 1280, "height": 720})
        self.page.emulate_media(reduced_motion="reduce")
        self.page.evaluate("""async () => {
            const $ = (id) => document.querySelector(`[data-id=${id}]`);
            const cleared = $("clear").onclick();
            $("yes").click();
            await cleared;
            for (const form of ["settings", "form"]) $(form).reset();
            $("instant").checked = true;
            $("view").firstElementChild.click();
            for (let step = 0; step < 3; step++) $("smaller").click();
        }""")
        self.bodies.clear()

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_bytes()

    def reload(self):
        self.page.reload()
        return self.ready()


@pytest.fixture(scope="module")
def profile(browser):
    """Shared, so that Gradio's scripts are fetched and compiled once. Each tab has its own chat."""
    return browser.new_context()


@pytest.fixture(scope="module")
def address(bot, running):
    """Of a server in this process, so that a test can change what it does."""
    with running(create_app(bot)) as url:
        yield url


@pytest.fixture(scope="module")
def tab(profile, address):
    return Visitor(profile.new_page(), address).ready()


@pytest.fixture
def visitor(tab):
    """At an empty chat. A test that changes the browser itself opens its own tab, with `visit`."""
    tab.start_over()
    yield tab
    errors, tab.errors = tab.errors, []
    assert errors == []


@pytest.fixture
def visit(browser, profile, address):
    visitors = []

    def open_page(url=address, paced=False, size=(1280, 720), script=None, wait=True, **options):
        page = (browser.new_context(**options) if options else profile).new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(reduced_motion="no-preference" if paced else "reduce")  # no pace
        if script:
            page.add_init_script(script)
        visitors.append(Visitor(page, url))
        return visitors[-1].ready() if wait else visitors[-1]

    yield open_page
    for visitor in visitors:
        (visitor.page if visitor.page.context is profile else visitor.page.context).close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def scripted(monkeypatch):
    """Set the next answers about a chat's only text. Each part is given by its words there."""

    def script(text, quoted, said="", cited=(), close=(), span=None, cells=()):
        def place(words):
            return text.index(words), text.index(words) + len(words)

        def tokens():
            yield from say(said)
            for number, words in enumerate(quoted):
                yield from quote(Excerpt.of(text)[place(words)], text, "\n" * bool(number or said))

        def send(conversation, message, **_):
            conversation.history.append(Turn(message))
            status = Status("answer", cells=list(map(place, cells)))
            status.evidence = Evidence(*place(cited[0]), cited[0]) if cited else None
            status.span = span and Evidence(*place(span), span)
            status.citations, status.passages = (
                [Passage(*place(words), words, None, None, None) for words in some]
                for some in (cited, [*cited[:1], *close])
            )
            return Reply(tokens(), status)

        monkeypatch.setattr(Conversation, "send", send)

    return script


HANDBOOK = [
    {
        "Welcome": "Fernhill Community Garden lies behind the old tram depot on Alder Street. It has 64 plots, a shared orchard and a tool shed. The garden is run by its members, who elect a committee of five every April. This handbook explains what a plot costs, how to look after it and whom to ask for help.",
        "Plots and fees": "Each member rents one plot for a year, from 1 March. The fee covers water, compost and insurance. Members who receive a state pension pay half. New members also pay a key deposit of $25, which is returned when they leave.",
        "": [["Plot", "Area", "Yearly fee"], ["Raised bed", "4 square metres", "$30"], ["Half plot", "25 square metres", "$55"], ["Full plot", "50 square metres", "$90"]],
        "Opening hours": "The gate is open from sunrise to sunset on every day of the year. Children are welcome when an adult is with them. Dogs must stay on a lead and keep to the paths.",
    },
    {
        "Water": "The taps are fed by two rain tanks and by the town supply. Hoses may be used before ten in the morning and after six in the evening. Sprinklers are not allowed. The water is turned off on 15 November, so that the pipes do not freeze, and comes back in the middle of March.",
        "The tool shed": "The shed holds spades, forks, wheelbarrows and one electric mower. The spare key to the shed is kept by Ingrid Holm, who gardens on plot 12. Clean each tool before you hang it up, and write any damage in the red book by the door.",
        "Bees": "Three hives stand at the north end of the orchard. They belong to the beekeeper Tomas Reyes, who inspects them on Sunday mornings. The honey is sold at the autumn fair, and the money pays for new fruit trees.",
    },
    {
        "Work days": "Every member gives six hours a year to the shared ground. Work days are held on the first Saturday of each month, and end with soup at the long table. A member who cannot dig may help with the newsletter instead.",
        "Giving up a plot": "A member who wishes to leave must tell the secretary one month ahead. A plot that lies untended for eight weeks is offered to the next person on the waiting list. The wait is now about fourteen months.",
    },
]  # fmt: skip


@pytest.fixture(scope="session")
def handbook():
    """A PDF of three pages, with headings, wrapped lines and a table."""
    from reportlab import platypus as flow
    from reportlab.lib.styles import getSampleStyleSheet

    styles, data = getSampleStyleSheet(), io.BytesIO()
    story = [flow.Paragraph("Fernhill Garden Handbook", styles["Title"])]
    for page in HANDBOOK:
        for heading, body in page.items():
            if heading:
                story.append(flow.Paragraph(heading, styles["Heading2"]))
                story.append(flow.Paragraph(body, styles["BodyText"]))
            else:
                lines = [("GRID", (0, 0), (-1, -1), 0.5, "grey")]
                story += [flow.Spacer(0, 12), flow.Table(body, 130, style=lines)]
        story.append(flow.PageBreak())
    flow.SimpleDocTemplate(data).build(story[:-1])
    return "handbook.pdf", data.getvalue()
