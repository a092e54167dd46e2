"""Small talk: the `chat` task, with the end of the earlier turns as its context."""

from collections.abc import Sequence

from bot.conversation.messages import Turn
from bot.documents.excerpt import Excerpt
from bot.generation.prompt import recent
from bot.generation.request import Request
from bot.reply import Tokens

SPARE = 4  # pieces: a word that was cut may be spelled in more


def talk(request: Request, message: str, history: Sequence[Turn], most: int) -> Tokens:
    writer, tokenizer = request.writer, request.writer.tokenizer
    said = "\n".join(line for turn in history for line in (turn.message, turn.reply))[-4000:]
    room = min(most, writer.room - SPARE - len(tokenizer.ids(message)))
    earlier = tokenizer.decode(recent(tokenizer.ids(Excerpt.outside(said).text), room))
    window = writer.window("chat", Excerpt.outside(earlier.replace("\ufffd", "")), message)
    yield from request.write(window, writer.free_rules())
