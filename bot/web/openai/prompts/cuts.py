"""The ways in which a template sets its material apart: in tags, in fences or under a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.english.prompts import MATERIAL_NAMES, QUESTION_NAMES
from bot.english.words import LETTERS
from bot.web.openai.prompts.materials import Material, joined, materials_in
from bot.web.openai.prompts.tags import elements_of, leaves
from bot.web.openai.prompts.wording import (
    LABEL,
    LONGEST_FRAME,
    asks,
    orders,
    question_labels,
    speaks_to_model,
    without_orders,
    words,
)

_FENCE = re.compile(r"""(?m)^[ \t]*([-=*#~_+])\1{2,}[ \t]*$|```(?:\w+$)?|\"{3}|'{3}""")


class Cut(NamedTuple):
    before: str
    materials: list[Material]
    after: str


def cuts(message: str) -> Iterator[Cut]:
    """Each way in which the message sets some material apart."""
    for cut in _tagged(message), _fenced(message), _labelled(message):
        if cut and max(len(cut.before), len(cut.after)) <= LONGEST_FRAME:
            yield Cut(cut.before.strip(), cut.materials, cut.after.strip())


def _tagged(message: str) -> Cut | None:
    elements = [each for each in elements_of(message) if not words(each.tag) & QUESTION_NAMES]
    named = [each for each in elements if words(each.tag) & MATERIAL_NAMES]
    if not elements:
        return None
    tag = max(named or elements, key=lambda each: len(each.inside)).tag
    chosen = [each for each in elements if each.tag == tag and each.inside.strip()]
    if not chosen:  # nothing was retrieved
        chosen = elements[-1:]
    materials = joined(leaf for each in chosen for leaf in leaves(each))
    return Cut(message[: chosen[0].start], materials, message[chosen[-1].end :])


def _fenced(message: str) -> Cut | None:
    """From the first fence to the last of its kind, since the material may hold some too."""
    if not (first := _FENCE.search(message, 0, LONGEST_FRAME)):
        return None
    mark = first[0].strip() if first[1] else first[0][:3]
    if (end := message.rfind(mark, first.end())) < 0:
        return None
    before = message[: first.start()]
    lead = before.strip().rpartition("\n\n")[2]
    if lead and not (speaks_to_model(lead) or asks(lead) or words(lead) & MATERIAL_NAMES):
        return None  # a fence of the text's own, which nothing announces
    return Cut(before, materials_in(message[first.end() : end]), message[end + len(mark) :])


def _labelled(message: str) -> Cut | None:
    found = LABEL.finditer(message, 0, LONGEST_FRAME)
    if not (label := next(filter(_announces_material, found), None)):
        return None
    rest = message[label.end() :]
    questions = [] if question_labels(message[: label.start()]) else question_labels(rest)
    end = questions[-1].start() if questions else len(rest)
    # A label such as "Answer from this text:" is itself an instruction.
    before = message[: label.end() if orders(label[0]) else label.start()]
    inside = rest[:end] if questions else without_orders(rest)
    return Cut(before, materials_in(inside), rest[end:])


def _announces_material(label: re.Match) -> bool:
    """A long label with more on its line is rather a title."""
    ends_line = label.string.startswith("\n", label.end())
    is_label = ends_line or len(LETTERS.findall(label[0])) <= 2 or orders(label[0])
    return is_label and bool(words(label[0]) & MATERIAL_NAMES)
