"""Whose a hyphen at a line's end is: the typesetter's (in-come) or the writer's (forty-two)."""

from functools import cached_property
from itertools import pairwise, takewhile

from bot.english.language import english_words
from bot.english.words import WORD


class Hyphens:
    """The document's own spelling decides where it can, and else an English word list."""

    def __init__(self, text: str) -> None:
        self._text = text

    def unwrap(self, lines: list[str]) -> str:
        return "".join([*(self._ending(*pair) for pair in pairwise(lines)), *lines[-1:]])

    def _ending(self, line: str, following: str) -> str:
        """The line, ready for the next to be put after it."""
        word = line.split()[-1]
        if len(word) < 2 or not word.endswith(("-", "–", "—", "/")):
            return f"{line} "
        if word[-1] != "-":
            return line
        if self.is_broken(word[:-1], following):
            return line[:-1]
        suspended = following.split()[0] in ("and", "or")  # as in "pre- and post-war"
        return f"{line} " if suspended else line

    def is_broken(self, before: str, after: str) -> bool:
        """Whether a hyphen between these two only breaks a word."""
        if not (before[-1].isalpha() and after[0].isalpha()):
            return False
        head, tail = _first_word(before[::-1])[::-1], _first_word(after)
        if tail[0].isupper() != head.isupper():  # "non-English", "UK-based"
            return False
        compound = "-" in head + tail
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._spelled:
            return False
        head, tail = head.rpartition("-")[2], tail.partition("-")[0]
        if head + tail in self._spelled or head + tail in english_words():
            return True
        shortest = 2 if compound else 3  # the list has many two-letter words that are syllables
        return not all(len(half) >= shortest and half in english_words() for half in (head, tail))

    @cached_property
    def _spelled(self) -> set[str]:
        return set(WORD.findall(self._text.lower()))


def _first_word(text: str) -> str:
    return "".join(takewhile(lambda letter: letter.isalnum() or letter == "-", text)).rstrip("-")
