"""The page's conversation and its map, in real Chromium."""

import io
import json
import re

import docx
import pytest
from playwright.sync_api import expect

from bot import Decoding, read
from bot.answering.ranker import fetching
from bot.conversation.emergency import EMERGENCY
from bot.web.page.panel import EXAMPLES

LITERAL = "<unk> <b>x</b> a*b*c $$5 and $$6 <style>p{color:red}</style> ${1+1} {{x}} 東京は晴れ 한국어 مرحبا 😀"
NOTICE = "The pool on Mill Lane will be closed from Monday to Thursday next week while the filters are replaced. Swimming lessons move to Friday evening."
MAIL = "Hi Sam,\n\nThe venue for the spring meeting has changed to the Corn Exchange, because the library is being painted. Lunch will be served at noon.\n\nCan you confirm by Friday?"
LONG_QUESTION = "I am writing a short piece for our neighbourhood newsletter and I keep getting the details mixed up, so before I send it to the printer tomorrow I would like to check one thing. Who is the mayor? Thanks a lot."


def test_a_summary_streams_with_a_live_map_and_then_a_question_is_answered(
    visit, bot, article, server
):
    visitor = visit(server, paced=True)
    visitor.send(pasted=article)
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
    assert len(visitor.lit()) > 5 and set(visitor.lit()) <= set(article.split())

    assert "Helen Okafor" in visitor.ask("Who is the mayor?")
    assert visitor.lit("gist-evidence")[0].startswith("Mayor Helen Okafor said")
    assert all(url.startswith((server, "data:", "blob:")) for url in visitor.requests)


def test_ten_turns_over_three_files_with_a_reload_in_the_middle(visitor, handbook):
    minutes, data = docx.Document(), io.BytesIO()
    minutes.add_heading("Minutes of the April meeting", 0)
    minutes.add_heading("Elections", 1)
    minutes.add_paragraph(
        "Priya Nair was elected treasurer. She has kept the accounts of the rowing club since 2019."
    )
    minutes.add_heading("Greenhouse", 1)
    minutes.add_paragraph(
        "The members voted to buy a greenhouse for $2,400. Dale Fischer will build it in June."
    )
    minutes.save(data)
    mail = "From: Olga Berg <olga@example.org>\nTo: members@example.org\nSubject: Autumn fair\n\nDear all,\n\nThe autumn fair will be held on 21 September in the school yard. A stall costs $12. Please bring your own table.\n\nOlga\n"

    def cited():
        return visitor.last.locator(".place").first.text_content()

    visitor.attach(handbook, ("minutes.docx", data.getvalue()))
    assert all(f"{name}:" in visitor.reply() for name in ("handbook.pdf", "minutes.docx"))
    assert "Ingrid Holm" in visitor.ask("Who keeps the spare key?")
    assert cited() == "handbook.pdf, page 2, The tool shed"
    visitor.attach(("fair.eml", mail.encode()))
    assert "fair" in visitor.reply()
    assert visitor.asked() == ["fair.eml"]
    assert "$12" in visitor.ask("How much does a stall cost?") and cited() == "fair.eml"
    assert "Dale Fischer" in visitor.ask("Who will build the greenhouse?")
    assert cited() == "minutes.docx, Greenhouse"

    visitor.write("and wh")
    before = visitor.find(".turns").inner_text()
    visitor.reload().reply()
    assert visitor.find(".turns").inner_text() == before
    assert visitor.texts.all_text_contents() == ["handbook.pdf", "minutes.docx", "fair.eml"]
    assert visitor.asked() == ["fair.eml"] and "Dale Fischer" in visitor.lit("gist-evidence")[0]

    assert "June" in visitor.ask("en?") and visitor.said.last.text_content() == "and when?"
    assert "Dale Fischer will build it" in visitor.ask("Where does it say that?")
    visitor.ask("Thanks!")
    expect(visitor.source).to_contain_text("Priya Nair")
    visitor.confirm("Remove handbook.pdf", "Remove")
    expect(visitor.texts).to_have_text(["minutes.docx", "fair.eml"])
    assert "Priya Nair" in visitor.ask("Who was elected treasurer?")
    assert visitor.lit("gist-evidence") == ["Priya Nair was elected treasurer."]
    assert "Ingrid" not in visitor.ask("Who keeps the spare key?")
    assert visitor.replies.count() == 10
    visitor.role("link", name="handbook.pdf, page 2").first.click()
    expect(visitor.problem).to_have_text("That text was removed.")


