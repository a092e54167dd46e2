"""SRT and WebVTT files."""

from bot.documents.formats import plain, subtitles


def read(data: bytes) -> str:
    return subtitles.to_markdown(plain.read(data))
