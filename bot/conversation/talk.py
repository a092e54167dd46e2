"""Small talk: the `chat` task, with the end of the earlier turns as its context."""

from collections.abc import Sequence

from bot.conversation.messages import Turn
from bot.documents.excerpt import Excerpt
from bot.generation.request import Request
from bot.reply import Tokens

HISTORY = 60  # pieces of the earlier turns that the shipped model was trained to see
TUNED_HISTORY = 200  # and that `gistbot train` shows a model


def talk(request: Request, message: str, history: Sequence[Turn]) -> Tokens:
    writer = request.writer
    most = TUNED_HISTORY if "chat" in writer.skills.tuned else HISTORY
    room = min(most, writer.room - len(writer.tokenizer.ids(message)))
    lines = (line for turn in history for line in (turn.message, turn.reply))
    earlier = Excerpt.outside("\n".join(lines)[-4000:]).text
    while len((pieces := writer.tokenizer.encode(earlier)).ids) > max(room, 0):
        earlier = earlier[max(pieces.offsets[-room, 0], 1) :] if room > 0 else ""
    window = writer.window("chat", Excerpt.outside(earlier), message)
    yield from request.write(window, writer.free_rules())