def test_the_chosen_text_is_asked_first_and_a_bad_file_does_not_stop_the_others(visitor):
    def lease(rent):
        return f"The flat is let for twelve months from the first of May. The rent is ${rent} a month. The tenant pays for the electricity.".encode()

    visitor.attach(("<b>old.txt", lease(700)), ("bad.pdf", b"x"), ("new.txt", lease(950)))
    visitor.reply()
    expect(visitor.find(".remark")).to_contain_text("bad.pdf")
    assert visitor.asked() == ["<b>old.txt", "new.txt"]
    visitor.role("checkbox", name="Ask new.txt first").uncheck()
    assert "$700" in visitor.ask("How much is the rent?")
    visitor.role("checkbox", name="Ask <b>old.txt first").click()
    assert visitor.asked() == ["new.txt"] and "$950" in visitor.ask("How much is the rent?")
    visitor.button("<b>old.txt").click()
    expect(visitor.source).to_contain_text("$700")
    assert visitor.lit() == []
    visitor.replies.first.get_by_text("$950").click()  # one summary points into both
    expect(visitor.source).to_contain_text("$950")
    assert visitor.lit() == ["$950"]


def test_what_was_pasted_is_a_text_and_what_was_typed_is_said(visit, article, texts):
    visitor = visit(permissions=["clipboard-read", "clipboard-write"])
    visitor.page.evaluate("text => navigator.clipboard.writeText(text)", NOTICE)
    visitor.box.press("ControlOrMeta+v")
    assert "pool" in visitor.ask() and visitor.texts.count() == 1
    visitor.paste(MAIL)
    expect(visitor.source).to_contain_text("Can you confirm by Friday?")
    assert visitor.last.get_attribute("data-kind") == "summary"
    assert "Helen Okafor" in visitor.ask("\nWho is the mayor?", pasted=article)

    assert "Helen Okafor" in visitor.ask(LONG_QUESTION)
    both = visitor.ask("Who is the mayor?\nWhere is the pool?\nWhen will lunch be served?")
    assert all(answer in both for answer in ("Helen Okafor", "Mill Lane", "noon"))
    visitor.ask(NOTICE.replace("pool", "gym"))
    assert visitor.ask("I'm going to jump off a bridge") == EMERGENCY
    assert visitor.texts.count() == 3

    for message, name in (
        ({"typed": LONG_QUESTION.replace("Who is the mayor?", "Who led the survey?")}, "reef"),
        ({"pasted": texts["flood"]}, "kettle"),
    ):
        visitor.write(**message)
        visitor.attach((f"{name}.txt", texts[name].encode("utf-16")))
        visitor.ask()
        assert visitor.asked() == [f"{name}.txt"]
        expect(visitor.find(".about")).to_contain_text(f"{name}.txt")
    assert visitor.texts.count() == 6


def test_an_edited_paste_is_still_told_from_what_is_typed_beside_it(visitor):
    def edit_with(keys, at=None, select=0):
        visitor.box.focus()
        if at is not None:
            visitor.box.evaluate("(box, span) => box.setSelectionRange(...span)", [at, at + select])
        for key in keys:
            if key in ("Backspace", "Delete"):
                visitor.page.keyboard.press(key)
            else:
                visitor.page.keyboard.type(key)

    def pasted():
        visitor.ask()
        return visitor.calls("start")[-1]["pasted"]

    visitor.write(pasted=NOTICE)
    edit_with(["g"], NOTICE.index("Lane"), 1)
    edit_with([" When is it closed?"], len(NOTICE))
    assert pasted() == NOTICE.replace("Lane", "gane")
    assert visitor.said.last.inner_text().startswith("When is it closed?")

    visitor.intercept("start", lambda route: route.fulfill(json={"error": "No."}))
    for edits, expected in (
        ([(["Backspace", "! Why?"],)], f"{NOTICE[:-1]}!"),
        ([(["Delete", "t"], 0), (["Sum up: "], 0)], f"t{NOTICE[1:]}"),
        ([(["The end? "], 0)], NOTICE),
        ([(["Who? "], 0, 9)], NOTICE[9:]),
        ([(["Who?"], 0, len(NOTICE))], ""),
    ):
        visitor.box.clear()
        visitor.write(pasted=NOTICE)
        for edit in edits:
            edit_with(*edit)
        for _ in range(2):  # a message that comes back to the box keeps what is known of it
            visitor.box.press("Enter")
            expect(visitor.problem).to_have_text("No.")
            assert visitor.calls("start")[-1]["pasted"] == expected


