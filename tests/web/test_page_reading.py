"""The pane beside the chat: a file's own pages, tables, and the reader's place."""

import io
import re

import httpx
import pptx
import pypdfium2
import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from bot.web.store import Store

MONTHS = "January February March April May June July August September October November December"
KEY = "The spare key is kept by Ingrid Holm."
WHERE = "Who keeps the spare key?"


def ledger(pages, key_on, turned=0):
    """A PDF whose only red words are `KEY`. They are upright if a viewer turns the page."""
    canvas = Canvas(data := io.BytesIO(), pagesize=(600, 600))
    for number in range(1, pages + 1):
        canvas.setFont("Helvetica", 16)
        canvas.drawString(
            60, 400, f"Depot {number} received {number * 7} crates of tiles in the spring."
        )
        if number == key_on:
            canvas.setFillColorRGB(1, 0, 0)
            canvas.drawString(200, 150, KEY)
        canvas.setPageRotation(turned)
        canvas.showPage()
    canvas.save()
    return "ledger.pdf", data.getvalue()


def scan(file):
    pypdfium2.PdfDocument(file[1])[0].render(1.5).to_pil().save(data := io.BytesIO(), "PNG")
    return "scan.png", data.getvalue()


def red_words(visitor):
    """Their edges on the screen, by the pixels of the pages' pictures."""
    return visitor.source.evaluate("""pane => [...pane.querySelectorAll("img")].flatMap(image => {
        const {x, y, width, height} = image.getBoundingClientRect(), [w, h] = [width | 0, height | 0];
        const pen = new OffscreenCanvas(w, h).getContext("2d");
        pen.drawImage(image, 0, 0, w, h);
        const {data} = pen.getImageData(0, 0, w, h), xs = [], ys = [];
        for (let at = 0; at < w * h; at++) {
            if (data[4 * at] - data[4 * at + 1] > 100) xs.push(x + at % w), ys.push(y + at / w);
        }
        return xs.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : [];
    })""")


def evidence_edges(visitor):
    visitor.sees("gist-evidence")
    box = visitor.find(".mark.gist-evidence").bounding_box()
    return [box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]


@pytest.mark.parametrize(
    "make",
    [lambda: ledger(3, 3), lambda: ledger(3, 2, turned=90), lambda: scan(ledger(1, 1))],
    ids=["upright", "turned", "scan"],
)
def test_original_lights_the_printed_words(visitor, make):
    visitor.attach(make())
    visitor.reply()
    visitor.button("Original").click()
    visitor.ask(WHERE)
    assert evidence_edges(visitor) == pytest.approx(red_words(visitor), abs=8)
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.button("Zoom in").click()
    visitor.last.get_by_role("link").first.click()
    assert evidence_edges(visitor) == pytest.approx(red_words(visitor), abs=8)


def test_pointing_the_outline_and_a_streaming_reply_work_in_original(visitor, handbook):
    visitor.attach(handbook)
    visitor.reply()
    visitor.button("Original").click()
    visitor.role("combobox", name="Outline").select_option(label="Page 3")
    expect(visitor.role("img", name="Page 3")).to_be_in_viewport(ratio=0.5)

    visitor.set("Show replies instantly", False)
    visitor.role("combobox", name="Length").select_option("long")
    visitor.page.wait_for_function(
        "document.querySelector('[aria-busy=true] .words span') && document.querySelector('.mark.gist-5')"
    )
    visitor.box.press("Escape")
    visitor.set("Show replies instantly", True)

    visitor.ask(WHERE)
    visitor.replies.last.get_by_text("Ingrid", exact=True).hover()
    visitor.sees("gist-5")
    box = visitor.find(".mark.gist-5").bounding_box()
    visitor.page.mouse.move(box["x"] + 9, box["y"] + 5)
    expect(visitor.find(".mark.gist-pointer")).to_have_count(1)
    expect(visitor.readout).to_have_text(re.compile("^Ingrid .*looked here for Ingrid"))


