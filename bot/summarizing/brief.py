"""What kind of summary is wanted."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import SettingError
from bot.reply import Kind


class Style(NamedTuple):
    task: str  # what the model is asked for
    kind: Kind  # of the reply


STYLES = {
    "prose": Style("summary", "summary"),
    "points": Style("highlights", "points"),
    "headline": Style("headline", "headline"),
}
STYLE_OF = {style.task: name for name, style in STYLES.items()}
LENGTHS = ("short", "medium", "long")


@dataclass(frozen=True)
class Brief:
    length: str = "medium"
    style: str = "prose"
    about: str | None = None  # a section or a topic
    sentences: int | None = None  # or points, where a message asks for just so many
    words: int | None = None  # where it asks for about so many, or for more or fewer

    def __post_init__(self) -> None:
        for name, choices in ("length", LENGTHS), ("style", STYLES):
            if (value := getattr(self, name)) not in list(choices):
                raise SettingError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        if self.about is not None and not (isinstance(self.about, str) and len(self.about) <= 1000):
            raise SettingError("about must be a few words that name a section or a topic.")
