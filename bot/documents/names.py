"""What a text is called, and which texts some words call for."""

from collections.abc import Sequence
from pathlib import PurePath

from bot.documents.document import Document
from bot.documents.values import period
from bot.english.figures import whole_number
from bot.english.naming import FROM_THE_END, KINDS
from bot.english.terms import name_in_words, terms, words_of

LONGEST = 100  # characters of a title
OPENING = 300  # characters in which a text without a name or a title says what it is


def names_of(document: Document) -> list[str]:
    """Its file's name, its title, and in words the day that it is named for."""
    stem = PurePath(document.name or "").stem
    names = [name_in_words(stem), document.title.text[:LONGEST] if document.title else ""]
    if (days := period(stem)) and days[0] == days[1]:
        names.append(f"{days[0].day} {days[0]:%B %Y}")
    return list(filter(None, names))


def texts_named(documents: Sequence[Document], words: str, loosely: bool = False) -> list[Document]:
    """By a file's name or a title. Loosely, also by their order, their kind or their opening."""
    wanted, typed = set(terms(name_in_words(words))), words_of(words)
    tests = [
        lambda each: words.lower() in (_name(each), PurePath(_name(each)).name),
        lambda each: wanted and wanted <= set(terms(name_in_words(_name(each)))),
        lambda each: wanted and any(wanted <= set(terms(name)) for name in names_of(each)),
    ]
    if loosely:
        if place := next(
            filter(None, (FROM_THE_END.get(w) or whole_number(w) for w in typed)), None
        ):
            order = documents[place - 1 : place] if place > 0 else documents[place:][:1]
            tests.insert(1, lambda each: each in order)
        marks = {mark for word in typed for mark in KINDS.get(word.removesuffix("s"), "").split()}
        tests.append(
            lambda each: marks & {PurePath(_name(each)).suffix, *(b.kind for b in each.blocks[:5])}
        )
        tests.append(lambda each: wanted and wanted <= set(terms(each.text[:OPENING])))
    return next(filter(None, (list(filter(test, documents)) for test in tests)), [])


def speakers_of(document: Document) -> list[str]:
    return document.keep(_speakers)


def _speakers(document: Document) -> list[str]:
    return list(dict.fromkeys(block.speaker.text for block in document.blocks if block.speaker))


def _name(document: Document) -> str:
    return (document.name or "").lower()
