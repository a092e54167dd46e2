"""How much a user may bring. Past these, the refusal comes before the work."""

from bot.errors import TextError

MAX_FILE_BYTES = 100_000_000
MAX_XML_BYTES = 200_000_000  # a zipped document, unpacked
MAX_TAGS = 8_000_000
MAX_OPEN_TAGS = 20_000  # parsing HTML takes time by the square of its depth
MAX_CELLS = 300_000  # of a workbook, at about 3 KB of memory each
MAX_PAGES = 10_000
MAX_SCANS = 500  # pages that need OCR, at a second or two each
MAX_PIXELS = 80_000_000  # of a picture
MAX_WORDS = 1_000_000
MAX_CHARACTERS = 10_000_000
LOCKED = "It is locked with a password. Save an unlocked copy."
DRM = "It is locked with DRM. Open a copy that has none."


def check_size(text: str) -> str:
    check_length(len(text))
    if len(text) > MAX_WORDS and len(text.split()) > MAX_WORDS:
        raise TextError(f"The text has more than {MAX_WORDS:,} words. Split it into parts.")
    return text


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TextError(
            f"The text is over the limit of {MAX_WORDS:,} words or {MAX_CHARACTERS:,} characters. "
            "Split it into parts."
        )


def check_scans(pages: int) -> None:
    if pages > MAX_SCANS:
        raise TextError(f"It has more than {MAX_SCANS} scanned pages. Split it.")
