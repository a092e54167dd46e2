"""Many texts at once: what they share, and a line for each."""

from collections import Counter
from collections.abc import Sequence

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.quotations import laid_out
from bot.documents.texts import Texts
from bot.english.terms import name_in_words, terms
from bot.english.words import LETTERS
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import PULSE, Tokens
from bot.summarizing.brief import Brief
from bot.summarizing.choosing import Chooser
from bot.summarizing.scope import scope
from bot.summarizing.subjects import READ, noun_phrases, subjects
from bot.summarizing.weights import weights_of
from bot.understanding.revisions import revisions

WORDS = {"short": 100, "medium": 300, "long": 900}
LEAST_LINE = 7  # words
LONGEST_LINE = 45
SHARED = 6  # subjects that the opening names


def overview(request: Request, texts: Texts, documents: Sequence[Document], brief: Brief) -> Tokens:
    words = brief.words or WORDS[brief.length]
    listed = documents[: brief.sentences or max(words // LEAST_LINE - 2, 1)]
    for document in request.in_turn(listed):
        yield PULSE
        document.keep(_names)
    request.status.notes += texts.notes(listed)
    yield from say(f"There are {len(documents):,} texts.")
    if shared := _shared(listed):
        yield from say(f" Several of them mention {', '.join(shared)}.")
        words -= len(" ".join(shared).split()) + 8
    for left, document in zip(range(len(listed), 0, -1), listed, strict=True):
        name = texts.name_of(document)
        notice = request.writer.notice(document)
        line = (
            Excerpt.outside(notice)
            if notice
            else _line(document, min(3 * words // left // 2, words - 2 * left, LONGEST_LINE))
        )
        yield from say(f"\n- {name}{':' if line else ''}")
        if line:
            yield from texts.shifted(document, quote(line, document.text, " "))
        words -= 1 + len(f"{name} {line.text if line else ''}".split())
    if len(listed) < len(documents):
        yield from say(f"\n{len(documents) - len(listed):,} more are not listed. Ask about any.")


def _line(document: Document, words: int) -> Excerpt | None:
    """The sentence that best says what a text is, if it fits. Else its title, or its subjects."""
    body = scope(document, None)[:READ]
    title = document.words(document.title, labelled=False) if document.title else None
    said = [each for each in body if each.quality >= 0.8 and each.block.kind != "item"]
    is_news = title and not set(terms(title.text)) <= set(terms(name_in_words(document.name or "")))
    if said:
        first = Chooser(weights_of(said), terms(title.text) if title else []).opening()
        sentence = laid_out(document, [each.index for each in first.chain])
        line = Excerpt.join([title, ". ", sentence]) if title and is_news else sentence
        if len(line.text.split()) <= words and not revisions(document, first.index):
            return Excerpt(line.text.replace("\n", " "), line.origin)
    if title:
        return title if is_news and len(title.text.split()) <= 2 * words else None
    if tables := [table for table in document.tables if table.header and not said]:
        return Excerpt.outside(f"A table of {len(tables[0].rows):,} rows.")
    return subjects(document, body, count=min(max(words // 3, 1), 4))


def _shared(documents: Sequence[Document]) -> list[str]:
    """The names, and the words of titles, that most of the texts have."""
    counts = Counter(name for each in documents for name in each.keep(_names))
    spelled = {name.lower(): name for name, _ in counts.most_common()[::-1]}
    often = Counter(name for each in documents for name in {n.lower() for n in each.keep(_names)})
    return [
        spelled[name]
        for name, count in often.most_common(SHARED)
        if count > max(len(documents) / 12, 1)
    ]


def _names(document: Document) -> list[str]:
    body = (each for each in scope(document, None)[:READ] if each.quality)
    sentences = (document.sentences.join([each.index]) for each in body)
    found = [
        phrase.text
        for each in sentences
        for phrase in noun_phrases(each)
        if phrase.text[0].isupper() and phrase.origin[0] > each.origin[0]
    ]
    titled = LETTERS.findall(document.title.text if document.title else "")
    return list(dict.fromkeys([*found, *(word for word in titled if word[2:] and terms(word))]))
