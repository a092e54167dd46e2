"""The page, in real Chromium."""

import json

import gradio as gr
import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from bot.web import chat_panel, create_app, mount

LITERAL = "<unk> <b>x</b> a*b*c $$5 and $$6 <style>p{color:red}</style> ${1+1} {{x}} 東京は晴れ 한국어 مرحبا 😀"

expect.set_options(timeout=30_000)


class Visitor:
    def __init__(self, browser, url, **options):
        self.page = page = browser.new_context(**options).new_page()
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", self.errors.append)
        page.goto(url)
        self.box, self.replies = page.get_by_label("Message"), page.locator(".words")
        self.source, self.readout = page.get_by_label("Source text"), page.locator("output")
        expect(self.button("A news story")).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def send(self, message):
        self.box.evaluate("(box, text) => box.value = text", message)  # fill() is slow on a book
        self.box.press("Enter")

    def reply(self):
        expect(self.page.locator(".reply:last-child .actions")).to_be_visible()
        return self.replies.last.text_content()

    def ask(self, message):
        self.send(message)
        return self.reply()

    def lit(self, name="gist-5"):
        return self.page.evaluate("name => [...CSS.highlights.get(name) ?? []].map(String)", name)

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_bytes()


@pytest.fixture
def visit(browser, server):
    visitors = []

    def open_page(url=server, paced=False, **options):
        motion = "no-preference" if paced else "reduce"  # which shows replies instantly
        visitors.append(Visitor(browser, url, reduced_motion=motion, **options))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []


def test_a_summary_streams_with_a_live_map_and_then_a_question_is_answered(
    visit, bot, article, server
):
    visitor = visit(paced=True)
    visitor.send(article)
    moments = visitor.page.evaluate("""() => new Promise(done => {
        const seen = new Map();
        const timer = setInterval(() => {
            if (document.querySelector(".actions")) done([...seen], clearInterval(timer));
            seen.set(document.querySelector(".words").textContent, [...CSS.highlights.get("gist-5") ?? []].join());
        }, 10);
    })""")
    whole = bot.summarize(article).read()
    assert visitor.reply() == whole and all(whole.startswith(text) for text, _ in moments)
    assert sum(bool(lit) and text.endswith(lit) for text, lit in moments) > 5
    assert {"Marlow", "bridge", "repairs"} <= set(visitor.lit())

    assert visitor.ask("Who is the mayor?") == "Helen Okafor"
    assert visitor.lit("gist-evidence")[0].startswith("Mayor Helen Okafor said")
    assert all(url.startswith((server, "data:", "blob:")) for url in visitor.requests)


def test_pointing_works_both_ways_and_by_keyboard(visit, article):
    visitor = visit()
    visitor.ask(f"😀😀 {article}")
    visitor.ask("Who is the mayor?")
    visitor.replies.first.get_by_text("repairs").hover()
    assert visitor.lit() == ["repairs"]
    visitor.replies.first.press("ArrowRight")
    assert visitor.lit() == ["will"]
    box = visitor.page.evaluate(
        "[...CSS.highlights.get('gist-5')][0].getBoundingClientRect().toJSON()"
    )
    visitor.page.mouse.move(box["x"] + 5, box["y"] + 5)
    expect(visitor.readout).to_contain_text("will → will")
    assert "will" in visitor.page.locator(".drew").all_text_contents()


def test_the_matrix_and_the_exports(visit, article):
    visitor = visit()
    summary = visitor.ask(article)
    visitor.button("Matrix").click()
    visitor.page.locator("canvas").hover(position={"x": 126, "y": 106})
    expect(visitor.readout).to_contain_text("The ← The: ")
    assert visitor.download("Save PNG").startswith(b"\x89PNG")
    numbers = json.loads(visitor.download("Save JSON"))
    start, end, _ = max(numbers["tokens"][1]["attention"], key=lambda each: each[2])
    assert (numbers["reply"], numbers["source"][start:end]) == (summary, "city")
    assert summary[:40] in visitor.download("Save chat").decode()


