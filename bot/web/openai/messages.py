"""A message and its files, whichever form of request they came in."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from bot import FileError


class File(BaseModel):
    file_data: str
    filename: str | None = None

    @classmethod
    def of_image(cls, url: str | None) -> "File":
        if not url or not url.startswith("data:"):
            raise FileError(
                "Send the picture itself, as a data URL. No other is stored or fetched."
            )
        return cls(file_data=url, filename="The picture")

    def data(self) -> bytes:
        encoded = "".join(self.file_data.rpartition("base64,")[2].split())
        try:
            return base64.b64decode(encoded, validate=True)
        except ValueError as error:
            raise FileError("A file must come as its own bytes in base64.") from error


@dataclass(frozen=True)
class Said:
    role: str  # or "reference", for a reply that is only named
    texts: Sequence[str] = ()
    files: Sequence[File] = ()

    @classmethod
    def of_parts(cls, role: str, parts: Sequence[str | File]) -> "Said":
        texts = [part for part in parts if isinstance(part, str)]
        return cls(role, texts, [part for part in parts if isinstance(part, File)])

    @property
    def text(self) -> str:
        return "\n".join(self.texts)
