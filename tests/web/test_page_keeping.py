"""Nothing of a visitor's is lost, and nothing is left behind."""

import io
import time

from PIL import Image
from playwright.sync_api import expect

from bot import Reply
from bot.reply import PULSE


def kept(visitor):
    return visitor.page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_back_restores_the_chat_and_clear_asks_and_leaves_nothing(visit, address, article):
    visitor = visit()
    summary = visitor.paste(article)
    visitor.write("Who is")
    visitor.page.goto(f"{address}/v1/models")
    visitor.page.go_back()
    assert visitor.reply() == summary
    expect(visitor.box).to_have_value("Who is")

    visitor.confirm("Clear", "Cancel")
    assert "Helen Okafor" in visitor.ask(" the mayor?") and "Marlow" in kept(visitor)
    visitor.write("Marlow")
    with visitor.page.expect_request(visitor.calling("forget")):
        visitor.confirm("Clear")
    assert "Marlow" not in kept(visitor) + visitor.page.content() + visitor.box.input_value()
    assert "Paste one" in visitor.ask("Who is the mayor?")


def test_a_new_tab_and_a_reopened_one_are_empty(visit, article):
    visitor = visit()
    visitor.paste(article)
    visitor.page.add_init_script("window.name = ''")  # all that tells it from a reload
    for each in visit(), visitor.reload():
        assert each.replies.count() == 0 and "Marlow" not in kept(each)


def test_a_text_that_the_browser_has_no_room_for_comes_back_from_the_server(visit, filler):
    visitor = visit()
    visitor.ask(
        "\nWho keeps the spare key?", f"{filler(6000)}\n\nThe spare key is kept by Ingrid Holm."
    )
    visitor.page.evaluate("sessionStorage.other = 'x'.repeat(5 * 2 ** 20 - 20_000)")
    warnings = []
    visitor.page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    assert "Ingrid Holm" in visitor.reload().reply() and warnings == ["beforeunload"]
    assert visitor.lit("gist-evidence") == ["The spare key is kept by Ingrid Holm."]

    visitor.intercept("recall", lambda route: route.fulfill(json={"text": None}))
    assert "Ingrid Holm" in visitor.reload().reply()
    expect(visitor.problem).to_contain_text("too long to keep")


def test_a_text_that_the_server_forgot_is_sent_again(visitor, visit, article):
    other = visit()
    visitor.paste(article)
    other.paste(article)
    with other.page.expect_response(lambda response: visitor.calling("forget")(response.request)):
        other.confirm("Clear")
    visitor.reload().reply()
    expect(visitor.source.locator(".is-paragraph").first).to_contain_text("Marlow")
    assert "Marlow" in visitor.calls("draw")[-1]["text"]
    assert "Helen Okafor" in visitor.ask("Who is the mayor?")


def test_retry_keeps_the_paste_the_focus_and_an_earlier_reply_if_it_fails(visitor, article):
    visitor.paste(article)
    said = visitor.said.text_content()
    visitor.button("Retry").press("Enter")
    second = visitor.reply()
    expect(visitor.button("Retry")).to_be_focused()
    assert visitor.said.all_text_contents() == [said] and visitor.texts.count() == 1

    visitor.intercept("more", lambda route: route.fulfill(json={"error": "It failed."}))
    visitor.button("Retry").click()
    expect(visitor.problem).to_have_text("It failed.")
    assert visitor.replies.all_text_contents() == [second]
    assert article.strip()[-60:] in visitor.download("Save chat").decode()


def test_a_server_that_dies_leaves_the_words_that_it_sent(visitor, article):
    def three_tokens(route):
        if len(tokens) == 3:
            return route.abort()
        events = route.fetch().json()["events"]
        tokens.extend([e for e in events if e["type"] == "token"][: 3 - len(tokens)])
        sent = [e for e in events if e["type"] == "start" or any(e is each for each in tokens)]
        route.fulfill(json={"events": sent or [{"type": "progress"}]})

    tokens = []
    visitor.page.route(
        "**/*", lambda route: route.abort() if route.request.method == "HEAD" else route.fallback()
    )
    visitor.intercept("more", three_tokens)
    visitor.intercept("draw", lambda route: route.abort())
    assert visitor.paste(article) == "".join(token["text"] for token in tokens) != ""
    expect(visitor.find(".remark")).to_have_text("The reply broke off.")
    expect(visitor.problem).to_contain_text("did not answer")
    expect(visitor.source).to_contain_text("Marlow")


def test_a_double_click_and_an_early_enter_cut_nothing_short(visitor, texts):
    held = []
    visitor.write(pasted=texts["bridge"])
    visitor.button("Send").dblclick()
    assert "Marlow" in visitor.reply()

    visitor.intercept("start", held.append)
    with visitor.page.expect_request("**/component_server/"):
        visitor.attach(("reef.txt", texts["reef"].encode()))
    visitor.box.press("Enter")
    visitor.send("Who led the survey?")
    visitor.page.unroute_all()
    assert "Tomas Reyl" in visitor.reply() and "Belmora" in visitor.replies.nth(1).text_content()
    assert (visitor.replies.count(), visitor.find(".remark").count()) == (3, 0)


