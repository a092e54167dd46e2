"""SentencePiece: train it, encode with offsets, and decode a stream."""

from tokenizer.pieces import BOS, BREAK, CONTROLS, EOS, NONE, PAD, SEP, Pieces, Tokenizer
from tokenizer.stream import StreamDecoder

__all__ = [
    "BOS",
    "BREAK",
    "CONTROLS",
    "EOS",
    "NONE",
    "PAD",
    "SEP",
    "Pieces",
    "StreamDecoder",
    "Tokenizer",
]
