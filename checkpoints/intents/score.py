"""Score the intent model on what was written apart from its examples.

uv run checkpoints/intents/score.py [-v] [messages-final.txt]
"""

import sys
import time
from statistics import mean, median

from examples import HERE, groups, message_and_form, query_form, sentences, sheets

from bot import Bot
from bot.answering.tables.links import Linked
from bot.answering.tables.query import write_query
from bot.conversation.intent import understand
from bot.understanding.acts import act

VALIDATION = HERE / "validation"
Result = tuple[str, str, str]  # what was read, the right form, and the model's


def messages(name: str = "messages.txt") -> list[Result]:
    pairs = (message_and_form(*each) for each in groups(VALIDATION / name))
    return [(message, form, understand(message).written) for message, form in pairs]


def queries() -> list[Result]:
    writer, results = Bot.load().writer, []
    for sheet in sheets(VALIDATION / "tables.txt"):
        for question, query in sheet.questions:
            linked = Linked(question, sheet.matchers(), writer)
            results.append((question, query_form(query, linked) or "", write_query(linked).written))
    return results


def parts() -> list[Result]:
    results = []
    for each in sentences(VALIDATION / "sentences.txt"):
        found = act(each.text, each.before, each.opens_turn)
        marks = (
            "changes" if found.changes > 0.5 else "keeps",
            "replies" if found.replies > 0.5 else "alone",
        )
        results.append((each.text, each.form, " ".join([found.name, *marks])))
    return results


def shares(results: list[Result]) -> tuple[float, float]:
    """The percentage with the right kind, which is a form's first word, and with every detail."""
    kinds = mean(right.split()[0] == got.split()[0] for _, right, got in results)
    return 100 * kinds, 100 * mean(right == got for _, right, got in results)


def milliseconds(message: str) -> float:
    start = time.perf_counter()
    understand(message)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    names = [each for each in sys.argv[1:] if each != "-v"]
    found = {"messages": messages(*names), "queries": queries(), "sentences": parts()}
    for name, results in found.items():
        for read, right, got in results if "-v" in sys.argv else ():
            if right != got:
                print(f"    {read} | {right} | {got}")
        print(
            "{}: {} of them, kind {:.1f}, every detail {:.1f}".format(
                name, len(results), *shares(results)
            )
        )
    times = [milliseconds(message) for message, _, _ in found["messages"]]
    print(f"A message takes {median(times):.1f} ms, and {max(times):.1f} ms at most.")
