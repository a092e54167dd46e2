"""A question, with what the turns before it supply, and the kind of answer that it wants."""

from dataclasses import dataclass
from functools import cached_property

from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.english.terms import AUXILIARIES, QUESTION_WORDS, bare, terms, word_set, words_of

LINKS = word_set("and but so ok okay then also well")
# "Do you know when ..." and "Can you tell me ..." only lead up to the question.
LEADS = word_set("know say mention tell find show give list")
LIGHT = frozenset(terms("give take make need go come put use mean want happen cost"))
MEASURES = word_set("much many long old far often big large high soon early late fast tall heavy")


@dataclass(frozen=True)
class Question:
    text: str
    topic: str = ""  # the earlier question, where this one leans on it
    place: tuple[Document, Span] | None = None  # where the answer to the question before stood
    leans: bool = False  # on the question before it
    elsewhere: bool = False  # whether the answer must be another, as for "who else?"

    @classmethod
    def of(cls, message: str) -> "Question":
        """The model never learned to read a question in capitals."""
        return cls(message.capitalize() if message.isupper() else message)

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text.rpartition(". ")[0]) + terms(" ".join(self._words))

    @property
    def subjects(self) -> list[str]:
        """Its terms, less the verbs that a text would hardly repeat."""
        return [stem for stem in self.terms if stem not in LIGHT]

    @property
    def names(self) -> list[str]:
        """The terms that it writes with a capital or a digit."""
        return terms(" ".join(word for word in self.text.split()[1:] if not word.islower()))

    @property
    def whole(self) -> str:
        return f"{self.topic} {self.text}".strip()

    @property
    def is_closed(self) -> bool:
        """Whether it asks for a yes or a no, which the model cannot judge."""
        first = self._words[0] if self._words else ""
        if first in AUXILIARIES or first.endswith("n't"):
            return True
        states = first in ("i", "you", "we", "it") and self.text.endswith("?")
        return states and QUESTION_WORDS.isdisjoint(self._words)

    @property
    def wants_figure(self) -> bool:
        asking, following = self._asking
        dated = following in ("year", "date", "time", "percentage", "percent", "day", "age")
        return asking == "when" or (asking == "how" and following in MEASURES) or dated

    @property
    def wants_amount(self) -> bool:
        return self._asking in (("how", "much"), ("how", "many"))

    @property
    def wants_sentences(self) -> bool:
        """Why, how and whether are not answered by a few words."""
        asking, following = self._asking
        return self.is_closed or asking == "why" or (asking == "how" and following not in MEASURES)

    @cached_property
    def _asking(self) -> tuple[str, str]:
        words = [*map(bare, self._words), ""]
        return next(
            ((w, words[at + 1]) for at, w in enumerate(words) if w in QUESTION_WORDS), ("", "")
        )

    @cached_property
    def _words(self) -> list[str]:
        words = words_of(self.text.rpartition(". ")[2]) or words_of(self.text)
        words = words[1:] if words[1:] and words[0] in LINKS else words
        lead = next((at for at, word in enumerate(words[:5]) if word in LEADS), None)
        if lead and words[0] in AUXILIARIES and words[1] in ("you", "it", "the"):
            rest = [word for word in words[lead + 1 :] if word not in ("me", "us")]
            if rest and (
                rest[0] in QUESTION_WORDS
                or (words[lead] not in ("know", "say", "mention") and words[1] == "you")
            ):
                return rest
        return words
