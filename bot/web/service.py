"""What the page, the API and the tools share: the models, the workers and recent documents."""

import hashlib
import secrets
from collections.abc import Mapping

from bot import Bot, Conversation, Document, FileError, SettingError, TextError
from bot.reading.files import read_document
from bot.web.store import KEPT_SECONDS, Store
from bot.web.workers import Steps, Workers, reading

Bots = Bot | Mapping[str, Bot] | None

KEPT_BYTES, MOST_KEPT = 500_000_000, 1000  # of the recent documents
# What a document holds once it has been summarized and asked, by tracemalloc.
BYTES_EACH, BYTES_A_CHARACTER, BYTES_A_SENTENCE, BYTES_A_CELL = 120_000, 65, 700, 350


def weight(document: Document) -> int:
    """An estimate in bytes that needs no parsing."""
    text = document.text
    sentences, cells = sum(map(text.count, ".?!。\n")), sum(map(text.count, "|\t"))
    parts = BYTES_A_CHARACTER * len(text) + BYTES_A_SENTENCE * sentences + BYTES_A_CELL * cells
    return BYTES_EACH + parts


def _room(document: Document) -> int:
    """One that is over the limit by itself is still kept, alone."""
    return min(max(weight(document), KEPT_BYTES // MOST_KEPT), KEPT_BYTES)


class UnknownModelError(SettingError):
    """A request names a model that the server was not started with."""


class Service:
    def __init__(self, bots: Bots = None) -> None:
        self.bots = dict(bots) if isinstance(bots, Mapping) else {"gistbot": bots or Bot.load()}
        self.workers = Workers()
        self._salt = secrets.token_bytes(16)
        self._recent = Store(KEPT_BYTES, KEPT_SECONDS, _room, cyclic=True)
        # For each file that was read lately: its document's key, or why it has none.
        self._files = Store[tuple[str, str]](10 * MOST_KEPT, KEPT_SECONDS)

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
            return self._recent.setdefault(self.key(name, document), document)

        return Conversation(self.bots[name].tasks, self.bots[name].router, prepare=prepare)

    def read(self, data: bytes, name: str, model: str | None = None) -> Steps[Document]:
        """A file's document, in a worker's work. One that was seen lately is not read again."""
        model = self.name(model)
        hashed = hashlib.blake2b(repr((model, name)).encode(), key=self._salt)
        hashed.update(data)
        file = hashed.hexdigest()
        key, refusal = self._files.peek(file) or ("", "")
        if refusal:
            raise FileError(refusal)
        try:
            document = self.kept(key) or (yield from reading(read_document(data, name)))
        except (FileError, TextError) as error:
            self._files.put(("", str(error)), file)
            raise
        key = self.key(model, document)
        self._files.put((key, ""), file)
        return self._recent.setdefault(key, document)

    def key(self, model: str, document: Document) -> str:
        """Salted, so that only the visitor who was given a key can name a text by it."""
        data = f"{(model, document.name)!r}{document.text}".encode(errors="surrogatepass")
        return hashlib.blake2b(data, key=self._salt, digest_size=16).hexdigest()

    def kept(self, key: str) -> Document | None:
        return self._recent.peek(key)

    def forget(self, key: str) -> None:
        self._recent.pop(key)
