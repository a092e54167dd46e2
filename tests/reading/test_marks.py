"""Marks that carry meaning: notes, struck text, powers and references."""

from bot.documents.document import Document
from bot.reading import markdown


def test_a_readers_note_comes_with_the_document_and_a_writers_does_not():
    blocks = [markdown.note("page 1 is a scan"), "# Rents", "[Note: all are monthly.]", "Pay."]
    document = Document(markdown.join(blocks))
    assert document.notes == ["Reading note: page 1 is a scan."]
    assert document.title.text == "Rents"
