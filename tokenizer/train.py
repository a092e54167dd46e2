"""Learn a new tokenizer from a user's texts."""

import io
from collections.abc import Iterable

import sentencepiece

from tokenizer.pieces import BOS, BREAK, CONTROLS, EOS, PAD, UNKNOWN, Tokenizer

LONGEST_LINE = 1000  # characters; SentencePiece skips lines of over 4,192 bytes


def train_tokenizer(texts: Iterable[str], size: int) -> Tokenizer:
    """BPE with at most `size` pieces. It changes no character, and spells unseen ones in bytes."""
    lines = [
        line[start : start + LONGEST_LINE]
        for text in texts
        for line in text.split("\n")
        for start in range(0, len(line), LONGEST_LINE)
    ]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=0.999,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        pad_id=PAD,
        unk_id=UNKNOWN,
        bos_id=BOS,
        eos_id=EOS,
        control_symbols=list(CONTROLS[BREAK:]),
        minloglevel=2,
    )
    return Tokenizer(model.getvalue())
