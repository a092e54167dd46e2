"""Find what a document says to a question: a span, a list, a deciding sentence, or nothing."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from bot.answering.index import Index, index_of
from bot.answering.lists import Section
from bot.answering.span import Reading, read_passage
from bot.documents.document import Document
from bot.documents.excerpt import Excerpt
from bot.documents.terms import NEGATION, terms
from bot.generation.quoting import quote, say
from bot.generation.request import Request
from bot.reply import Evidence, Token, Tokens

NO_ANSWER = "The text doesn't say."
SHORT = 3  # terms in a question, so few that each one is its subject
PASSAGES = 4  # read for one question
RANK = 6  # the weight of a passage's BM25 score beside the trust in its reading

_VERB = (
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|must|shall|should|will|would)"
)
YES_OR_NO = re.compile(
    rf"(?i)\W*(?:(?:and|but|so),? )?(?:(?:{_VERB}(?:n?['’]t)?|won['’]t)\b|(?:i|you|we|it) .*\?$)"
)
# "Do you know when it opens?" and "It opens when?" are open. "Is it free when it opens?" is not.
OPEN = re.compile(
    r"(?i)(?:\b(?:know|say|mention) |^(?:i|you|we|it) .*)"
    r"\b(?:what|which|who|whom|whose|when|where|why|how)\b"
)
VERDICT = re.compile(r"(?P<label>(?:A: |Answer: )?)(?:(?:Yes|No), )?(?=\S)")
FOR_LIST = re.compile(r"(?i)\W*(?:what|which|list|name)\b")
REQUEST = re.compile(
    r"(?i)^\W*(?:can|could|will|would) you (?:please )?(?:tell|find|show|give|list)\b"
)


@dataclass(frozen=True)
class Answer:
    tokens: Iterable[Token]
    evidence: Excerpt
    trust: float = 0  # of a span; what is quoted whole has no such figure


def answer(request: Request, document: Document, question: str, topic: str) -> Tokens:
    found = Reader(request, index_of(document), question, topic).find()
    if found is None:
        yield from say(NO_ANSWER)
        return
    if span := found.evidence.extent():
        request.status.evidence = Evidence(*span, document.text[slice(*span)])
    yield from found.tokens


class Reader:
    """One question. `topic` is what a follow-up leaves unsaid; it only helps to rank passages."""

    def __init__(self, request: Request, index: Index, question: str, topic: str = "") -> None:
        self.writer, self.index, self.status = request.writer, index, request.status
        # A fact is never drawn by lot, whatever temperature a chat front end sends.
        self.request = request.plain(request.decoding.beams)
        self.question = question.capitalize() if question.isupper() else question
        self.asked = terms(REQUEST.sub("", question))
        self.passages = index.search(self.asked + terms(topic), PASSAGES)
        self.near = sorted({i for passage, _ in self.passages for i in passage})

    def find(self) -> Answer | None:
        if "answer" in self.writer.skills.tuned:
            return self._as_tuned()
        closed = YES_OR_NO.match(self.question) and not REQUEST.match(self.question)
        if closed and not OPEN.search(self.question):
            reading = self._best_reading()
            if self._picks_an_option(reading):
                return Answer(reading.tokens(self.index.text), reading.evidence)
            return self._deciding_sentence(reading)
        named = [s for s in self.index.sections if s.is_named_by(self.asked)]
        if lists := [section for section in named if section.is_list]:
            return self._quote_section(lists[0])

        reading = self._best_reading()
        if reading.is_verdict:  # "Pets allowed?"
            return self._deciding_sentence(reading)
        if named and (self._echoes(reading) or self._trust(reading) < 0):
            return self._quote_section(named[0])
        if (trust := self._trust(reading)) < 0:
            return None
        if section := self._list_around(reading):
            return self._quote_section(section)
        evidence = self.index.sentences.join([reading.sentence])
        # One term leaves open what is wanted, so a doubtful fragment gives way to its sentence.
        if len(self.asked) <= 1 and (self._echoes(reading) or reading.sure < 0.4):
            return Answer(quote(evidence, self.index.text), evidence)
        return Answer(reading.tokens(self.index.text), reading.evidence, trust)

    def _read(self, passage: range | list[int]) -> Reading:
        sentences = self.index.sentences
        return read_passage(self.request, sentences, passage, self.question)

    def _best_reading(self) -> Reading:
        readings = []
        for done, (passage, rank) in enumerate(self.passages, 1):
            reading = self._read(passage)
            readings.append((self._trust(reading) + RANK * rank, reading))
            self.status.progress = done / (len(self.passages) + 1)
        best = max(readings, key=lambda each: each[0])[1]
        # The model strays in loose text. If its sentence has nothing of the question while
        # others have all of it, those get a reading of their own.
        whole = [i for i in self.near if self._coverage(i) == 1][:2]
        if whole and not self._coverage(best.sentence):
            return max(best, self._read(whole), key=lambda each: each.sure * (1 - each.none))
        return best

    def _trust(self, reading: Reading) -> float:
        """Log odds, roughly, that the reading answers the question. Below 0 it is refused.

        The weights were fitted on SQuAD's development questions and on tests/cases.
        """
        trust = math.log((1 - reading.none + 1e-6) / (reading.none + 1e-6) * (reading.sure + 1e-4))
        trust += 0.15 + 2 * self._coverage(reading.sentence)
        if NEGATION.search(self.question) and not NEGATION.search(reading.evidence.text):
            trust -= 2.5
        if 0 < len(self.asked) <= SHORT:  # the model overlooks a subject that the text lacks
            trust -= 3 * sum(term not in self.index for term in self.asked) / len(self.asked)
        return trust

    def _coverage(self, *sentences: int) -> float:
        return self.index.coverage(self.asked, sentences)

    def _echoes(self, reading: Reading) -> bool:
        said = set(terms(reading.text))
        return bool(said) and said <= set(self.asked)

    def _picks_an_option(self, reading: Reading) -> bool:
        """Whether the question offers a choice, as in "Is it red or blue?", and this makes it."""
        options = re.search(r"(\S+),? or (.+)", self.question)
        named = options and set(terms(reading.text)) & set(terms(options[0]))
        return bool(named) and not NEGATION.search(reading.evidence.text)

    def _deciding_sentence(self, reading: Reading) -> Answer | None:
        """The model says Yes where the text says no, so the text speaks for itself."""
        sentences = self.index.sentences

        def with_reply(i: int) -> list[int]:
            """A question in the text, as in a FAQ, is settled by what follows it."""
            return [i, i + 1] if sentences[i].endswith("?") and i + 1 < len(sentences) else [i]

        def fit(i: int) -> float:
            return self._coverage(*with_reply(i)) + 0.1 * (reading.sentence in with_reply(i))

        best = with_reply(max(self.near, key=fit))
        covered = self._coverage(*best)
        if not covered or (covered < 0.5 and reading.none > 0.5 and len(best) == 1):
            return None
        evidence = sentences.join(best[-1:])
        # The text's own Yes or No was said to its own question, which may differ from this one.
        verdict = VERDICT.match(evidence.text)
        start = verdict.end("label" if covered == 1 else 0) if verdict else 0
        return Answer(quote(evidence[start, len(evidence.text)], self.index.text), evidence)

    def _list_around(self, reading: Reading) -> Section | None:
        """The list that the answer is an item of, unless the question singles that item out."""
        if not FOR_LIST.match(self.question) or self._coverage(reading.sentence):
            return None
        at = self.index.sentences.spans[reading.sentence][1]
        lists = (section for section in self.index.sections if section.is_list)
        return next(
            (s for s in lists if s.span[0] < at <= s.span[1] and s.is_about(self.asked)), None
        )

    def _quote_section(self, section: Section) -> Answer:
        text = self.index.sentences.text
        marks = ["- ", *["\n- "] * len(section.items)] if section.is_list else [""]
        items = zip(section.items, marks, strict=False)
        tokens = chain.from_iterable(
            quote(text[item], self.index.text, mark) for item, mark in items
        )
        return Answer(tokens, text[section.span])

    def _as_tuned(self) -> Answer | None:
        """A user's own answers need not be spans of the text, so they are left as written."""
        reading = max((self._read(passage) for passage, _ in self.passages), key=self._trust)
        return (
            Answer(reading.window.tokens(reading.steps), reading.evidence)
            if reading.none < 0.5
            else None
        )
