"""Find the material and the question inside a prompt that a front end has built around them.

A template sets its material apart: in tags, between fences, under a label, or in paragraphs of its
own. An ordinary text can have all of those too. So one counts only if what stands around it speaks
to a model, or leaves a question open.
"""

from dataclasses import dataclass
from itertools import dropwhile

from bot.conversation.messages import LONGEST_MESSAGE
from bot.english.prompts import (
    EXCHANGE_WORDS,
    MATERIAL_NAMES,
    QUESTION_NAMES,
    REPLY_NAMES,
    RULE_OPENINGS,
    SUMMARY_WORDS,
)
from bot.web.openai.prompts.attachments import take_attachments
from bot.web.openai.prompts.cuts import cuts
from bot.web.openai.prompts.materials import Material, materials_in
from bot.web.openai.prompts.tags import TAG, elements_of
from bot.web.openai.prompts.wording import (
    LABEL,
    LONGEST_FRAME,
    asks,
    first_word,
    is_order,
    opens_prompt,
    orders,
    question_labels,
    sentences_of,
    speaks_to_model,
    without_orders,
    words,
)

REQUEST_SENTENCES = 4  # sentences; more are a template's own


@dataclass(frozen=True)
class Prompt:
    materials: list[Material]
    question: str = ""


def from_user(message: str) -> Prompt | None:
    """None if the message is no template: it is the user's own, to be read as any message is."""
    message, cued = _without_cue(message.replace("\r\n", "\n"))
    attached, rest = take_attachments(message)
    if attached:
        return Prompt(attached, _open_question("", rest, cued)[0] or _beside(rest, message))
    for before, materials, after in cuts(message):
        question, lead = _open_question(before, after, cued)
        if question and (not lead.strip() or speaks_to_model(lead)):
            return Prompt(materials, question)
        leads = speaks_to_model(before) or (asks(before) and not after)
        follows = len(after) <= LONGEST_MESSAGE or speaks_to_model(after)
        named = after and (tag := TAG.match(message)) and words(tag[2]) & MATERIAL_NAMES
        if follows and (leads or (not before and (named or cued or speaks_to_model(after)))):
            return Prompt(materials, _request(before, after))
    return _unframed(message, cued)


def from_system(message: str) -> list[Material]:
    """The material in a system message, without the instructions. There may be none."""
    message, _ = _without_cue(message.replace("\r\n", "\n"))
    if attached := take_attachments(message)[0]:
        return attached
    for before, materials, after in cuts(message):
        if all(not side or speaks_to_model(side) or orders(side) for side in (before, after)):
            return materials
    paragraphs = message.split("\n\n")
    if len(paragraphs) == 1 and is_order(message) and (orders(message) or speaks_to_model(message)):
        return []
    if not opens_prompt(paragraphs[0]):
        return materials_in(message)
    rest = "\n\n".join(dropwhile(orders, filter(str.strip, paragraphs)))
    inside = without_orders(rest)
    is_example = inside != rest and speaks_to_model(message) and 4 * len(inside) < len(message)
    return [] if is_example else materials_in(inside)


def _beside(rest: str, message: str) -> str:
    """What is asked beside attachments. A template stands around them, and its user writes last."""
    is_around = not (message.startswith(rest) or message.endswith(rest))
    is_template = len(sentences_of(rest)) > REQUEST_SENTENCES and speaks_to_model(rest)
    if is_template or (is_around and rest.count("\n\n") > 2 and len(rest) <= LONGEST_FRAME):
        return _request("", rest.rpartition("\n\n")[2])
    return rest


def _unframed(message: str, cued: bool) -> Prompt | None:
    """Instructions, the material and a question, with only blank lines between them."""
    start = labels[-1].start() if (labels := question_labels(message)) else len(message)
    question, _ = _open_question("", message[start:], cued)
    body = message[:start] if question else message
    lead, _, rest = body.strip().partition("\n\n")
    leads = opens_prompt(lead)
    if not (question or cued or (leads and rest and len(sentences_of(lead)) > 1)):
        return None
    body = without_orders(rest if leads else body)
    above, _, last = body.strip().rpartition("\n")
    if not question and above and asks(last):
        body, question = above, last
    return Prompt(materials_in(body), question or (_request(lead, "") if leads else ""))


def _open_question(before: str, after: str, cued: bool) -> tuple[str, str]:
    """The question that a label or a tag announces, and what else stands before the material."""
    for text in after, before:
        tagged = [each for each in elements_of(text) if words(each.tag) & QUESTION_NAMES]
        if tagged:
            start, end, question = tagged[-1].start, tagged[-1].end, tagged[-1].inside
        elif labels := question_labels(text):
            start, opening = labels[-1].start(), labels[-1].end()
            opening += len(text[opening:]) - len(text[opening:].lstrip())
            question = text[opening:].partition("\n\n")[0]
            line, _, more = question.partition("\n")
            question = line if asks(line) or LABEL.match(more) else question
            end = opening + len(question)
            rest = text[end:].strip()
            if rest and not (cued or (orders(rest) and not _is_answered(rest))):
                continue  # a text's own question, as in a list of them with their answers
        else:
            continue
        if len(question) <= LONGEST_MESSAGE:
            return question.strip(), before if text is after else text[:start] + text[end:]
    return "", before


def _is_answered(rest: str) -> bool:
    return bool((label := LABEL.match(rest)) and _names_reply(label[0]))


def _names_reply(label: str) -> bool:
    return bool(words(label) & REPLY_NAMES) or words(label) == {"a"}


def _request(before: str, after: str) -> str:
    """What is asked, where no label says so. Empty if there are only instructions."""
    is_framed = len(sentences_of(before)) > REQUEST_SENTENCES
    if after and (not speaks_to_model(after) or (is_framed and "\n" not in after)):
        return after  # the template has had its say, and these are the user's words
    sides = [sentences_of(side) for side in (after, before)]
    if asked := [each for each in (*sides[0], *sides[1][-3:]) if asks(each)]:
        return " ".join(asked)
    wishes = [list(dropwhile(_is_rule, side)) for side in sides if len(side) <= REQUEST_SENTENCES]
    wishes += [side for side in sides if len(side) == 1]
    return " ".join(next(filter(None, wishes), [])).removesuffix(":")


def _is_rule(sentence: str) -> bool:
    """Whether it says only how to reply, and not what is wanted."""
    said = words(sentence)
    is_general = bool(said & EXCHANGE_WORDS) or first_word(sentence) in RULE_OPENINGS
    return is_general and not said & SUMMARY_WORDS


def _without_cue(message: str) -> tuple[str, bool]:
    """A template may end with an empty label, such as "Answer:", for the model to go on from."""
    above, _, last = message.strip().rpartition("\n")
    labels = LABEL.finditer(last, max(len(last) - LONGEST_MESSAGE, 0))
    label = next((each for each in labels if each.end() == len(last)), None)
    if label and _names_reply(label[0]) and len(label[0].split()) < 5:
        return f"{above}\n{last[: label.start()]}".strip(), True
    return message.strip(), False
