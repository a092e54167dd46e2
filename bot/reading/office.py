"""From anydoc's model of an office document to Markdown blocks.

The model knows italics but not raised text. A reader of text documents therefore hands it a copy of
the file in which raised text, and nothing else, is italic.
"""

import re
from collections.abc import Iterator
from typing import Any

import anydoc

from bot.errors import FileError
from bot.reading import grids, markdown
from bot.reading.limits import LOCKED, check_length

# Private characters, with which a reader starts a paragraph to say what the model cannot.
TITLE, CONTENTS, UNREAD = "\ue000", "\ue003", "\ue002"
HEADING_WORDS = 12
BOLD_LEVEL = 9  # below every heading that has a style


def parse(data: bytes, kind: Any = None) -> Any:
    try:
        return anydoc.to_document(data, kind)  # unlike `to_markdown`, this has no hosted OCR
    except anydoc.EncryptedError as error:
        raise FileError(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise FileError("It is too large or too deeply nested to read. Split it.") from error


def blocks(data: bytes, kind: str) -> list[str]:
    """A text document's blocks, and then its footnotes."""
    document = parse(data, kind)
    marks = {note.id: str(n) for n, note in enumerate(document.notes, 1)}
    converter = Converter(marks, italic_is_raised=True)
    body = markdown.outlined(converter.blocks(document.blocks, bold_headings=True))
    if not any(body) and document.assets:
        raise FileError("It holds only pictures. Save it as PDF, in which scans are read.")
    notes = [markdown.footnote(marks[n.id], converter.blocks(n.blocks)) for n in document.notes]
    return body + notes


class Converter:
    def __init__(self, marks: dict[str, str] | None = None, italic_is_raised: bool = False) -> None:
        self._marks = marks or {}  # of the footnotes, by id
        self._italic_is_raised, self._length = italic_is_raised, 0

    def blocks(self, blocks: list[Any], bold_headings: bool = False) -> list[str]:
        return [text for block in blocks for text in self._block(block, bold_headings) if text]

    def rows(self, table: Any) -> list[list[str]]:
        rows: list[list[str]] = []
        for slots in table.grid:
            rows.append(row := [])
            for slot in slots:
                if (cell := slot.cell) is not None:
                    row.append(self._cell(cell))
                else:
                    row.append(self._counted(rows[slot.origin_row][slot.origin_col]))
        return rows

    def _cell(self, cell: Any) -> str:
        parts = []
        for block in cell.blocks:
            if block.kind == "table":
                parts.append("; ".join(", ".join(filter(None, r)) for r in self.rows(block.table)))
            else:
                parts += self._block(block)
        return markdown.cell(parts)

    def _block(self, block: Any, bold_headings: bool = False) -> Iterator[str]:
        match block.kind:
            case "heading" | "paragraph":
                yield from self._paragraph(block, bold_headings)
            case "list":
                yield self._list(block.list)
            case "table":
                yield from self._table(block.table, bold_headings)
            case "block_quote":
                yield markdown.quotation(self.blocks(block.blocks))
            case "code_block":
                yield markdown.code(self._counted(block.text))
            case "math":
                yield markdown.paragraph(_formula(block.text))

    def _paragraph(self, block: Any, bold_headings: bool) -> list[str]:
        text = self._counted(self._text(content := block.content))
        if text.startswith(UNREAD):
            return [markdown.not_read(text[1:])]
        if CONTENTS in text:
            return markdown.aside([markdown.paragraph(text.replace(CONTENTS, ""))])
        if TITLE in text:
            return [markdown.heading(1, text.replace(TITLE, ""))]
        if block.kind == "heading":
            return [markdown.heading(block.level + 1, text)]
        if bold_headings and _is_bold_heading(content, text.strip()):
            return [markdown.heading(BOLD_LEVEL, text)]
        return [markdown.paragraph(text)]

    def _list(self, listing: Any) -> str:
        entries = []
        for number, item in enumerate(listing.items, listing.start):
            label = "-" if listing.marker == "bullet" else _label(listing.marker, number, item)
            blocks = self.blocks(item.blocks)
            if not re.fullmatch(r"-|\d+[.)]", label):
                label = f"- {label}"  # Markdown has no item "b)" or "2.1"
            entries.append(markdown.item(label, blocks))
        return markdown.items(entries)

    def _table(self, table: Any, bold_headings: bool) -> list[str]:
        grid = table.grid
        if table.kind == "data" and len(grid) > 1 and len(grid[0]) > 1:
            return grids.table(self.rows(table))
        cells = (slot.cell for row in grid for slot in row if slot.cell)
        return [text for cell in cells for text in self.blocks(cell.blocks, bold_headings)]

    def _text(self, inlines: list[Any]) -> str:
        parts: list[str] = []
        for inline in inlines:
            if inline.kind == "note_ref" and parts and parts[-1].endswith("</sup>"):
                parts.append(markdown.raised(","))  # notes 1 and 2 are not note 12
            parts.append(self._inline(inline))
        return "".join(parts)

    def _inline(self, inline: Any) -> str:
        match inline.kind:
            case "text":
                is_raised = inline.style.italic and self._italic_is_raised
                text = markdown.raised(inline.text) if is_raised else inline.text
                return markdown.struck(text) if inline.style.strike else text
            case "link":
                return self._text(inline.content)
            case "note_ref":
                return markdown.raised(self._marks.get(inline.note_id, "*"))
            case "line_break":
                return "\n"
            case "math":
                return _formula(inline.text)
            case "checkbox":
                return f"{markdown.tick(inline.checked)} "
        return ""

    def _counted(self, text: str) -> str:
        self._length += len(text)
        check_length(self._length)
        return text


def _is_bold_heading(content: list[Any], text: str) -> bool:
    """Many writers make a heading by hand, from a short line in bold."""
    if "\n" in text or text.endswith((".", ",", "!")) or len(text.split()) > HEADING_WORDS:
        return False
    runs = [inline for inline in content if inline.kind == "text" and inline.text.strip()]
    return bool(runs) and all(run.style.bold for run in runs) and any(map(str.isalpha, text))


def _formula(latex: str) -> str:
    """LaTeX, without the commands that only choose a font."""
    return re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", latex)


def _label(marker: str, number: int, item: Any) -> str:
    if item.marker_label:
        return item.marker_label.strip()
    if marker == "decimal":
        return f"{number}."
    if marker.endswith("alpha"):
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        tens = units[number // 10 % 10].translate(str.maketrans("ivx", "xlc"))
        label = "c" * (number // 100) + tens + units[number % 10]
    return f"{label.upper() if marker.startswith('upper') else label}."
