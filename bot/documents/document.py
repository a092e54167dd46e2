"""A user's text, with what has been worked out about it, so that nothing is worked out twice."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import regex

from bot.checkpoint.config import Skills
from bot.documents import clean, tables
from bot.documents.excerpt import Excerpt, count_words
from bot.documents.language import language_notice
from bot.documents.limits import check_size
from bot.documents.markup import plain_lines
from bot.documents.sentences import Sentences
from bot.errors import TextError
from tokenizer import Tokenizer

T = TypeVar("T")
FEW_WORDS = 15
LONGEST_SENTENCE = 160  # pieces
VISIBLE = regex.compile(r"[^\s\p{C}\ufffd▁]")  # all else encodes to nothing


class Document:
    """Made by `Bot.document`. It can be shared between threads and conversations."""

    def __init__(self, text: str, tokenizer: Tokenizer, room: int, skills: Skills) -> None:
        if not isinstance(text, str):
            raise TextError(f"The text must be a str, not {type(text).__name__}. Use read(path).")
        if not VISIBLE.search(check_size(text)):
            raise TextError("The text is empty. Give it something to read.")
        self.text = text
        self.tokenizer, self.room, self._skills = tokenizer, room, skills
        self._kept: dict[Callable, Any] = {}

    @cached_property
    def notice(self) -> str | None:
        """Why the model cannot read this text, if it cannot."""
        return language_notice(self.text, self._skills.language)

    @cached_property
    def raw(self) -> Sentences:
        """As it was given: what a model tuned on a user's own pairs expects."""
        return self._split(Excerpt.of(self.text))

    @cached_property
    def is_table(self) -> bool:
        """Whether there are tables, and hardly a word outside them."""
        if self._prose:
            return False
        lines = plain_lines(Excerpt.of(self.text))
        return tables.without_tables(lines).text != lines.text

    @cached_property
    def _prose(self) -> Excerpt | None:
        """None if nearly all of the text is tables, code or quoted replies."""
        text = clean.for_summary(Excerpt.of(self.text))
        return text if count_words(text.text, FEW_WORDS) == FEW_WORDS else None

    @cached_property
    def prose(self) -> Sentences:
        """What a summary is made from."""
        return (self._split(self._prose) or self.raw) if self._prose else self._in_full

    def keep(self, work: "Callable[[Document], T]") -> T:
        """The result of `work(self)`, which is done only once."""
        if work not in self._kept:
            self._kept[work] = work(self)
        return self._kept[work]

    @property
    def searchable(self) -> Sentences:
        """What questions are put to."""
        return self.raw if "answer" in self._skills.tuned else self._in_full

    @cached_property
    def _in_full(self) -> Sentences:
        """Cleaned, with its tables, code and quoted replies kept."""
        return self._split(clean.for_questions(Excerpt.of(self.text))) or self.raw

    def _split(self, text: Excerpt) -> Sentences:
        return Sentences(text, self.tokenizer, min(LONGEST_SENTENCE, self.room // 2))
