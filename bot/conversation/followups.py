"""What a message leaves to the turns before it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from bot.answering.question import Question
from bot.conversation.intent import QUESTIONS, Intent, understand
from bot.conversation.messages import Turn, questions
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.texts import Texts
from bot.english.terms import HE_OR_SHE, PREPOSITIONS, bare, terms, words_of
from bot.english.words import WORD

DEPTH = 3  # earlier questions that a chain of follow-ups carries along
LOOK_BACK = 8  # turns


def resolve(
    message: str, intent: Intent, history: Sequence[Turn], texts: Texts, depth: int = DEPTH
) -> Question:
    question = Question.of(message, wants_list="list" in intent.details)
    if not depth or (at := last_question(history)) is None:
        return question
    asked = questions(history[at].message)[-1]
    earlier = resolve(asked, understand(asked), history[:at], texts, depth - 1)
    question = replace(question, earlier=earlier, place=place_of(history[at], texts))
    if "else" in intent.details:  # it asks the same again
        return replace(earlier, follows=True, elsewhere=True, earlier=None, place=question.place)
    if "follows" not in intent.details:
        return question
    return replace(
        question, text=_with_name(question.text, history[: at + 1], texts.text), follows=True
    )


def last_question(history: Sequence[Turn]) -> int | None:
    """Since the last text was brought. A word of thanks does not break a line of questions."""
    recent = range(len(history) - 1, max(len(history) - LOOK_BACK, 0) - 1, -1)
    since = takewhile(lambda at: history[at].message, recent)
    return next((at for at in since if history[at].intent.kind in QUESTIONS), None)


def last_reply(history: Sequence[Turn]) -> Turn | None:
    """The latest turn that got a summary or an answer."""
    giving = (*QUESTIONS, "summary", "read", "retell", "shorter", "longer", "continue")
    return next((t for t in history[: -LOOK_BACK - 1 : -1] if t.intent.kind in giving), None)


def place_of(turn: Turn, texts: Texts) -> tuple[Document, Span] | None:
    """A client that keeps only the words of a reply gets its place from where those stand."""
    place, line = turn.place, max(turn.reply.split("\n"), key=len).removeprefix("- ")[:80]
    if not place and line and (start := texts.text.find(line)) >= 0:
        place = (
            (start, start + len(line)) if len(line) > 20 or texts.text.count(line) == 1 else None
        )
    if not place or not 0 <= place[0] < place[1] <= len(texts.text):
        return None
    document, start = texts.locate(place[0])
    return (document, (start, start + place[1] - place[0])) if document.sentences else None


def _with_name(question: str, history: Sequence[Turn], text: str) -> str:
    """With a name for its "he" or "she"."""
    pronoun = next((word for word in WORD.finditer(question) if word[0].lower() in HE_OR_SHE), None)
    if not pronoun or _name(question[: pronoun.start()], text):
        return question
    following = words_of(question[pronoun.end() :])[:1]
    owns = pronoun[0].lower() in ("his", "her") and following and following[0] not in PREPOSITIONS
    for turn in reversed(history[-5:]):
        who = turn.message.lower().startswith("who") and len(turn.reply) < 80
        if name := (who and _name(turn.reply, text)) or _name(turn.message, text):
            return (
                question[: pronoun.start()] + name + "'s" * bool(owns) + question[pronoun.end() :]
            )
    return question


def _name(said: str, text: str) -> str:
    """The last run of words in `said` that the text writes only with a capital."""
    runs: list[list[str]] = [[]]
    for word in (bare(each) for each in WORD.findall(said)):
        word = word[0].upper() + word[1:]
        if word.isalpha() and terms(word) and word in text and f" {word.lower()}" not in text:
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    return " ".join(runs[-1] or (runs[-2] if len(runs) > 1 else []))
