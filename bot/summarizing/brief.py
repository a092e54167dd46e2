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

    def __post_init__(self) -> None:
        for name, choices in ("length", LENGTHS), ("style", STYLES):
            if (value := getattr(self, name)) not in list(choices):
                raise SettingError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
