"""A few words that name what a text is about. They hold no verb, so they assert nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from bot.documents.document import Document
from bot.documents.excerpt import Excerpt, Span
from bot.english.terms import DETERMINERS, IRREGULAR, PREPOSITIONS, term, terms
from bot.english.words import WORD
from bot.summarizing.statements import Statement

LONGEST_NAME = 4  # words
READ = 40  # sentences


def subjects(
    document: Document,
    body: Sequence[Statement],
    count: int = 3,
    pull: Callable[[Span], float] = lambda span: 0,
) -> Excerpt | None:
    """Such as "Marlow, central bridge and repairs". `pull` is the model's attention to a span."""
    counts = Counter(stem for each in body for stem in set(each.terms))
    scored = [
        (
            (sum(counts[stem] for stem in terms(phrase.text)) ** 0.5 / (1 + at / 4))
            + 10 * pull(span),
            span,
            phrase,
        )
        for at, each in enumerate(body[:READ])
        for phrase in noun_phrases(document.sentences.join([each.index]))
        if (span := phrase.extent())
    ]
    chosen: dict[Span, Excerpt] = {}
    named: set[str] = set()
    for _, span, phrase in sorted(scored, key=lambda each: -each[0]):
        if len(chosen) < count and named.isdisjoint(own := terms(phrase.text)):
            chosen[span] = phrase
            named.update(own)
    return listed([chosen[span] for span in sorted(chosen)]) if chosen else None


def listed(phrases: Sequence[Excerpt]) -> Excerpt:
    *first, last = phrases
    parts = [part for phrase in first for part in (phrase, ", ")]
    return Excerpt.join([*parts[:-1], " and ", last]) if first else last


def noun_phrases(sentence: Excerpt) -> Iterator[Excerpt]:
    """Names, and the words after "the" or "of" as far as none of them looks like a verb."""
    found, at = list(WORD.finditer(sentence.text)), 0
    words = [each[0] for each in found]

    def goes_on(at: int) -> bool:
        adjoins = at < len(found) and (not at or found[at].start() == found[at - 1].end() + 1)
        return adjoins and words[at][0].isalpha() and bool(term(words[at].lower()))

    while at < len(found):
        stop, is_name = at + 1, words[at][0].isupper() and (at > 0 or "".join(words[1:2]).istitle())
        # A sentence's first word is its subject, unless an object follows it: "Keep the receipt".
        is_led = words[at - 1].lower() in DETERMINERS | PREPOSITIONS - {"to"} if at else goes_on(1)
        if goes_on(at) and (is_name or is_led):
            last = at + LONGEST_NAME if is_name else stop
            while stop < last and goes_on(stop) and words[stop][0].isupper():
                stop += 1
            if not is_name and goes_on(stop) and not words[at].endswith("s"):
                stop += not _may_be_verb(words[stop], words[stop + 1 :])
            yield sentence[found[at].start(), found[stop - 1].end()]
        at = stop


def _may_be_verb(word: str, following: list[str]) -> bool:
    has_object = bool(following) and following[0].lower() not in PREPOSITIONS
    return word.endswith(("ed", "ing")) or word in IRREGULAR or (word.endswith("s") and has_object)
