"""A question, with what the turns before it supply, and the kind of answer that it wants."""

import re
from dataclasses import dataclass
from functools import cached_property

from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.english.questions import LIGHT_VERBS, WANTS
from bot.english.terms import terms


@dataclass(frozen=True)
class Question:
    asked: str  # as it was typed
    text: str  # with a name for its "he" or "she"
    follows: bool = False  # whether it means nothing without the question before it
    elsewhere: bool = False  # whether the answer must be another, as for "who else?"
    wants_list: bool = False
    sides: tuple[str, ...] = ()  # the two things that it compares
    earlier: "Question | None" = None
    place: tuple[Document, Span] | None = None  # where the answer to that one stood

    @classmethod
    def of(cls, message: str, wants_list: bool = False) -> "Question":
        """The model never learned to read a question in capitals."""
        text = message.capitalize() if message.isupper() else message
        return cls(message, text, wants_list=wants_list)

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @property
    def subjects(self) -> list[str]:
        """Its terms, less the verbs that a text would hardly repeat."""
        return [stem for stem in self.terms if stem not in LIGHT_VERBS]

    @property
    def names(self) -> list[str]:
        """The terms that it writes with a capital or a digit."""
        return terms(" ".join(word for word in self.text.split()[1:] if not word.islower()))

    @property
    def topic(self) -> str:
        """The questions that it follows."""
        return self.earlier.whole if self.follows and self.earlier else ""

    @property
    def whole(self) -> str:
        return f"{self.topic} {self.text}".strip()

    @cached_property
    def wants(self) -> str:
        """One of the groups of WANTS, or "" where its wording does not show."""
        last = re.split(r"(?<=[.!?]) ", self.text.strip())[-1]
        if found := WANTS.search(last):
            return found.lastgroup or ""
        return self.earlier.wants if self.follows and self.earlier else ""
