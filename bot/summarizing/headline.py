"""A headline keeps its source's subject, negation and figures, or gives way to the text's title."""

from bot.documents.document import Document
from bot.english.terms import AUXILIARIES, is_negation, term, words_of
from bot.generation.quoting import quote
from bot.generation.request import Request
from bot.generation.rules import UNWRITTEN, Rules
from bot.reply import Tokens
from bot.summarizing import summary
from bot.summarizing.brief import Brief
from bot.summarizing.cuts import ATTRIBUTIONS, CONDITIONS, cuts
from bot.summarizing.topics import matter
from tokenizer import BREAK

SOURCE = 174  # pieces, as in training
# Without one of these, what may be becomes what is.
HEDGES = CONDITIONS | {"may", "might", "could", "would", "more", "than"}


def headline(request: Request, document: Document, brief: Brief) -> Tokens:
    sentences, writer = document.sentences, request.writer
    opening, room = [], min(SOURCE, writer.room)
    for each in (each for each in matter(document, brief.about) if each.quality):
        if (room := room - document.keep(writer.sizes)[each.index]) < 0:
            break
        opening.append(each)
    if opening:
        window = writer.window("headline", sentences.join([each.index for each in opening]))
        rules = Rules(40, min_pieces=3, no_repeat=2, banned=(*UNWRITTEN, BREAK))
        sources = [cuts(sentences.join([e.index]))[-1].text for e in opening if not e.needs]
        for steps in request.with_beams().finished(window, rules):
            tokens = list(window.tokens(steps))
            said = "".join(token.text for token in tokens)
            if request.decoding.free or any(keeps_to(said, source) for source in sources):
                yield from tokens
                return
    if document.title and not brief.about:
        yield from quote(document.words(document.title, labelled=False), document.text)
    else:
        yield from summary.one_sentence(request, document, brief.about)


def keeps_to(said: str, sentence: str) -> bool:
    """Whether a headline is the start of a sentence, less a word or two that only describe."""
    wanted, source = _marks(said), _marks(sentence)
    if len(wanted) < 4 or not ATTRIBUTIONS.isdisjoint(words_of(sentence)):
        return False
    places = iter(range(len(source)))
    found = [next((at for at in places if source[at] == mark), None) for mark in wanted]
    if (last := found[-1]) is None or (found[0] or 0) > 1:
        return False
    left_out = [mark for at, mark in enumerate(source) if at not in found]
    skipped = [mark for at, mark in enumerate(source[:last]) if at not in found]
    turns = any(mark == "not" or mark in HEDGES for mark in left_out)
    return len(skipped) <= 2 and not turns and not any(mark[0].isdigit() for mark in skipped)


def _marks(text: str) -> list[str]:
    """Its terms, with each word that turns or hedges it."""
    marks = (
        "not"
        if is_negation(word)
        else word
        if word in HEDGES
        else ""
        if word in AUXILIARIES
        else term(word)
        for word in words_of(text)
    )
    return list(filter(None, marks))