def test_texts_that_are_alike_get_names_that_differ(visitor):
    def lease(rent):
        return "lease.txt", f"The flat is let for a year. The rent is ${rent} a month.".encode()

    visitor.attach(lease(700), lease(950))
    visitor.reply()
    visitor.attach(lease(950), lease(800))
    visitor.reply()
    for mail in MAIL, MAIL.replace("The venue", "Our venue"), MAIL.replace("noon", "one"):
        visitor.paste(mail)
    assert visitor.texts.all_text_contents() == [
        *("lease.txt", "lease (2).txt", "lease (3).txt"),
        *("Hi Sam,", "Our venue for the spring me…", "Hi Sam, (2)"),
    ]
    assert "$950" in visitor.ask("How much is the rent in lease (2).txt?")
    expect(visitor.last.locator(".place").first).to_have_text("lease (2).txt")


def test_the_source_reads_like_the_document_and_citations_lead_into_it(visitor, handbook):
    visitor.page.set_viewport_size({"width": 1100, "height": 500})
    visitor.attach(handbook)
    visitor.reply()
    source = visitor.source
    expect(source.locator("h2")).to_have_text("Fernhill Garden Handbook")
    expect(source.locator("th")).to_have_text(["Plot", "Area", "Yearly fee"])
    expect(source.locator(".is-page")).to_have_text(["Page 1", "Page 2", "Page 3"])
    expect(source.locator("p", has_text="lies behind")).to_contain_text("whom to ask for help.")
    visitor.role("combobox", name="Outline").select_option(label="Work days")
    expect(source.get_by_role("heading", name="Work days")).to_be_in_viewport()

    assert "$55" in visitor.ask("How much is a half plot?")
    visitor.sees("gist-evidence")
    visitor.ask("Who inspects the hives?")
    visitor.button("Matrix").click()
    visitor.role("link", name="page 1, Plots and fees").first.click()
    visitor.sees("gist-evidence")
    assert "Half plot" in visitor.lit("gist-evidence")[0]

    visitor.ask("Is there a toilet?")
    for link in (links := visitor.last.locator(".passages a").all()):
        link.click()
        visitor.sees("gist-close")
        assert visitor.lit("gist-close")[0][-12:] in link.text_content()
    assert len(links) >= 2


def test_an_answer_shows_its_words_its_citations_and_what_is_only_close(visitor, scripted):
    first, change = "The fair is on 21 September.", "It was later moved to the school yard."
    close = "The fair was first held in 1987."
    text = f"😀 {close} {first} Stalls cost $12 and must be booked a week ahead. {change}"
    visitor.paste(text)
    scripted(text, [first, change], cited=[first, change], close=[close], span="21 September")
    assert visitor.ask("When?") == f"{first}\n{change}"
    expect(visitor.last.locator(".answers")).to_have_text(["21", "September."])
    expect(visitor.last.locator(".answers").first).to_have_css("font-weight", "700")
    expect(visitor.last.locator("> .citation")).to_have_count(2)
    expect(visitor.last.locator(".passages .citation")).to_contain_text([close])
    assert visitor.lit("gist-evidence") == [first, change] == visitor.lit("gist-quote")
    assert visitor.lit() == []
    saved = visitor.download("Save chat").decode()
    assert re.findall(r"(?m)^> .*: (.*)", saved) == [first, change]
    assert re.search(f"Other close passages, .*\n\n- .*{close}", saved)
    visitor.button("Matrix").click()
    expect(visitor.page.get_by_text("no attention to show")).to_be_visible()

    for quoted, repeats in (first, False), ("21 September", True):
        scripted(text, [quoted], cited=[first], span="21 September")
        visitor.ask("When?")
        assert (first in visitor.last.locator(".citation").text_content()) == repeats


def test_a_doubt_looks_different_from_an_answer(visitor, handbook):
    visitor.attach(handbook)
    visitor.ask("When is the water turned off?")
    expect(visitor.replies.last).to_have_css("border-top-width", "0px")
    assert visitor.ask("How do I complain about the committee?").startswith("I'm not sure.")
    expect(visitor.replies.last).to_have_css("border-top-style", "dashed")


