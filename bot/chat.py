"""The `chat` task: it says which task should take a message, or makes small talk itself."""

from collections.abc import Sequence

from bot.config import TASKS
from bot.excerpt import Excerpt
from bot.generation.decoding import Decoding
from bot.generation.prompt import task_piece
from bot.generation.rules import Rules
from bot.generation.writer import Writer
from bot.messages import Turn
from bot.reply import Status, Tokens

HISTORY = 60  # pieces of the earlier turns that the shipped model was trained to see
TUNED_HISTORY = 200  # and that `gistbot train` shows a model


def route(writer: Writer, message: str, status: Status) -> dict[str, float]:
    """The probability of each task that the model knows. Small talk has what the others leave."""
    window = writer.window(
        "chat", Excerpt.outside(""), message.lower() if message.isupper() else message
    )
    *_, first = writer.steps(window, Decoding(), Rules(max_pieces=1), status)
    known = [task for task in TASKS if task != "chat" and task in writer.skills.tasks]
    odds = {task: float(first.controls[task_piece(task)]) for task in known}
    return {**odds, "chat": 1 - sum(odds.values())}


def talk(
    writer: Writer, message: str, history: Sequence[Turn], decoding: Decoding, status: Status
) -> Tokens:
    most = TUNED_HISTORY if "chat" in writer.skills.tuned else HISTORY
    room = min(most, writer.room - len(writer.tokenizer.ids(message)))
    lines = (line for turn in history[-20:] for line in (turn.message, turn.reply))
    earlier = Excerpt.outside("\n".join(lines)[-4000:]).text
    while len((pieces := writer.tokenizer.encode(earlier)).ids) > max(room, 0):
        earlier = earlier[max(pieces.offsets[-room, 0], 1) :] if room > 0 else ""
    window = writer.window("chat", Excerpt.outside(earlier), message)
    yield from writer.write(window, decoding, writer.free_rules(), status)
