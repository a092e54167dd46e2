"""EPUB books: their chapters, in reading order."""

from bot.errors import FileError
from bot.reading import html, markdown
from bot.reading.limits import DRM, check_length
from bot.reading.package import Package, beside

ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes) -> str:
    package = Package(data)
    index = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book = package.xml(index)
    parts = {item.get("id"): beside(index, item.get("href")) for item in book.iter("{*}item")}
    chapters = dict.fromkeys(parts[entry.get("idref")] for entry in book.iter("{*}itemref"))
    if not _encrypted(package).isdisjoint(chapters):
        raise FileError(DRM)
    title = markdown.line(book.findtext(".//{*}metadata//{*}title") or "")
    blocks: list[str] = []
    length = 0
    for name in chapters:
        if name in package.names:
            chapter = html.blocks(html.source(package.part(name)))
        else:
            chapter = [markdown.not_read(f"the chapter {name} is missing")]
        check_length(length := length + sum(map(len, chapter)))
        blocks += chapter
    if blocks and markdown.flat(blocks[:1]) == [title]:  # the title page says it again
        del blocks[0]
    return markdown.join(markdown.outlined([markdown.heading(1, title), *blocks])) if blocks else ""


def _encrypted(package: Package) -> set[str]:
    """A book without DRM may still encrypt its fonts."""
    if ENCRYPTION not in package.names:
        return set()
    return {beside("", e.get("URI")) for e in package.xml(ENCRYPTION).iter("{*}CipherReference")}