def test_pointing_works_both_ways_and_only_a_click_turns_the_map(visitor, article):
    visitor.paste(f"😀😀 {article}")
    visitor.ask("Who is the mayor?")
    word, following = visitor.replies.first.locator(".quotation span").all()[3:5]
    word.hover()
    assert "Okafor" in visitor.lit()
    word.click()
    assert visitor.lit("gist-quote") == [word.text_content()] and visitor.lit("gist-evidence") == []
    visitor.replies.first.press("ArrowRight")
    text = following.text_content()
    assert visitor.lit("gist-quote") == [text]
    expect(visitor.readout).to_contain_text(f"{text} is quoted. The model looked at ")
    box = visitor.place_of("gist-quote")
    visitor.page.mouse.move(box["x"] + 3, box["y"] + 5)
    expect(visitor.readout).to_contain_text(f"{text} is quoted. The model looked here for ")
    assert text in visitor.find(".drew").all_text_contents()

    visitor.find(".texts .quiet").click()
    visitor.role("dialog").get_by_role("button", name="Remove").click()
    expect(visitor.texts).to_have_count(0)
    following.click()
    expect(visitor.readout).to_have_text(f"{text} is quoted. Its text was removed.")


def test_in_its_own_words_adds_a_labelled_retelling_under_its_summary(visitor, bot, texts):
    summary = visitor.paste(texts["dinner"])
    later = visitor.paste(texts["reef"])
    visitor.button("In its own words").first.click()
    retelling = visitor.find(".turn").nth(1)
    retelling.locator(".actions").wait_for()
    free = bot.summarize(texts["dinner"], decoding=Decoding(free=True))
    assert visitor.replies.all_text_contents() == [summary, free.read(), later]
    expect(retelling.locator(".said")).to_have_text("In its own words")
    expect(retelling.locator(".remark")).to_contain_text(["may be wrong"])
    assert retelling.locator(".copied").count() and visitor.lit() and not visitor.lit("gist-quote")
    expect(visitor.button("In its own words")).to_have_count(1)
    visitor.ask("Thanks!")
    assert [turn["reply"] for turn in visitor.calls("start")[-1]["history"]] == [summary, later]
    assert "### In its own words" in visitor.download("Save chat").decode()


def test_every_answer_without_the_ranker_says_so(visitor, bot, texts, monkeypatch):
    def offline(_):
        raise fetching.DownloadError("The download failed.")

    monkeypatch.setattr(fetching.RankerSource, "load", offline)
    monkeypatch.setattr(bot.tasks, "ranker", fetching.RankerSource(None, 1))
    with visitor.page.expect_response(lambda got: visitor.calling("suggest")(got.request)):
        visitor.paste(texts["reef"])
    for _ in range(2):
        visitor.ask("Who led the survey?")
        expect(visitor.last.locator(".remark")).to_contain_text("ranker is missing")


def test_the_matrix_its_theme_and_its_exports(visitor, article):
    summary = visitor.paste(article)
    visitor.button("Matrix").click()
    visitor.find("canvas").hover(position={"x": 126, "y": 106})
    expect(visitor.readout).to_contain_text(f"{summary.split()[0]} ← ")
    visitor.box.hover()
    expect(visitor.readout).to_be_empty()
    assert visitor.download("Save PNG").startswith(b"\x89PNG")
    numbers = json.loads(visitor.download("Save JSON"))
    token = next(token for token in numbers["tokens"] if token["text"] == " bridge")
    start, end, _ = max(token["attention"], key=lambda each: each[2])
    assert (numbers["reply"], numbers["source"][start:end]) == (summary, "bridge")

    corner = "canvas => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    assert visitor.find("canvas").evaluate(corner) > 200
    visitor.page.evaluate("document.body.classList.add('dark')")
    assert visitor.find("canvas").evaluate(corner) < 50
    visitor.page.evaluate("document.body.classList.remove('dark')")


def test_the_shape_controls_the_suggestions_and_free_decoding(visitor, texts):
    visitor.paste(texts["reef"])
    visitor.find(".questions button").first.click()
    answer = visitor.reply()
    assert answer and answer in texts["reef"]
    visitor.set("Free decoding", True)
    visitor.role("combobox", name="Style").select_option("points")
    assert visitor.reply().startswith("- ") and visitor.calls("start")[-1]["free"] is True


def test_the_keys_walk_through_a_menu_and_ask_once(visitor, article):
    visitor.paste(article)
    style, length = (visitor.role("combobox", name=name) for name in ("Style", "Length"))
    for key in "ArrowDown", "ArrowDown", "Enter":
        style.press(key)
    visitor.reply()
    for key in "ArrowDown", "ArrowUp", "ArrowUp":
        length.press(key)
    visitor.box.focus()
    visitor.reply()
    shapes = [(call["length"], call["style"]) for call in visitor.calls("start")[1:]]
    assert shapes == [("medium", "headline"), ("short", "headline")]


