"""What must be quoted with a sentence: its list or section, its question, and later changes."""

from collections.abc import Callable
from itertools import accumulate, takewhile

from bot.answering.index import index_of
from bot.answering.search import Candidate, Search
from bot.documents.blocks import Block
from bot.documents.document import Document
from bot.documents.terms import PROSE, sentence_words, unlabelled
from bot.english.cues import BANS
from bot.english.sentences import ends_sentence
from bot.english.terms import PARTS, THIRD_PERSON, bare, is_negation, terms, words_of
from bot.understanding.acts import act_of
from bot.understanding.revisions import revisions

LONGEST_LIST = 250  # words
LONGEST_PART = 120  # words of a section of prose
PARTICULARS = 5  # lines
SHORT = 22  # words of a sentence that is worth quoting as the context of another


def with_context(document: Document, index: int) -> list[int]:
    """A question that the text asks is no answer, so it comes with what follows it."""
    found, owners = [index], document.owners
    block = owners[index]
    if _asks(document, index) or block.is_heading or document.sentences[index].endswith(":"):
        found += _next(document, index)
    elif block.kind in PROSE and _leans(document, index):
        found.append(index - 1)
    # Under "Not covered", the item "Floods" says the opposite of what it seems to.
    opener = block.parent or block.heading if block.kind == "item" else None
    if opener and any(is_negation(word) or word in BANS for word in words_of(opener.text)):
        found += [i for i in range(max(index - 200, 0), index) if owners[i] is opener][-1:]
    if block.kind in PROSE:
        found += [later for each in found[:2] for later in revisions(document, each)]
    return list(dict.fromkeys(found + _particulars(document, index)))


def _particulars(document: Document, index: int) -> list[int]:
    """The short lines that open a sentence's entry: a talk's time, title, room and speaker."""
    owners = document.owners
    entry = owners[index].entry or owners[index]
    run = _around(len(owners), index, lambda i: entry in (owners[i], owners[i].entry))
    if not owners[run[-1]].entry:
        return []
    return list(takewhile(lambda i: not ends_sentence(document.sentences[i]), run[:PARTICULARS]))


def _asks(document: Document, index: int) -> bool:
    if unlabelled(document, index).rstrip("\"”'’ ").endswith("?"):
        return True
    return bool(document.owners[index].speaker) and act_of(document, index).name in (
        "question",
        "request",
    )


def _next(document: Document, index: int) -> list[int]:
    """The next sentence. In a conversation, the next that another person says."""
    owners, asker = document.owners, document.owners[index].speaker
    later = (i for i in range(index + 1, min(index + 8, len(owners))) if not owners[i].furniture)
    replies = [i for i in later if not asker or owners[i].turn > owners[index].turn]
    is_curt = replies and len(sentence_words(document)[replies[0]]) < 4
    return replies[: 2 if is_curt else 1]


def _leans(document: Document, index: int) -> bool:
    """Whether a sentence needs the one before it, to say what it is about."""
    if not index or (before := document.owners[index - 1]).furniture:
        return False
    words = [bare(word) for word in sentence_words(document)[index]]
    if words[:1] in (["yes"], ["no"]) or words[:2] in (["a", "yes"], ["a", "no"]):
        return _asks(document, index - 1)  # it was said to its own question, not to the user's
    if document.sentences.words(index - 1) > SHORT and len(words) > 8:
        return False
    if document.owners[index].speaker:
        return act_of(document, index).replies > 0.5
    return before is document.owners[index] and not THIRD_PERSON.isdisjoint(words[:1])


def whole_part(search: Search, best: Candidate) -> tuple[list[int], bool] | None:
    """The list, table or section that a question wants whole, and whether it had to be cut."""
    document, at, question = best.document, best.sentences.start, search.question
    owners, index = document.owners, index_of(document)
    asked = set(question.subjects) - index.subject
    is_open = question.wants in ("", "thing", "reason") and not question.follows
    for heading in reversed(owners[at].headings if is_open and asked else []):
        if heading.kind == "heading" and asked <= set(terms(heading.text)) <= asked | index.subject:
            return section(document, heading)
    listed = (i for i in (at, at + 1) if i < len(owners) and owners[i].kind in ("item", "row"))
    if (first := next(listed, None)) is None or _particulars(document, first):
        return None
    item = owners[first]
    opener = item.parent if item.kind == "item" else None
    named = terms(document.words(opener).text.rpartition(". ")[2]) if opener else []
    labels = [*named, *index.labels[best.number]]
    is_named = len(asked.intersection(labels)) >= max(len(asked) / 2, 1)
    singles_out = not asked.difference(labels).isdisjoint(index.terms[first])
    if not question.wants_list and (
        singles_out or not (is_named and is_open) or item.kind == "row"
    ):
        return None

    def belongs(i: int) -> object:
        block = owners[i]
        is_inside = block.kind == item.kind and block.level >= item.level
        return block.heading is item.heading and (
            is_inside or (item.label and block.kind == "code")
        )

    run = _around(len(owners), first, belongs)
    if opener and run.start and owners[run.start - 1] is opener:
        run = range(run.start - 1, run.stop)
    return _opening(document, [i for i in run if not _is_header(document, i)], LONGEST_LIST)


def section(document: Document, block: Block) -> tuple[list[int], bool]:
    """What stands under a heading or an item, with itself."""
    held = [
        i
        for i, each in enumerate(document.owners)
        if block in (each, each.parent, *each.headings)
        and not each.furniture
        and not _is_header(document, i)
    ]
    is_list = 2 * sum(document.owners[i].kind in ("item", "row") for i in held) > len(held)
    return _opening(document, held, LONGEST_LIST if is_list else LONGEST_PART)


def numbered(document: Document, name: str) -> Block | None:
    """The clause or the step that is called by its number, as in "clause 4", if just one has it."""
    number = [stem for stem in terms(name) if stem not in PARTS]

    def has_number(block: Block) -> bool:
        opening = terms((block.label or block.lines[0]).text)[:2]
        return number in (opening[:1], opening) or opening == terms(name)

    headings = [
        b for b in document.blocks if b.kind == "heading" and not b.furniture and has_number(b)
    ]
    items = [b for b in document.blocks if b.kind == "item" and b.label and has_number(b)]
    found = headings or items
    return found[0] if number and len(found) == 1 else None


def _is_header(document: Document, index: int) -> bool:
    block = document.owners[index]
    return block.kind == "row" and block is document.table(block).header


def _around(count: int, at: int, belongs: Callable[[int], object]) -> range:
    before = sum(1 for _ in takewhile(belongs, range(at - 1, -1, -1)))
    return range(at - before, at + 1 + sum(1 for _ in takewhile(belongs, range(at + 1, count))))


def _opening(document: Document, sentences: list[int], words: int) -> tuple[list[int], bool]:
    before = accumulate(map(document.sentences.words, sentences[:-1]), initial=0)
    shown = sentences[: sum(count < words for count in before)]
    return shown, len(shown) < len(sentences)
