"""Plain text and Markdown, exactly as they were written."""

from bot.reading.encoding import decode, encoding_of
from bot.reading.limits import check_length

OPENING_BYTES = 100_000


def read(data: bytes) -> str:
    if len(data) > OPENING_BYTES:
        encoding_of(data[:OPENING_BYTES])  # a large file that is no text is named as that
    check_length(len(data) // 4)  # no character takes more bytes
    return decode(data)