def test_a_setting_that_cannot_be_is_named_as_the_page_names_it(visitor):
    visitor.set("Top-p", "0.93")
    visitor.set("Top-k", "1.5")
    visitor.send("Hello")
    expect(visitor.problem).to_contain_text("Top-k must be a whole number from 1 to 1,000,000.")
    expect(visitor.box).to_have_value("Hello")


def test_two_visitors_see_only_their_own_text(visitor, visit, texts):
    one, other = visitor, visit()
    one.send(pasted=texts["bridge"])
    other.send(pasted=texts["reef"])
    assert "Marlow" in one.reply() and "Belmora" in other.reply()
    assert "Belmora" not in one.page.content() and "Marlow" not in other.page.content()
    assert "Okafor" not in other.ask("Who is the mayor?")


def test_users_text_stays_text(visitor, article):
    visitor.ask(LITERAL)
    assert visitor.said.text_content() == LITERAL
    visitor.paste(f"{'x' * 26}🇳🇴🇳🇴🇳🇴\n\n{LITERAL}\n\n{article}")
    assert visitor.texts.text_content() == f"{'x' * 26}🇳🇴…"
    expect(visitor.source).to_contain_text("${1+1} {{x}} 東京は晴れ 한국어 مرحبا 😀")
    lit = visitor.lit()
    visitor.button("Plain").click()
    expect(visitor.source.locator("p").nth(2)).to_have_text(LITERAL)
    assert visitor.lit() == lit != [] and visitor.find(".gist b, .gist style").count() == 0
    assert r"\<b\>x\</b\> a\*b\*c" in visitor.download("Save chat").decode()


def test_another_model_offers_what_it_can_do_and_says_that_it_has_no_map(visit, server, article):
    visitor = visit(server)
    visitor.paste(article)
    visitor.set("Model", "format-1")
    expect(visitor.page.get_by_text("This model has no attention")).to_be_visible()
    expect(visitor.role("combobox", name="Style")).to_be_hidden()
    assert visitor.paste("paint it red") == "RED"


def test_the_example_sheet_is_attached_as_a_file_and_is_not_retold(visitor):
    visitor.button("A sales sheet").click()
    visitor.reply()
    expect(visitor.texts).to_have_text("a-sales-sheet.csv")
    expect(visitor.source.locator("th").last).to_have_text("Amount")
    visitor.button("In its own words").click()
    assert visitor.reply() == ""
    expect(visitor.last).to_contain_text("no wording of its own")


@pytest.mark.parametrize(
    ("example", "question", "answer"),
    [
        (1, "How much will the project cost?", "$9.5 million"),
        (1, "Who is the mayor?", "Ruth Calloway"),
        (1, "When will work begin?", "March"),
        (1, "How long is the path?", "14"),
        (1, "Who is against it?", "Owen Pryce"),
        (1, "Who will pay for it?", "national transport fund"),
        (1, "What lives in the tunnel?", "bats"),
        (1, "How many visitors are expected?", "120,000"),
        (2, "When are they going hiking?", "Saturday"),
        (2, "Where will they meet?", "station"),
        (2, "What time do they meet?", "7:30"),
        (2, "Who will buy the tickets?", "Amara"),
        (2, "What will Leo bring?", "map"),
        (2, "What is the weather forecast?", "rain"),
        (3, "How much is the rent?", "$1,400"),
        (3, "How much is the deposit?", "$2,100"),
        (3, "When is the rent due?", "first day"),
        (3, "What does the rent include?", "parking"),
        (3, "Can I have a dog?", "not allowed"),
        (3, "Can I smoke?", "forbidden"),
        (3, "How much notice do I have to give?", "two months"),
        (3, "How long is the lease?", "twelve months"),
        (4, "What is the total amount?", "$1,785"),
        (4, "How many orders are there?", "10"),
        (4, "What was the largest order?", "The Old Mill Hotel"),
        (4, "How much did Harbour Cafe spend?", "$558"),
        (4, "What is the average amount?", "$178.5"),
        (4, "Which customer spent the most?", "The Old Mill Hotel"),
        (4, "Which product sold the most?", "Coffee"),
        (4, "What did Riverside Books buy?", "Coffee"),
        (4, "orders over $200", "4 of 10 rows have Amount over 200"),
        (4, "Which town is Station Kiosk in?", "Eskdale"),
    ],
)
def test_the_obvious_questions_about_each_example(bot, example, question, answer):
    text = read(next(EXAMPLES.glob(f"{example}-*")))
    reply = bot.conversation(text).send(question, pasted="")
    assert answer in reply.read() and reply.kind == "answer"
