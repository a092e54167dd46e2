"""A zipped document's parts, within the limits on what it may unpack to."""

import io
import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from lxml import etree

from bot.errors import FileError
from bot.reading.limits import LOCKED, MAX_TAGS, MAX_XML_BYTES

XML_SUFFIXES = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf")


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._edited: dict[str, Any] = {}
        self.names = self._archive.namelist()
        entries = self._archive.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise FileError(LOCKED)
        if sum(entry.file_size for entry in entries) > MAX_XML_BYTES:
            raise FileError(f"It unpacks to over {MAX_XML_BYTES // 10**6} MB. Split it.")
        # Parsing takes memory by the element.
        if self.count(b"<") > MAX_TAGS:
            raise FileError(f"It unpacks to over {MAX_TAGS:,} XML tags. Split it.")

    def count(self, *marks: bytes) -> int:
        """How often these occur in its markup."""
        parts = (self.part(name) for name in self.names if name.endswith(XML_SUFFIXES))
        return sum(part.count(mark) for part in parts for mark in marks)

    def part(self, name: str) -> bytes:
        with self._archive.open(name) as file:  # no more than it declares, whatever it holds
            return file.read(self._archive.getinfo(name).file_size)

    def xml(self, name: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
        return etree.fromstring(self.part(name), parser)

    def edit(self, name: str) -> Any:
        """A part's root element, whose changes `saved` includes."""
        if name not in self._edited:
            self._edited[name] = self.xml(name)
        return self._edited[name]

    def saved(self) -> bytes:
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            for name in dict.fromkeys(self.names):
                edited = self._edited.pop(name, None)
                if edited is None:
                    archive.writestr(name, self.part(name))
                else:
                    archive.writestr(name, etree.tostring(edited, encoding="utf-8"))
        return out.getvalue()


def attribute(element: Any, name: str) -> str | None:
    """In whatever namespace, since Strict OOXML has its own."""
    if element is None:
        return None
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def beside(part: str, link: str) -> str:
    """The name of the part that a link in another part points to."""
    path = posixpath.join("/", posixpath.dirname(part), unquote(link))
    return posixpath.normpath(path).lstrip("/")