def test_a_message_that_was_not_taken_goes_back_to_the_box(visitor, article):
    visitor.write("Who signed it?")
    visitor.attach(("a.pdf", b"x"))
    visitor.send()
    expect(visitor.problem).to_contain_text("Save or download it again.")
    expect(visitor.box).to_have_value("Who signed it?")

    visitor.page.route("**/component_server/", lambda route: None)  # an upload that hangs
    visitor.attach(("bridge.txt", article.encode()))
    visitor.send()
    visitor.button("Stop").click()
    expect(visitor.box).to_have_value("Who signed it?")
    expect(visitor.find(".attached")).to_have_text("bridge.txt")
    assert visitor.said.count() == 0

    visitor.page.route("**/*", lambda route: route.fulfill(status=401))
    visitor.send()
    expect(visitor.problem).to_contain_text("password")
    expect(visitor.find(".attached")).to_have_text("bridge.txt")


def test_retry_asks_the_turns_own_texts(visitor, texts):
    visitor.paste(texts["bridge"])
    visitor.paste(texts["reef"])
    for box in visitor.find(".texts input").all():
        box.click()
    (ticked,) = visitor.asked()
    visitor.button("Retry").click()
    own, other = (set(texts[name].split()) for name in ("reef", "bridge"))
    words = set(visitor.reply().split())
    assert words & own - other and not words & other - own
    assert visitor.asked() == [ticked] and "Marlow" in ticked


def test_settings_outlast_a_reload_of_an_empty_chat(visitor):
    visitor.set("Seed", "7")
    visitor.role("combobox", name="Length").select_option("long")
    visitor.reload()
    expect(visitor.find("[name=seed]")).to_have_value("7")
    expect(visitor.role("combobox", name="Length")).to_have_value("long")


def test_a_stopped_reply_is_saved_as_such_and_can_be_resumed_later(
    visitor, bot, eventually, filler
):
    visitor.set("Show replies instantly", False)
    visitor.send(pasted=filler(3000))
    expect(visitor.replies).not_to_be_empty()
    saved = visitor.download("Save chat").decode()
    assert "Depot 135 received" in saved and "Not finished yet." in saved
    visitor.button("Stop").click()
    stopped = visitor.reply()
    eventually(lambda: bot.writer.engine.busy == 0)
    visitor.set("Show replies instantly", True)
    visitor.set("Most tokens", "2")
    visitor.ask("Summarize it")
    assert visitor.replies.first.text_content() == stopped
    assert visitor.calls("start")[-1]["history"][-1]["reply"] == stopped
    saved = visitor.download("Save chat").decode()
    assert "*Stopped.*" in saved and "*Cut at the length limit.*" in saved

    visitor.set("Most tokens", "")
    visitor.button("Resume").click()
    visitor.reply()
    assert visitor.replies.first.text_content() == bot.summarize(filler(3000)).read() != stopped
    expect(visitor.find(".remark")).to_have_text(["Cut at the length limit."])


def test_stop_works_while_a_text_is_being_planned(visitor, eventually, article, monkeypatch):
    def planning(reply):
        replies.add(reply)
        time.sleep(0.01)
        return PULSE

    replies = set()
    monkeypatch.setattr(Reply, "step", planning)
    monkeypatch.setattr(Reply, "progress", 0.25)
    visitor.send(pasted=article)
    expect(visitor.find("progress")).to_have_attribute("value", "0.25")
    visitor.box.press("Escape")
    assert visitor.reply() == "" and visitor.find(".remark").text_content() == "Stopped."
    eventually(lambda: [reply.finish_reason for reply in replies] == ["closed"])
    expect(visitor.source).to_contain_text("Marlow")


def test_a_slow_file_shows_its_progress_and_stop_ends_its_reading(visitor, eventually, monkeypatch):
    def scanning(*_, **__):
        try:
            while True:
                time.sleep(0.01)
                yield 0.4
        finally:
            ended.append(True)

    ended = []
    monkeypatch.setattr("bot.web.page.originals.read_document", scanning)
    visitor.attach(("scan.pdf", b"%PDF"))
    expect(visitor.role("progressbar", name="Reading scan.pdf")).to_have_attribute("value", "0.4")
    visitor.button("Stop").click()
    eventually(lambda: ended)
    expect(visitor.find(".attached")).to_have_text("scan.pdf")


def test_a_long_text_costs_no_more_for_each_turn_and_its_picture_is_legible(visit, filler):
    visitor = visit()
    visitor.role("combobox", name="Length").select_option("long")
    visitor.paste(f"{filler(30_000)}\n\nThe spare key is kept by Ingrid Holm.")
    visitor.button("Matrix").click()
    visitor.role("checkbox", name="Every word read").check()
    visitor.page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
        pen.fillText = function (...given) {
            const {a, b} = this.getTransform();
            window.least = Math.min(window.least ?? 99, parseFloat(this.font) * Math.hypot(a, b));
            write.apply(this, given);
        };
    }""")
    picture = Image.open(io.BytesIO(visitor.download("Save PNG")))
    assert visitor.page.evaluate("least") > 12.9 and max(picture.size) <= 16_000

    visitor.button("Source").click()
    responses = []
    visitor.page.on("response", lambda response: responses.append(response))
    for _ in range(2):
        assert "Ingrid Holm" in visitor.ask("Who keeps the spare key?")
    assert max(len(each.body()) + len(each.request.post_data) for each in responses) < 15_000
    visitor.sees("gist-evidence")
