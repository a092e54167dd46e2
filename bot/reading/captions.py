"""SRT and WebVTT files: what was said, in whole sentences, with each speaker's name."""

from bot.documents.lines import split_lines
from bot.documents.parsing.speech import cues
from bot.documents.wording import wording
from bot.errors import FileError
from bot.reading import plain


def read(data: bytes) -> str:
    text = plain.read(data)
    if (blocks := cues(split_lines(text)[0])) is None:
        raise FileError("It has no timed lines of speech, so it is not a file of subtitles.")
    return wording(text, blocks)[0].spelled(text).strip().replace("\n", "\n\n")