def test_upload_buttons_chips_retry_and_clear(visit, texts):
    visitor = visit()
    upload = {
        "name": "<b>reef.txt",
        "mimeType": "text/plain",
        "buffer": texts["reef"].encode("utf-16"),
    }
    visitor.page.locator("[type=file]").set_input_files(upload)
    assert "coral" in visitor.reply()
    expect(visitor.page.locator(".said")).to_contain_text("<b>reef.txt")
    visitor.button("Points").click()
    assert visitor.reply().startswith("- ")
    visitor.page.locator(".questions button").first.click()
    answer = visitor.reply()
    visitor.button("Retry").click()
    assert answer in texts["reef"] and (visitor.reply(), visitor.replies.count()) == (answer, 3)
    visitor.button("Clear").click()
    expect(visitor.source).to_be_empty()
    assert "Paste one" in visitor.ask("Who led the survey?")


def test_stop_ends_the_reply_and_frees_the_interpreter(visit, bot, running, eventually, filler):
    with running(create_app(bot)) as url:
        visitor = visit(url, paced=True)
        visitor.send(filler(20_000))
        expect(visitor.replies).not_to_be_empty()
        visitor.button("Stop").click()
        stopped = visitor.reply()
        eventually(lambda: bot.writer.engine.busy == 0)
        assert "Depot" not in visitor.ask("thanks!")
        assert visitor.replies.first.text_content() == stopped
        assert "\n" not in stopped


def test_two_visitors_see_only_their_own_text(visit, texts):
    one, other = visit(paced=True), visit(paced=True, viewport={"width": 390, "height": 800})
    one.send(texts["bridge"])
    other.send(texts["reef"])
    assert "Marlow" in one.reply() and "coral" in other.reply()
    assert "coral" not in one.page.content() and "Marlow" not in other.page.content()
    assert other.ask("Who is the mayor?") == "The text doesn't say."
    assert other.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_users_text_shows_literally(visit, article):
    visitor = visit()
    visitor.ask(LITERAL)
    assert visitor.page.locator(".said").text_content() == LITERAL
    visitor.ask(f"{LITERAL}\n{article}")
    assert visitor.source.locator("p").first.text_content() == LITERAL
    assert visitor.page.locator(".gist b, .gist style").count() == 0
    assert r"\<b\>x\</b\> a\*b\*c" in visitor.download("Save chat").decode()


def test_an_error_is_a_sentence_and_keeps_the_typed_text(visit):
    visitor = visit()
    visitor.box.fill("Who signed it?")
    visitor.page.locator("[type=file]").set_input_files(
        {"name": "a.pdf", "mimeType": "", "buffer": b"x"}
    )
    visitor.box.press("Enter")
    expect(visitor.page.locator(".error")).to_have_text(
        "a.pdf is damaged. Save or download it again."
    )
    expect(visitor.box).to_have_value("Who signed it?")


def test_updates_do_not_grow_with_the_document_or_the_chat(visit, filler):
    visitor = visit()
    visitor.ask(f"{filler(100_000)}\n\nThe spare key is kept by Ingrid Holm.")
    sizes = []
    visitor.page.on("response", lambda response: sizes.append(response))
    for _ in range(3):
        assert visitor.ask("Who keeps the spare key?") == "Ingrid Holm"
    assert max(len(each.body()) + len(each.request.post_data) for each in sizes) < 10_000
    expect(visitor.source.locator("p").last).to_be_in_viewport()


def test_another_model_gets_the_text_and_says_that_it_has_no_map(visit, article):
    visitor = visit()
    visitor.ask(article)
    visitor.page.get_by_label("Model").select_option("format-1")
    expect(visitor.page.get_by_text("no attention")).to_be_visible()
    assert visitor.ask("paint it red") == "RED"


def test_the_panel_works_in_someones_blocks_and_under_a_mount_with_a_secret(
    visit, bot, running, article
):
    with gr.Blocks(analytics_enabled=False) as own:
        gr.Markdown("# My tools")
        chat_panel(bot)
    app = gr.mount_gradio_app(
        mount(FastAPI(), "/a/b", bot, "s3cret"),
        own,
        "/own",
        theme=gr.themes.Base(font=["serif"], font_mono=["monospace"]),
    )
    with running(app) as url:
        assert "Marlow" in visit(f"{url}/own/").ask(article)
        assert "Marlow" in visit(
            f"{url}/a/b/", http_credentials={"username": "", "password": "s3cret"}
        ).ask(article)


def test_a_text_that_the_server_forgot_is_sent_again(visit, server, article):
    visitor, other = visit(), visit()
    visitor.ask(article)
    other.ask(article)
    with other.page.expect_response(
        lambda response: "forget" in (response.request.post_data or "")
    ):
        other.button("Clear").click()
    assert visitor.ask("Who is the mayor?") == "Helen Okafor"
