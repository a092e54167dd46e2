"""The models that `gistbot train --preset` starts from. Every size can be set otherwise."""

from bot.checkpoint.config import Design, ModelConfig


def _textbook(design: Design) -> ModelConfig:
    return ModelConfig(design, vocabulary=4000, embedding=128, units=256, attention_units=64)


PRESETS = {
    "plain": _textbook("plain"),
    "bahdanau": _textbook("bahdanau"),
    "bigru": _textbook("bigru"),
    "small": ModelConfig(
        vocabulary=4000,
        embedding=128,
        units=128,
        attention_units=64,
        encoder_blocks=1,
        decoder_blocks=1,
        heads=2,
        feed_forward=256,
    ),
    "base": ModelConfig(),
}
