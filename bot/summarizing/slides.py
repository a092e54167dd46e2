"""A deck's titles, each with its slide's main point."""

from itertools import groupby
from statistics import median

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.quotations import laid_out
from bot.english.sentences import ends_sentence
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import Tokens, page_word
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser
from bot.summarizing.statements import Statement, statements
from bot.summarizing.weights import weights_of

SLIDE = 90  # words that most slides stay under
WORDS = {"short": 60, "medium": 260, "long": 800}
ENDING = 6  # words of an item that may only end the line above it

Slide = tuple[Block | None, list[Statement]]  # its title, and what stands under that


def slides_of(document: Document) -> list[Slide]:
    """None unless the text is a deck: short pages, most of which open with a heading."""
    if document.text.count("\f") < 2:
        return []
    shown = (each for each in document.keep(statements) if not each.block.furniture)
    pages = [list(run) for _, run in groupby(shown, lambda each: document.page(each.block.start))]
    if len(pages) < 2 or median(sum(len(each.words) for each in page) for page in pages) > SLIDE:
        return []
    titles = [page[0].block if page[0].block.is_heading else None for page in pages]
    if page_word(document.name) != "slide" and sum(map(bool, titles)) < 0.6 * len(pages):
        return []
    return [
        (title, [each for each in page if each.block is not title])
        for title, page in zip(titles, pages, strict=True)
    ]


def summarize(request: Request, document: Document, slides: list[Slide], brief: Brief) -> Tokens:
    """Where the words do not reach, the weakest points go first, and then the last titles."""
    said = [each for _, body in slides for each in body]
    chooser = Chooser(weights_of(said), [])
    points = {at: _main_point(chooser, body) for at, (_, body) in enumerate(slides)}
    room, count = brief.words or WORDS[brief.length], 0
    for title, _ in slides[: brief.sentences]:
        if room > 0:
            room, count = room - len(title.text.split() if title else ()), count + 1
    kept = set()
    for at in sorted(range(count), key=lambda at: -max(map(chooser.gain, points[at]), default=0)):
        if (words := sum(len(each.words) for each in points[at])) <= room:
            room -= words
            kept.add(at)
    gap = ""
    for at, (title, _) in enumerate(slides[:count]):
        parts: list[Excerpt | str] = [document.words(title)] if title else []
        if at in kept and points[at]:
            point = laid_out(document, [each.index for each in points[at]])
            if point.text.startswith("- "):
                point = point[2, len(point.text)]
            joint = " " if not title or title.text.endswith(("?", ":", "!", ".")) else ": "
            parts += [joint, Excerpt(point.text.replace("\n", " "), point.origin)]
        if parts:
            yield from quote(Excerpt.join(parts).strip(), document.text, gap + "- ")
            gap = "\n"
    if count < len(slides):
        yield from say(f"\n{len(slides) - count:,} more slides are not listed.")


def _main_point(chooser: Chooser, body: list[Statement]) -> list[Statement]:
    """The weightiest sentence, or on a slide of bare words its first line."""
    if best := max((each for each in body if each.quality), key=chooser.gain, default=None):
        # "A standard for providing" is finished by the items under it.
        under = [each for each in body if best.introduces(each)]
        is_open = not ends_sentence(best.block.text) and all(len(e.words) <= ENDING for e in under)
        return [each for each in best.chain if each in body] + (under if is_open else [])
    return [each for each in body if each.terms and each.block.kind != "row"][:1]