def test_of_500_pages_only_those_in_sight_are_drawn(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.write(WHERE)
    visitor.attach(ledger(500, 437))
    visitor.ask()
    visitor.button("Original").click()
    visitor.sees("gist-evidence")
    assert {call["number"] for call in visitor.calls("picture")} <= set(range(435, 440))
    visitor.page.set_viewport_size({"width": 844, "height": 390})
    visitor.scrolled()
    expect(visitor.role("img", name="Page 437")).to_be_in_viewport()
    visitor.source.evaluate("""async pane => {
        for (let step = 50; step--; await new Promise(requestAnimationFrame)) pane.scrollTop = step * 3000;
    }""")
    expect(visitor.role("img", name="Page 1", exact=True)).to_be_in_viewport()
    assert len(visitor.calls("picture")) < 60 and visitor.source.locator("img").count() <= 12


def test_a_file_is_reached_only_by_its_own_key_and_goes_with_clear(
    visitor, address, handbook, eventually
):
    def picture(key):
        body = {
            **visitor.bodies[0],
            "fn_name": "picture",
            "data": {"key": key, "number": 1, "width": 99},
        }
        return httpx.post(f"{address}/gradio_api/component_server/", json=body).json()

    keys = []
    for _ in range(2):  # as two visitors would, who share its text's key
        visitor.start_over()
        visitor.attach(handbook)
        visitor.reply()
        visitor.button("Original").click()
        expect(visitor.role("img", name="Page 1")).to_be_visible()
        keys.append(visitor.calls("picture")[0]["key"])
    assert keys[0] != keys[1] and "picture" in picture(keys[1])
    assert picture(keys[0]) == picture(visitor.calls("draw")[0]["key"]) == {"gone": True}
    visitor.confirm("Clear")
    eventually(lambda: picture(keys[1]) == {"gone": True})
    assert visitor.find(".gist img").count() == 0


def test_after_a_reload_and_a_restart_original_says_what_it_needs(visitor, handbook, monkeypatch):
    def choose(name, data):
        with visitor.page.expect_file_chooser() as chooser:
            visitor.button("Choose the file").click()
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": data})

    def lose_files():
        known, get = {call["key"] for call in visitor.calls("picture")}, Store.get
        monkeypatch.setattr(
            Store, "get", lambda store, key: None if key in known else get(store, key)
        )
        visitor.page.set_viewport_size({"width": 1280 + 500 * len(known), "height": 720})  # redraws

    visitor.write(WHERE)
    visitor.attach(handbook)
    visitor.ask()
    visitor.button("Original").click()
    visitor.sees("gist-evidence")
    lose_files()
    visitor.button("Send it again").click()  # the browser still has it
    visitor.sees("gist-evidence")
    expect(visitor.find(".missing")).to_be_hidden()

    visitor.reload().reply()
    visitor.sees("gist-evidence")
    expect(visitor.button("Original")).to_have_attribute("aria-pressed", "true")
    lose_files()
    expect(visitor.find(".missing")).to_contain_text("Original needs handbook.pdf again.")
    choose(*ledger(1, 1))
    expect(visitor.find(".missing")).to_contain_text("ledger.pdf is not the file")
    visitor.button("Source").click()
    visitor.sees("gist-evidence")
    visitor.button("Original").click()
    choose("renamed.pdf", handbook[1])
    expect(visitor.find(".missing")).to_be_hidden()
    visitor.sees("gist-evidence")
    assert visitor.replies.count() == 1


def test_a_layout_or_a_page_that_failed_is_asked_for_again(visitor, handbook):
    visitor.intercept("draw", lambda route: route.abort(), times=1)
    visitor.intercept("picture", lambda route: route.fulfill(json={"error": "Busy."}), times=1)
    visitor.attach(handbook)
    expect(visitor.source.locator("th").first).to_have_text("Plot")
    assert len(visitor.calls("draw")) == 2
    visitor.button("Original").click()
    expect(visitor.role("img", name="Page 1")).to_be_visible()


def test_a_far_cell_comes_into_sight_under_its_header_and_the_pane_stays_still(visitor, scripted):
    rows = [[f"Depot {n}", *(str(n * 100 + m) for m in range(12))] for n in range(1, 401)]
    text = "\n".join(",".join(row) for row in [["Branch", *MONTHS.split()], *rows])
    row = ",".join(rows[299])
    visitor.paste(text)
    scripted(text, ["Branch", "Depot 300", "November", "30010"], cited=[row], span="30010")
    visitor.ask("And November?")
    expect(visitor.source.get_by_text("30010", exact=True)).to_be_in_viewport(ratio=1)
    expect(visitor.source.get_by_text("November").nth(1)).to_be_in_viewport(ratio=0.9)
    top = visitor.scrolled()
    for word in "Branch", "Depot", "November", "30010":
        visitor.replies.last.get_by_text(word, exact=True).hover()
        assert visitor.scrolled() == top
        visitor.sees("gist-quote")

    cells = [cells[12] for cells in rows[349:]]
    scripted(text, [], said="Their sum is large.", cells=cells)
    visitor.ask("And the sum?")
    assert visitor.lit("gist-cell") == cells
    expect(visitor.source.get_by_text(cells[0], exact=True)).to_be_in_viewport(ratio=1)


def test_the_place_is_kept_and_the_outline_works_in_each_view(visitor, handbook):
    def heading(name):
        return visitor.source.get_by_text(re.compile(rf"^\W*{name}$"))

    visitor.page.set_viewport_size({"width": 1000, "height": 400})
    visitor.attach(handbook, ("other.txt", b"The gate is green."))
    visitor.reply()
    outline = visitor.role("combobox", name="Outline")
    outline.select_option(label="Bees")
    for view in "Plain", "Source", "Matrix", "Source", "Original", "Plain":
        visitor.button(view).click()
        if view in ("Plain", "Source"):
            expect(heading("Bees")).to_be_in_viewport()
    outline.select_option(label="Opening hours")
    expect(heading("Opening hours")).to_be_in_viewport()

    visitor.scrolled()
    heading("Work days").evaluate("node => node.scrollIntoView()")  # as a reader scrolls
    for button in "Source", "other.txt", "handbook.pdf", "Matrix", "Source":
        visitor.button(button).click()
    expect(heading("Work days")).to_be_in_viewport()
    visitor.button("Original").click()
    outline.select_option(label="Giving up a plot")
    expect(visitor.role("img", name="Page 3")).to_be_in_viewport()
    outline.select_option(label="Water")
    expect(visitor.role("img", name="Page 2")).to_be_in_viewport()
    visitor.scrolled()
    visitor.source.evaluate("pane => pane.scrollTop += 170")
    visitor.button("Matrix").click()
    visitor.button("Source").click()
    expect(heading("Bees")).to_be_in_viewport()
    visitor.button("Matrix").click()
    outline.select_option(label="Welcome")
    expect(heading("Welcome")).to_be_in_viewport()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_plain_has_the_files_own_lines(visitor, ending):
    lines = ["The gate is green.", "It opens at six.", "", "", "  Dogs stay outside."]
    visitor.attach(("gate.txt", ending.join(lines).encode()))
    visitor.reply()
    visitor.button("Plain").click()
    assert visitor.source.locator("p").all_text_contents() == lines


def test_struck_text_is_drawn_struck(visitor):
    visitor.attach(("fee.md", b"The fee is ~~$5~~ $7 a month, ~~due in May~~."))
    visitor.reply()
    expect(visitor.source).to_have_text("The fee is $5 $7 a month, due in May.")
    expect(visitor.source.locator("s")).to_have_text(["$5", "due in May"])


def test_slides_are_called_slides(visitor):
    deck = pptx.Presentation()
    for title, body in ("Gate", "The gate is green."), ("Key", KEY):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    deck.save(data := io.BytesIO())
    visitor.write(WHERE)
    visitor.attach(("deck.pptx", data.getvalue()))
    visitor.ask()
    expect(visitor.source.locator(".is-page")).to_have_text(["Slide 1", "Slide 2"])
    expect(visitor.last.locator(".place").first).to_contain_text("deck.pptx, slide 2")
    assert visitor.find("optgroup[label=Slides]").count() == 1
    expect(visitor.button("Original")).to_be_hidden()
