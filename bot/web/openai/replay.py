"""Build a conversation from a request's messages, since the server keeps none."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from bot import Decoding, FileError, Reply, TextError
from bot.conversation.messages import Turn, is_text
from bot.web.facts import BEFORE_NOTE
from bot.web.openai.chores import expanded
from bot.web.openai.messages import Said
from bot.web.openai.prompts.attachments import without_listing
from bot.web.openai.prompts.materials import Material
from bot.web.openai.prompts.templates import from_system, from_user
from bot.web.service import Service
from bot.web.workers import Steps, finish

MOST_REMADE = 4  # of the last replies that are only named; a follow-up draws on no more


class Replay:
    def __init__(self, service: Service, model: str | None, wishes: dict[str, Any]) -> None:
        self._service, self._model, self._wishes = service, model, wishes
        self.bot, self.conversation = service.bots[service.name(model)], service.conversation(model)
        # A model that was tuned on whole messages gets them as they are.
        self.unwraps = not self.bot.skills.tuned or "answer" in self.bot.skills.tuned
        self.unread: list[str] = []  # notes on the files that gave no text

    def reply(self, messages: Sequence[Said], decoding: Decoding) -> Steps[Reply]:
        """Take in the earlier messages, and send the last."""
        conversation, (*earlier, last) = self.conversation, messages
        roles = pairwise(message.role for message in earlier)
        referred = [at for at, pair in enumerate(roles) if pair == ("user", "reference")]
        for at, message in enumerate(earlier):
            if message.role == "assistant" and conversation.history:
                conversation.history[-1].reply = message.text.partition(BEFORE_NOTE)[0]
            if message.role in ("assistant", "reference"):
                continue
            said, brought = yield from self._take(message, strict=False)
            if at in referred[-MOST_REMADE:] and (brought or said.strip()):
                yield from self._remake(said, brought)
            elif said.strip():
                conversation.recall(said)
            elif message.role == "user":
                conversation.history.append(Turn(""))
        said, brought = yield from self._take(last, strict=True)
        *before, said = expanded(said) if self.unwraps and conversation.documents else [said]
        for question in before:
            yield from self._remake(question, True)
        reply = self._send(said, brought, decoding)
        if self.unread and not conversation.documents:
            raise FileError(" ".join(self.unread))
        return reply

    def _send(self, said: str, brought: bool, decoding: Decoding | None = None) -> Reply:
        if brought and not said.strip():
            return self.conversation.summarize(**self._wishes, decoding=decoding)
        pasted = "" if brought else None
        return self.conversation.send(said, **self._wishes, decoding=decoding, pasted=pasted)

    def _remake(self, said: str, brought: bool) -> Steps[None]:
        """A reply that was not sent back, for the next message to follow."""
        yield from finish(self._send(said, brought))

    def _take(self, message: Said, strict: bool) -> Steps[tuple[str, bool]]:
        """Add a message's texts as one batch. Returns what it says besides, and whether it had any.

        A front end sends a file that was refused again with every later turn, so only in the
        `strict` last message is that an error.
        """
        documents = []
        for file in message.files:
            try:
                name = file.filename or "The file"
                documents.append((yield from self._service.read(file.data(), name, self._model)))
            except (FileError, TextError) as error:
                if strict:
                    raise
                self.unread.append(f"Not read: {error}")
        said, materials = self._parted(message)
        documents += [self.bot.document(*material) for material in materials]
        self.conversation.add_all(documents)
        listed = not said.strip() and bool(message.text.strip() and self.conversation.documents)
        return said, bool(documents) or listed

    def _parted(self, message: Said) -> tuple[str, list[Material]]:
        """What a message says, and the texts that stand in it."""
        shortest, texts = self.bot.skills.shortest_text, list(map(without_listing, message.texts))
        if message.role != "user":
            found = (material for text in texts for material in from_system(text))
            has_text = bool(self.conversation.documents)
            return "", [each for each in found if not has_text or is_text(each.text, shortest)]
        said = "\n".join(texts)
        if self.unwraps and (prompt := from_user(said)) and (prompt.materials or prompt.question):
            return prompt.question, prompt.materials
        if len(texts) + len(message.files) == 1:
            return said, []
        long = [text for text in texts if is_text(text, shortest)]
        return "\n".join(text for text in texts if text not in long), list(map(Material, long))
