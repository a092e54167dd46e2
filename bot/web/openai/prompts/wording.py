"""Labels, and whether some words speak to a model."""

import re

from bot.conversation.messages import LONGEST_MESSAGE
from bot.english.prompts import EXCHANGE_WORDS, MATERIAL_NAMES, ORDER_OPENINGS, QUESTION_NAMES
from bot.english.sentences import split
from bot.english.words import LETTERS

LONGEST_FRAME = 6000  # characters that a template may have on each side of its material

# A few words and a colon where a line or a sentence begins, one such word anywhere, or a heading.
LABEL = re.compile(
    r"(?m)(?:^[ \t#*]{0,8}|(?<=[.!?\"”] ))(\w+(?: \w+){0,7})\**:(?:\*\*|\"{3})?(?=\s|$)"
    r"|(?<= )[A-Z]\w+:(?=\s|$)|^#{1,6} \w+(?: \w+){0,2}$"
)


def question_labels(text: str) -> list[re.Match]:
    """The labels near the end that announce a question."""
    labels = LABEL.finditer(text, max(len(text) - LONGEST_FRAME, 0))
    asking = (each for each in labels if words(each[0]) & QUESTION_NAMES)
    return [each for each in asking if not words(each[0]) & MATERIAL_NAMES]


def without_orders(text: str) -> str:
    """Without a last paragraph of instructions."""
    above, _, last = text.strip().rpartition("\n\n")
    return above if above and orders(last) and speaks_to_model(last) else text


def speaks_to_model(text: str) -> bool:
    """Whether it is about the exchange itself, and half of its sentences are so or are orders."""
    sentences = sentences_of(text)
    hits = sum(bool(words(s) & EXCHANGE_WORDS) or is_order(s) or asks(s) for s in sentences)
    return 2 * hits >= len(sentences) > 0 and bool(words(text) & EXCHANGE_WORDS)


def opens_prompt(paragraph: str) -> bool:
    """Whether it opens a prompt. A manual also gives orders, but more often on a condition."""
    conditional = paragraph.lstrip().lower().startswith("if ")
    return orders(paragraph) and speaks_to_model(paragraph) and not conditional


def orders(text: str) -> bool:
    sentences = sentences_of(text)
    return 2 * sum(map(is_order, sentences)) >= len(sentences) > 0


def is_order(sentence: str) -> bool:
    return first_word(sentence) in ORDER_OPENINGS


def first_word(sentence: str) -> str:
    return first[0].lower() if (first := LETTERS.search(sentence)) else ""


def asks(text: str) -> bool:
    return text.rstrip().endswith("?") and len(text) <= LONGEST_MESSAGE and "\n" not in text.strip()


def sentences_of(text: str) -> list[str]:
    """Line by line, without short labels or markup. There are none in more than a frame holds."""
    given = map(str.strip, text.splitlines() if len(text) <= LONGEST_FRAME else [])
    lines = (_unlabelled(line) for line in given if line[:1] + line[-1:] != "<>")
    return [line[a:b] for line in lines for a, b in split(line) if LETTERS.search(line, a, b)]


def _unlabelled(line: str) -> str:
    label = LABEL.match(line)
    return line[label.end() :] if label and len(LETTERS.findall(label[0])) <= 2 else line


def words(text: str) -> set[str]:
    """In lower case, and each also without a plural's s."""
    words = set(LETTERS.findall(text.lower()))
    return words | {word.removesuffix("s") for word in words}
