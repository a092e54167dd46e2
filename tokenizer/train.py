"""Learn a new tokenizer from a user's texts."""

import io
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

import sentencepiece

from tokenizer.pieces import BOS, BREAK, CONTROLS, EOS, PAD, UNKNOWN, Tokenizer

LONGEST_LINE = 1000  # characters; SentencePiece skips lines of over 4,192 bytes
COVERAGE = 0.999  # the share of the text whose characters get pieces of their own


def train_tokenizer(texts: Iterable[str], size: int) -> Tokenizer:
    """BPE with about `size` pieces. It changes no character, and spells unseen ones in bytes."""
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
        vocab_size=max(size, _least_size(lines)),
        hard_vocab_limit=False,
        character_coverage=COVERAGE,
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


def _least_size(lines: list[str]) -> int:
    """Room for the controls, the bytes and the alphabet, which in Chinese runs to thousands."""
    counts = Counter("".join(lines))
    covered = accumulate(count for _, count in counts.most_common())
    enough = COVERAGE * counts.total()
    return len(CONTROLS) + 256 + sum(so_far < enough for so_far in covered) + 32
