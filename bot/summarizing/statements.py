"""Which sentences a summary may use, and what must come before each for it to be true."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.outline import role
from bot.documents.terms import PROSE, opens_block, sentence_terms, sentence_words, unlabelled
from bot.english.cues import BACK_REFERENCES, BANS, CONNECTIVES, SEQUELS, SUBORDINATORS, WORKS
from bot.english.sentences import ends_sentence
from bot.english.terms import STOPWORDS, THIRD_PERSON, bare, is_negation, words_of

DATELINE = re.compile(r"(?:[A-Z][\w.,]* ){0,4}\([A-Z]{2}[\w. ]{0,20}\) ?(?:--|—|–)? ?(?=[A-Z\"“])")
LONGEST_CHAIN = 3  # sentences
LONGEST = 100  # words of such a chain


@dataclass(slots=True, eq=False)
class Statement:
    index: int  # among the document's sentences
    block: Block
    words: list[str]
    terms: list[str]
    opens: bool  # its block
    needs: "Statement | None" = None  # what it leans on
    quality: float = 1.0  # from 0 for what is no sentence of prose, such as a formula or a name

    @property
    def chain(self) -> "list[Statement]":
        """Itself, after all that it leans on."""
        chain = [self]
        while chain[0].needs and len(chain) <= LONGEST_CHAIN:
            chain.insert(0, chain[0].needs)
        return chain

    def introduces(self, other: "Statement") -> bool:
        """Whether it is the heading of another, or opens its list."""
        return self.block in (other.block.parent, other.block.heading)

    def repeats(self, other: "Statement") -> bool:
        mine, theirs = set(self.terms), set(other.terms)
        return len(mine & theirs) > 0.65 * max(min(len(mine), max(len(theirs), 6)), 3)


def statements(document: Document) -> list[Statement]:
    """One for each sentence. Those that a summary cannot use have no quality."""
    found: list[Statement] = []
    last: dict[Block | None, Statement] = {}
    words, terms = sentence_words(document), sentence_terms(document)
    for index, block in enumerate(document.owners):
        text = unlabelled(document, index)
        each = Statement(index, block, words[index], terms[index], opens_block(document, index))
        usable = not block.furniture and block.kind in PROSE
        whole = index not in document.sentences.broken
        each.quality = _quality(text, each) if usable and whole else 0
        if usable:
            each.needs = _needs(text, each, found[-1] if found else None, last)
        if each.needs and not _is_sound(document, each.chain):
            each.quality = 0
        elif each.needs and not each.needs.introduces(each):
            each.quality = min(each.quality, 2 * each.needs.quality)  # it brings that along
        found.append(each)
        last[block] = each
    return found


def unlinked(sentence: str) -> int:
    """Where a sentence starts once its dateline or its opening connective is left out."""
    if dateline := DATELINE.match(sentence):
        return dateline.end()
    return next((len(link) for link in CONNECTIVES if sentence.startswith(link)), 0)


def names_itself(words: list[str]) -> bool:
    """Whether a sentence speaks of the text that it stands in."""
    pairs = pairwise(words)
    return any(a in ("this", "present") and b in WORKS for a, b in pairs)


def _needs(
    text: str, each: Statement, before: Statement | None, last: dict[Block | None, Statement]
) -> Statement | None:
    block = each.block
    opens = each.opens
    if before and before.block.furniture:
        before = None
    if before and not _is_general(before.block) and _leans(text, each.words):
        return before
    if block.parent in last:
        return last[block.parent]
    if block.kind == "quote" and opens and before and before.block.kind == "paragraph":
        return before
    # Under "Not covered", the item "Floods" says the opposite of what it seems to.
    if block.kind == "item" and block.heading in last and last[block.heading].block.kind != "title":
        heading = last[block.heading]
        turned = any(is_negation(word) or word in BANS for word in heading.words)
        if turned or (opens and not ends_sentence(block.text)):
            return heading
    return None


def _is_general(block: Block) -> bool:
    """Under a title or an "Introduction", "this" is the text itself."""
    return block.kind == "title" or (block.is_heading and role(block) is not None)


def _leans(text: str, words: list[str]) -> bool:
    if start := unlinked(text):
        words = words_of(text := text[start:])
    words = [bare(word) for word in words]
    if not words:
        return False
    # "No, it is not" answers the sentence before, and "No pets are allowed" does not.
    if words[0] in SEQUELS and (words[0] != "no" or text[2:3] in ",."):
        return True
    if any(" ".join(words[:size]) in SEQUELS for size in (2, 3, 4)):
        return True
    if text[0] in '"“':  # somebody's words, which need that somebody
        outside = words_of(text[max(text.rfind('"'), text.rfind("”")) :])
        return len(outside) < 2 or not THIRD_PERSON.isdisjoint(outside)
    # The subject stands first, or after an opening phrase: "In 2020, it ..." or "In this case".
    places = [words, words[1:]] if words[0] in SUBORDINATORS else [words]
    if words[0] in SUBORDINATORS and ", " in text and len(text.partition(", ")[0].split()) <= 4:
        places.append([bare(word) for word in words_of(text.partition(", ")[2][:40])])
    if any(
        each[:1] and each[0] in BACK_REFERENCES and not names_itself(each[:2]) for each in places
    ):
        return True
    # "This release" anywhere before the first comma, or in a short sentence, is an earlier one's.
    clause = words[: len(text.partition(", ")[0].split())]
    points = not {"this", "these"}.isdisjoint(clause[:14]) and not names_itself(words)
    points |= len(clause) <= 12 and clause[-1:] in (["that"], ["it"], ["them"])  # "... most of it"
    return points or "however" in words[:6]


def _is_sound(document: Document, chain: list[Statement]) -> bool:
    """Whether all that a sentence leans on can be said, and is not too much."""
    words = document.sentences.words(*(each.index for each in chain))
    if chain[0].needs or len(chain) > LONGEST_CHAIN or words > LONGEST:
        return False
    return all(
        each.quality > 0 or (each.index not in document.sentences.broken and each.introduces(after))
        for each, after in pairwise(chain)
    )


def _quality(text: str, each: Statement) -> float:
    """How much this reads as a sentence of prose that states something."""
    typed = text.split()
    is_remark = text[:1] == "*" or (text[:1], text[-1:]) == ("(", ")")
    requests = each.words[1:2] == ["you"] and each.words[0] in ("can", "could", "would", "will")
    is_unfinished = ends_sentence(text, ":;," if requests else ":;,?") or _is_unbalanced(text)
    if len(each.words) < 3 or not each.terms or "://" in text or is_remark or is_unfinished:
        return 0
    joined = text.replace("’", "").replace("'", "").replace("-", "").split()
    plain = sum([word.strip('.,;:()"“”!').isalpha() for word in joined])
    lower = sum([word[0].islower() for word in typed])
    if plain < 0.6 * len(typed) or lower < 0.3 * len(typed):
        return 0
    quality = min(1, (plain / len(typed) / 0.9) ** 3) * min(1, len(typed) / 9, len(each.terms) / 4)
    if STOPWORDS.isdisjoint(each.words):
        quality *= 0.5
    if each.block.kind != "item":
        quality *= 1 if ends_sentence(text) else 0.1
        quality *= 0.1 if text[0].islower() and each.words[0] in STOPWORDS else 1
    return quality * (0.5 if each.block.kind == "quote" else 1)


def _is_unbalanced(text: str) -> bool:
    opened, closed = (text.count("“"), text.count("(")), (text.count("”"), text.count(")"))
    return opened != closed or text.count('"') % 2 == 1
