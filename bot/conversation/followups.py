"""What a question leaves to the turns before it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answering.question import LINKS, Question
from bot.conversation.messages import Turn, asks
from bot.documents.document import Document
from bot.documents.excerpt import Span
from bot.documents.texts import Texts
from bot.english.terms import PREPOSITIONS, bare, terms, word_set, words_of
from bot.english.words import WORD

PERSONS = word_set("he she him his her")
POINTING = PERSONS | word_set(
    "it its they them their that those these there then one ones else other same too"
)
OTHER = word_set("else other others more")
SELF_CONTAINED = 4  # terms, past which a question names its own subject whatever pronoun it has
DEPTH = 2  # earlier questions that a chain of follow-ups carries along


def resolve(message: str, history: Sequence[Turn], texts: Texts) -> Question:
    question = Question.of(message)
    asked = earlier_questions(history)
    if not asked:
        return question
    place, text = place_of(asked[-1], texts), _with_name(question.text, asked, texts.text)
    if not leans(message):
        return replace(question, text=text, place=place)
    chain = [asked[-1].message]
    for turn in reversed(asked[-DEPTH - 1 : -1]):
        if leans(chain[0]) and len(terms(" ".join(chain))) < SELF_CONTAINED:
            chain.insert(0, turn.message)
    topic, words = " ".join(chain), set(words_of(message))
    if terms(" ".join(words - OTHER - {"anyone", "anything"})):
        named = text != question.text  # then it has its subject
        return Question(text, "" if named else topic, place, leans=True)
    if words & OTHER:  # "Who else?" asks the same again
        return Question(chain[0], "", place, leans=True, elsewhere=True)
    return Question(f"{text.rstrip('?')}: {topic}", "", place, leans=True)  # "Why?"


def earlier_questions(history: Sequence[Turn]) -> list[Turn]:
    """Since the last text was brought. A word of thanks does not break a line of questions."""
    found: list[Turn] = []
    for turn in history:
        if not turn.message:
            found = []
        elif turn.place or asks(turn.message):
            found.append(turn)
    return found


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


def leans(message: str) -> bool:
    """Whether a question goes on from the one before. One with its own subject starts afresh."""
    words, count = [bare(word) for word in words_of(message)], len(terms(message))
    if not count or words[:2] in (["what", "about"], ["how", "about"]):
        return True
    # "Is there a lift?" points at nothing that was said, and nor does "this contract".
    points = words[-1] == "this" or any(
        word in POINTING and not (word == "there" and before in ("is", "are", "was", "were"))
        for before, word in zip(["", *words], words, strict=False)
    )
    return count <= SELF_CONTAINED and (points or words[0] in LINKS)


def _with_name(question: str, history: Sequence[Turn], text: str) -> str:
    """With a name for its "he" or "she"."""
    pronoun = next((word for word in WORD.finditer(question) if word[0].lower() in PERSONS), None)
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
