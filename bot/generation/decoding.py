"""The settings that a caller can give the decoding loop."""

from dataclasses import dataclass
from numbers import Integral, Real

from bot.errors import SettingError

RANGES = {
    "temperature": (Real, 0, 2),
    "top_p": (Real, 0, 1),
    "top_k": (Integral, 1, 1_000_000),
    "seed": (Integral, -(2**63), 2**64 - 1),
    "beams": (Integral, 1, 16),
    "min_tokens": (Integral, 0, 1000),
    "max_tokens": (Integral, 1, 1_000_000),
    "no_repeat": (Integral, 0, 100),
}


@dataclass(frozen=True)
class Decoding:
    """How pieces are chosen. None leaves a setting to the task and the checkpoint."""

    temperature: float = 0.0  # 0 takes the likeliest piece; above 0, one is drawn
    top_p: float = 1.0  # draw among the likeliest pieces that hold this much probability
    top_k: int | None = None  # draw among this many
    seed: int | None = None
    beams: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    no_repeat: int | None = None  # no run of this many pieces comes twice; 0 allows any
    free: bool = False  # a summary in the model's own words, and not in quoted ones

    def __post_init__(self) -> None:
        for name, (kind, low, high) in RANGES.items():
            value = getattr(self, name)
            if value is None and kind is Integral:
                continue
            if not (isinstance(value, kind) and low <= value <= high):  # type: ignore[operator]
                what = "whole number" if kind is Integral else "number"
                raise SettingError(f"{name} must be a {what} from {low} to {high}, not {value!r}.")
        if not isinstance(self.free, bool):
            raise SettingError(f"free must be True or False, not {self.free!r}.")
        if self.temperature and (self.beams or 1) > 1:
            raise SettingError("Beam search does not sample. Set temperature to 0, or beams to 1.")
        if self.max_tokens and (self.min_tokens or 0) > self.max_tokens:
            raise SettingError("min_tokens is above max_tokens. Lower the one or raise the other.")
