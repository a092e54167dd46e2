"""What the page, the API and the tools share: the models, the workers and recent documents."""

import hashlib
import secrets
import threading
from collections.abc import Mapping

from cachetools import TTLCache

from bot import Bot, Conversation, Document, SettingError
from bot.documents.limits import MAX_CHARACTERS
from bot.web.workers import Workers

KEPT_SECONDS = 30 * 60
LEAST_WEIGHT = 20_000  # characters that even the shortest text counts for

Bots = Bot | Mapping[str, Bot] | None


class UnknownModelError(SettingError):
    """A request names a model that the server was not started with."""


class Service:
    def __init__(self, bots: Bots = None) -> None:
        self.bots = dict(bots) if isinstance(bots, Mapping) else {"gistbot": bots or Bot.load()}
        self.workers = Workers()
        self._salt, self._lock = secrets.token_bytes(16), threading.Lock()
        self._documents: TTLCache[str, Document] = TTLCache(
            MAX_CHARACTERS, KEPT_SECONDS, getsizeof=lambda kept: max(len(kept.text), LEAST_WEIGHT)
        )

    def name(self, asked: str | None) -> str:
        """Chat front ends insist on a name of their own, so a lone model answers to any."""
        if not asked or len(self.bots) == 1:
            return next(iter(self.bots))
        if asked not in self.bots:
            raise UnknownModelError(f"There is no such model. Choose from: {', '.join(self.bots)}.")
        return asked

    def conversation(self, model: str | None = None) -> Conversation:
        """A new conversation. A text that the server has seen lately is not indexed again."""
        name = self.name(model)

        def prepare(text: str | Document) -> Document:
            document = self.bots[name].document(text)
            key = self.key(name, document)
            with self._lock:
                self._documents[key] = document = self._documents.get(key, document)
            return document

        return Conversation(self.bots[name].tasks, self.bots[name].router, prepare=prepare)

    def key(self, model: str, document: Document) -> str:
        """Salted, so that only the visitor who was given a key can name a text by it."""
        data = f"{model}\0{document.text}".encode(errors="surrogatepass")
        return hashlib.blake2b(data, key=self._salt, digest_size=16).hexdigest()

    def kept(self, key: str) -> Document | None:
        with self._lock:
            return self._documents.get(key)

    def forget(self, key: str) -> None:
        with self._lock:
            self._documents.pop(key, None)
