"""What the page, the API and the tools share: the models, the workers and recent documents."""

import hashlib
import secrets
import threading
from collections.abc import Generator, Mapping

from cachetools import TTLCache

from bot import Bot, Conversation, Document, FileError, SettingError, TextError
from bot.reading.files import read_document
from bot.web.recent import KEPT_SECONDS, MOST_KEPT, Recent
from bot.web.workers import Reading, Workers, reading

Bots = Bot | Mapping[str, Bot] | None


class UnknownModelError(SettingError):
    """A request names a model that the server was not started with."""


class Service:
    def __init__(self, bots: Bots = None) -> None:
        self.bots = dict(bots) if isinstance(bots, Mapping) else {"gistbot": bots or Bot.load()}
        self.workers = Workers()
        self._salt, self._recent = secrets.token_bytes(16), Recent()
        # For each file that was read lately: its document's key, or why it has none.
        self._files = TTLCache[bytes, tuple[str, str]](10 * MOST_KEPT, KEPT_SECONDS)
        self._lock = threading.Lock()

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

        def prepare(document: Document) -> Document:
            return self._recent.keep(self.key(name, document), document)

        return Conversation(self.bots[name].tasks, self.bots[name].router, prepare=prepare)

    def read(
        self, data: bytes, name: str, model: str | None = None
    ) -> Generator[Reading | None, None, Document]:
        """A file's document, in a worker's work. One that was seen lately is not read again."""
        model = self.name(model)
        hashed = hashlib.blake2b(repr((model, name)).encode(), key=self._salt)
        hashed.update(data)
        file = hashed.digest()
        with self._lock:
            key, refusal = self._files.get(file, ("", ""))
        if refusal:
            raise FileError(refusal)
        try:
            document = self.kept(key) or (yield from reading(read_document(data, name)))
        except (FileError, TextError) as error:
            with self._lock:
                self._files[file] = "", str(error)
            raise
        key = self.key(model, document)
        with self._lock:
            self._files[file] = key, ""
        return self._recent.keep(key, document)

    def key(self, model: str, document: Document) -> str:
        """Salted, so that only the visitor who was given a key can name a text by it."""
        data = f"{(model, document.name)!r}{document.text}".encode(errors="surrogatepass")
        return hashlib.blake2b(data, key=self._salt, digest_size=16).hexdigest()

    def kept(self, key: str) -> Document | None:
        return self._recent.get(key)

    def forget(self, key: str) -> None:
        self._recent.forget(key)
