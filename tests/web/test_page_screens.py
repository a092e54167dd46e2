"""The page on every screen, in other people's pages, and in browsers that lack something."""

import gradio as gr
import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from bot.web import chat_panel, mount

# What a Space's page does: it gives its frame the height that the frame asks for.
SPACE = """<iframe src="/framed/" allow="clipboard-write 'none'" style="width: 100%; height: 32px"></iframe>
<script>
const frame = document.querySelector("iframe");
frame.onload = () => setInterval(() => frame.contentWindow.postMessage(
    "[iFrameSizer]frame:8:false:false:32:true:false:null:bodyOffset:null:null:0:false:parent:scroll", "*"), 100);
onmessage = ({data}) => {
    const [, height, , why] = String(data).split(":");
    if (why === "size") frame.style.height = `${height}px`;
};
</script>"""


@pytest.fixture(scope="module")
def site(bot, running):
    """Someone's own app, with the page in a column, behind a secret and in a frame."""
    with gr.Blocks(analytics_enabled=False) as own, gr.Row():
        with gr.Column():
            gr.Markdown("# My tools")
        with gr.Column():
            chat_panel(bot, height="600px")
    app = mount(mount(FastAPI(), "/a/b", bot, "s3cret"), "/framed", bot)
    app.get("/space")(lambda: HTMLResponse(SPACE))
    theme = gr.themes.Base(font=["serif"], font_mono=["monospace"])
    with running(gr.mount_gradio_app(app, own, "/own", theme=theme)) as url:
        yield url


def test_small_screens_leave_room_for_the_chat(visitor, handbook, article):
    visitor.attach(handbook, ("a long name for a news story.txt", article.encode()))
    visitor.ask("Who keeps the spare key?")
    for width, height in (320, 568), (568, 320), (844, 390), (390, 844), (768, 1024):
        visitor.page.set_viewport_size({"width": width, "height": height})
        assert visitor.find(".log").bounding_box()["height"] >= 170
        assert visitor.source.bounding_box()["height"] >= 130
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= width
        for control in visitor.find("header > :visible, .composer .row > :visible").all():
            box = control.bounding_box()
            assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height
    visitor.page.set_viewport_size({"width": 568, "height": 320})
    visitor.ask("Is there a toilet?")  # with its passages it is higher than the chat
    expect(visitor.replies.last.locator("span").first).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_first_tap_on_the_source_counts_and_the_map_folds(visit, article):
    visitor = visit(size=(360, 640), has_touch=True, is_mobile=True)
    visitor.paste(article)
    visitor.ask("Who is the mayor?")
    visitor.button("Hide").tap()
    expect(visitor.source).to_be_hidden()
    visitor.last.get_by_role("link").first.tap()
    visitor.sees("gist-evidence")
    visitor.replies.last.get_by_text("Helen", exact=True).tap()
    box = visitor.place_of("gist-5")
    visitor.page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    expect(visitor.source).to_be_focused()
    expect(visitor.readout).to_contain_text("The model looked here for ")


def test_the_panel_fits_half_of_someones_page_also_with_its_settings_open(visit, site, article):
    visitor = visit(f"{site}/own/")
    assert "Marlow" in visitor.paste(article)
    visitor.find(".settings summary").click()
    chat, source = visitor.find(".log").bounding_box(), visitor.source.bounding_box()
    assert chat["height"] >= 200 and source["y"] > chat["y"] + chat["height"]


def test_the_page_works_under_a_mount_with_a_secret(visit, site, article):
    visitor = visit(f"{site}/a/b/", http_credentials={"username": "", "password": "s3cret"})
    assert "Marlow" in visitor.paste(article)


def test_a_wrong_password_gets_a_sentence(visit, site):
    visitor = visit(f"{site}/a/b/", wait=False, http_credentials={"username": "", "password": "x"})
    text = visitor.find("body").inner_text()
    assert "password" in text and "{" not in text


def test_in_a_frame_it_asks_for_a_height_and_copies_without_the_right_to(visit, site, article):
    visitor = visit(f"{site}/space", wait=False)
    visitor.within(visitor.page.frame_locator("iframe"))
    visitor.page.wait_for_function("document.querySelector('iframe').offsetHeight >= 680")
    summary = visitor.ready().paste(article)
    visitor.button("Copy").click()
    expect(visitor.button("Copied")).to_be_visible()
    visitor.box.press("ControlOrMeta+v")
    expect(visitor.box).to_have_value(summary)
    assert visitor.page.locator("iframe").bounding_box()["height"] < 800

    assert visitor.reload().reply() == summary
    visitor.page.add_init_script("{ const now = Date.now; Date.now = () => now() + 61_000; }")
    assert visitor.reload().replies.count() == 0


def test_a_dropped_folder_is_read(visitor, texts, tmp_path):
    def drop(folder):
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            session.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})

    session = visitor.page.context.new_cdp_session(visitor.page)
    (tmp_path / "more").mkdir()
    drop(tmp_path)
    expect(visitor.problem).to_have_text("That folder holds no files.")
    for name, text in ("a.txt", "bridge"), ("more/b.txt", "reef"), (".hidden", "flood"):
        (tmp_path / name).write_text(texts[text], "utf-8")
    drop(tmp_path)
    expect(visitor.texts).to_have_text(["a.txt", "b.txt"])


def test_a_browser_like_older_safari(visit, article):
    lacking = "delete CSS.highlights; delete window.Highlight; delete Intl.Segmenter; delete String.prototype.toWellFormed"
    visitor = visit(script=lacking)
    visitor.write("東京")
    visitor.box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(visitor.box).to_have_value("東京")
    visitor.box.clear()
    assert "Marlow" in visitor.paste(article)
    assert "Helen Okafor" in visitor.ask("Who is the mayor?")
    expect(visitor.source.locator(".gist-evidence")).to_contain_text("Mayor Helen Okafor")
    shorthands = visitor.page.evaluate("""() => document.querySelector(".gist").previousSibling
        .textContent.match(/text-decoration: [^;]*/g)""")
    assert all(len(each.split()) == 2 for each in shorthands)
