"""Find the material and the question inside a prompt that a front end has built around them.

A template sets its material apart: in tags, between fences, under a label, or in paragraphs of its
own. An ordinary text can have all of those too. So one counts only if what stands around it speaks
to a model, or leaves a question open.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import NamedTuple

from bot.conversation.messages import LONGEST_MESSAGE
from bot.english.sentences import split
from bot.english.words import LETTERS

LONGEST_FRAME = 6000  # characters that a template may have on each side of its material
MOST_TAGS = 10_000

# What prompts call their parts and the two who talk, and how an order begins.
MATERIAL = {"article", "content", "context", "document", "information", "passage", "source", "text"}
QUESTION = {"q", "query", "question"}
REPLY = {"answer", "assistant", "reply", "response", "summary"}
EXCHANGE = {*QUESTION, *REPLY, "ai", "context", "respond", "summarise", "summarize", "user"}
ORDERS = {
    *("act", "always", "answer", "avoid", "be", "cite", "do", "don", "give", "given", "if", "keep"),
    *("never", "only", "please", "provide", "read", "reply", "respond", "summarise", "summarize"),
    *("try", "use", "using", "write", "you", "your"),
}

_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})(\s[^<>]{0,1000})?>")
_NAME = re.compile(r"""\b(?:name|title|source|filename)=(["'])(.+?)\1""")
_FENCE = re.compile(r"""(?m)^[ \t]*([-=*#~_+])\1{2,}[ \t]*$|```(?:\w+$)?|\"{3}|'{3}""")
# A few words and a colon where a line or a sentence begins, one such word anywhere, or a heading.
_LABEL = re.compile(
    r"(?m)(?:^[ \t#*]{0,8}|(?<=[.!?\"”] ))(\w+(?: \w+){0,7})\**:(?:\*\*|\"{3})?(?=\s|$)"
    r"|(?<= )[A-Z]\w+:(?=\s|$)|^#{1,6} \w+(?: \w+){0,2}$"
)


class Material(NamedTuple):
    text: str
    name: str | None = None


@dataclass(frozen=True)
class Prompt:
    materials: list[Material]
    question: str = ""


class _Cut(NamedTuple):
    before: str
    materials: list[Material]
    after: str


class _Element(NamedTuple):
    start: int
    end: int
    tag: str
    attributes: str
    inside: str


def from_user(message: str) -> Prompt | None:
    """None if the message is no template: it is the user's own, to be read as any message is."""
    message, cued = _without_cue(message.replace("\r\n", "\n"))
    for before, materials, after in _cuts(message):
        question, lead = _open_question(before, after, cued)
        if question and (not lead.strip() or _instructs(lead)):
            return Prompt(materials, question)
        leads = _instructs(before) or (_asks(before) and not after)
        follows = len(after) <= LONGEST_MESSAGE or _instructs(after)
        named = after and (tag := _TAG.match(message)) and _words(tag[2]) & MATERIAL
        if follows and (leads or (not before and (named or cued or _instructs(after)))):
            return Prompt(materials, _request(before, after))
    return _unframed(message, cued)


def from_system(message: str) -> list[Material]:
    """The material in a system message, without the instructions. There may be none."""
    message, _ = _without_cue(message.replace("\r\n", "\n"))
    for before, materials, after in _cuts(message):
        if all(not side or _instructs(side) or _orders(side) for side in (before, after)):
            return materials
    paragraphs = message.split("\n\n")
    is_persona = len(paragraphs) == 1 and _is_order(message) and _orders(message)
    if not (is_persona or _briefs(paragraphs[0])):
        return _materials(message)
    rest = "\n\n".join(dropwhile(_orders, filter(str.strip, paragraphs)))
    inside = _trimmed(rest)
    is_example = inside != rest and _instructs(message) and 4 * len(inside) < len(message)
    return [] if is_example else _materials(inside)


def _cuts(message: str) -> Iterator[_Cut]:
    """Each way in which the message sets some material apart."""
    for cut in _tagged(message), _fenced(message), _labelled(message):
        if cut and max(len(cut.before), len(cut.after)) <= LONGEST_FRAME:
            yield _Cut(cut.before.strip(), cut.materials, cut.after.strip())


def _tagged(message: str) -> _Cut | None:
    elements = [each for each in _elements(message) if not _words(each.tag) & QUESTION]
    named = [each for each in elements if _words(each.tag) & MATERIAL]
    if not elements:
        return None
    tag = max(named or elements, key=lambda each: len(each.inside)).tag
    chosen = [each for each in elements if each.tag == tag and each.inside.strip()]
    if not chosen:  # nothing was retrieved
        chosen = elements[-1:]
    by_name: dict[str | None, list[str]] = {}
    for text, name in (leaf for each in chosen for leaf in _leaves(each, None)):
        by_name.setdefault(name, []).append(text)  # the chunks of one file make one text
    materials = [m for name, parts in by_name.items() for m in _materials("\n\n".join(parts), name)]
    return _Cut(message[: chosen[0].start], materials, message[chosen[-1].end :])


def _elements(text: str) -> list[_Element]:
    """The outermost ones. A tag that is never closed was only mentioned."""
    opened: dict[str, list[re.Match]] = {}
    spans: list[tuple[re.Match, re.Match]] = []
    for count, tag in enumerate(_TAG.finditer(text)):
        if count == MOST_TAGS:
            return []
        if not tag[1]:
            opened.setdefault(tag[2], []).append(tag)
        elif opened.get(tag[2]):
            first = opened[tag[2]].pop()
            while spans and spans[-1][0].start() > first.start():
                spans.pop()
            spans.append((first, tag))
    return [
        _Element(a.start(), b.end(), a[2], a[3] or "", text[a.end() : b.start()]) for a, b in spans
    ]


def _leaves(element: _Element, name: str | None, depth: int = 3) -> Iterator[Material]:
    """The texts in an element that holds only elements, or else its own."""
    name = html.unescape(found[2]) if (found := _NAME.search(element.attributes)) else name
    children = _elements(element.inside) if depth else []
    edges = [0, *(edge for child in children for edge in child[:2]), len(element.inside)]
    if any(element.inside[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True)):
        yield Material(element.inside.strip(), name)
        return
    if len({child.tag for child in children}) > 1:  # the fields of one record, such as its id
        children = [max(children, key=lambda child: len(child.inside))]
    for child in children:
        yield from _leaves(child, name, depth - 1)


def _fenced(message: str) -> _Cut | None:
    """From the first fence to the last of its kind, since the material may hold some too."""
    if not (first := _FENCE.search(message, 0, LONGEST_FRAME)):
        return None
    mark = first[0].strip() if first[1] else first[0][:3]
    if (end := message.rfind(mark, first.end())) < 0:
        return None
    before = message[: first.start()]
    lead = before.strip().rpartition("\n\n")[2]
    if lead and not (_instructs(lead) or _asks(lead) or _words(lead) & MATERIAL):
        return None  # a fence of the text's own, which nothing announces
    return _Cut(before, _materials(message[first.end() : end]), message[end + len(mark) :])


def _labelled(message: str) -> _Cut | None:
    labels = _LABEL.finditer(message, 0, LONGEST_FRAME)
    if not (label := next(filter(_announces_material, labels), None)):
        return None
    rest = message[label.end() :]
    slots = [] if _slots(message[: label.start()]) else _slots(rest)
    end = slots[-1].start() if slots else len(rest)
    # A label such as "Answer from this text:" is itself an instruction.
    before = message[: label.end() if _orders(label[0]) else label.start()]
    inside = rest[:end] if slots else _trimmed(rest)
    return _Cut(before, _materials(inside), rest[end:])


def _announces_material(label: re.Match) -> bool:
    """A long label with more on its line is rather a title."""
    ends_line = label.string.startswith("\n", label.end())
    is_label = ends_line or len(LETTERS.findall(label[0])) <= 2 or _orders(label[0])
    return is_label and bool(_words(label[0]) & MATERIAL)


def _unframed(message: str, cued: bool) -> Prompt | None:
    """Instructions, the material and a question, with only blank lines between them."""
    start = slots[-1].start() if (slots := _slots(message)) else len(message)
    question, _ = _open_question("", message[start:], cued)
    body = message[:start] if question else message
    lead, _, rest = body.strip().partition("\n\n")
    leads = _briefs(lead)
    if not (question or cued or (leads and rest and len(_sentences(lead)) > 1)):
        return None
    body = _trimmed(rest if leads else body)
    above, _, last = body.strip().rpartition("\n")
    if not question and above and _asks(last):
        body, question = above, last
    return Prompt(_materials(body), question or (_request(lead, "") if leads else ""))


def _slots(text: str) -> list[re.Match]:
    """The labels near the end that announce a question."""
    labels = _LABEL.finditer(text, max(len(text) - LONGEST_FRAME, 0))
    return [
        each for each in labels if _words(each[0]) & QUESTION and not _words(each[0]) & MATERIAL
    ]


def _open_question(before: str, after: str, cued: bool) -> tuple[str, str]:
    """The question that a label or a tag announces, and what else stands before the material."""
    for text in after, before:
        tagged = [each for each in _elements(text) if _words(each.tag) & QUESTION]
        if tagged:
            start, end, question = tagged[-1].start, tagged[-1].end, tagged[-1].inside
        elif slots := _slots(text):
            start, opening = slots[-1].start(), slots[-1].end()
            opening += len(text[opening:]) - len(text[opening:].lstrip())
            question = text[opening:].partition("\n\n")[0]
            line, _, more = question.partition("\n")
            question = line if _asks(line) or _LABEL.match(more) else question
            end = opening + len(question)
            rest = text[end:].strip()
            if rest and not (cued or (_orders(rest) and not _is_answered(rest))):
                continue  # a text's own question, as in a list of them with their answers
        else:
            continue
        if len(question) <= LONGEST_MESSAGE:
            return question.strip(), before if text is after else text[:start] + text[end:]
    return "", before


def _is_answered(rest: str) -> bool:
    return bool((label := _LABEL.match(rest)) and _names_reply(label[0]))


def _names_reply(label: str) -> bool:
    return bool(_words(label) & REPLY) or _words(label) == {"a"}


def _request(before: str, after: str) -> str:
    """What is asked, where no label says so. Empty if there are only instructions."""
    near = [*_sentences(after), *_sentences(before)[-3:]]
    if after and not _instructs(after):
        return after
    if asked := [each for each in near if _asks(each)]:
        return " ".join(asked)
    alone = (side for side in (after, before) if len(_sentences(side)) == 1)
    return next(alone, "").removesuffix(":")


def _without_cue(message: str) -> tuple[str, bool]:
    """A template may end with an empty label, such as "Answer:", for the model to go on from."""
    above, _, last = message.strip().rpartition("\n")
    labels = _LABEL.finditer(last, max(len(last) - LONGEST_MESSAGE, 0))
    label = next((each for each in labels if each.end() == len(last)), None)
    if label and _names_reply(label[0]) and len(label[0].split()) < 5:
        return f"{above}\n{last[: label.start()]}".strip(), True
    return message.strip(), False


def _trimmed(text: str) -> str:
    """Without a last paragraph of instructions."""
    above, _, last = text.strip().rpartition("\n\n")
    return above if above and _orders(last) and _instructs(last) else text


def _materials(text: str, name: str | None = None) -> list[Material]:
    text = text.strip()
    text = text[1:-1].strip() if text[:1] == text[-1:] == '"' else text
    return [Material(text, name)] if LETTERS.search(text) else []


def _instructs(text: str) -> bool:
    """Whether it is about the exchange itself, and half of its sentences are so or are orders."""
    sentences = _sentences(text)
    hits = sum(bool(_words(s) & EXCHANGE) or _is_order(s) or _asks(s) for s in sentences)
    return 2 * hits >= len(sentences) > 0 and bool(_words(text) & EXCHANGE)


def _briefs(paragraph: str) -> bool:
    """Whether it opens a prompt. A manual also gives orders, but more often on a condition."""
    conditional = paragraph.lstrip().lower().startswith("if ")
    return _orders(paragraph) and _instructs(paragraph) and not conditional


def _orders(text: str) -> bool:
    sentences = _sentences(text)
    return 2 * sum(map(_is_order, sentences)) >= len(sentences) > 0


def _is_order(sentence: str) -> bool:
    return bool((first := LETTERS.search(sentence)) and first[0].lower() in ORDERS)


def _asks(text: str) -> bool:
    return text.rstrip().endswith("?") and len(text) <= LONGEST_MESSAGE and "\n" not in text.strip()


def _sentences(text: str) -> list[str]:
    """Line by line, without short labels. There are none in more than a frame may hold."""
    lines = map(_unlabelled, text.splitlines() if len(text) <= LONGEST_FRAME else [])
    return [line[a:b] for line in lines for a, b in split(line) if LETTERS.search(line, a, b)]


def _unlabelled(line: str) -> str:
    label = _LABEL.match(line := line.strip())
    return line[label.end() :] if label and len(LETTERS.findall(label[0])) <= 2 else line


def _words(text: str) -> set[str]:
    """In lower case, and each also without a plural's s."""
    words = set(LETTERS.findall(text.lower()))
    return words | {word.removesuffix("s") for word in words}
