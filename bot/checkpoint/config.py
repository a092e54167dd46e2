"""A model's sizes, and what it was trained to do. Serving reads these without TensorFlow."""

from dataclasses import dataclass
from typing import Literal

TASKS = ("summary", "highlights", "headline", "answer", "ask", "chat")

AHEAD = 4  # pieces that the "ahead" graph takes at once; part of the checkpoint format

Design = Literal["blocks", "plain", "bahdanau", "bigru"]


@dataclass(frozen=True)
class ModelConfig:
    """The sizes of one model. The defaults are those of the shipped one."""

    design: Design = "blocks"
    vocabulary: int = 16_000
    window: int = 640  # pieces read at once
    embedding: int = 384
    units: int = 384
    attention_units: int = 256
    dropout: float = 0.1
    # Only "blocks" has these. It also ties its output to its embedding, so embedding == units.
    encoder_blocks: int = 4
    decoder_blocks: int = 2
    heads: int = 6
    feed_forward: int = 1024

    @property
    def attends(self) -> bool:
        return self.design != "plain"

    @property
    def graphs(self) -> tuple[str, ...]:
        """Only a model that copies has a source to guess ahead from."""
        return "encoder", "step", *(("ahead", "vocabulary") if self.design == "blocks" else ())


@dataclass(frozen=True)
class Skills:
    """What a checkpoint was trained on. The conversation, the page and the API follow it."""

    tasks: tuple[str, ...] = TASKS
    language: str | None = "en"  # ISO 639-1; None accepts any text
    # The shipped model is a general reader, and gets documents cleaned and its replies checked.
    # For the tasks named here a model was tuned on a user's own pairs, so it gets its input as
    # those pairs had it, and is left to write as they did.
    tuned: tuple[str, ...] = ()
    shortest_text: int = 35  # words from which a message is a text to summarize
    longest_reply: int = 160  # pieces
    no_repeat: int = 4  # the shortest run of pieces that a reply should not hold twice
