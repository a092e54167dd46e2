"""What counts as a word."""

import regex

# A word, or one character of a script that leaves no spaces between its words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(rf"(?V1)[{_UNSPACED}]|[\w--[{_UNSPACED}]]+(?:['’.,-][\w--[{_UNSPACED}]]+)*")
LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def count_words(text: str, most: int) -> int:
    """The number of words in `text`, counted no further than `most`."""
    return sum(1 for _ in zip(range(most), WORD.finditer(text), strict=False))
