"""ROUGE as `rouge-score` computes it with stemming, and SQuAD's F1 and exact match."""

import functools
import re
import string
from collections import Counter
from collections.abc import Sequence

import regex
from rouge_score import rouge_scorer, tokenizers

from bot.english.sentences import split
from bot.english.words import WORD

NAMES = ("ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "F1", "exact")
_NOT_LATIN = regex.compile(r"(?V1)([\p{L}--\p{Latin}][\p{L}\p{M}--\p{Latin}]*)")
_PUNCTUATION = str.maketrans("", "", string.punctuation)


class _AnyScript(tokenizers.DefaultTokenizer):
    """rouge-score drops every other script. Here Chinese counts by character, the rest by word."""

    def tokenize(self, text: str) -> list[str]:
        return [token for word in text.split() for token in self._word(word)]

    @functools.lru_cache(100_000)  # noqa: B019 - there is one of these; stemming is the slow part
    def _word(self, word: str) -> list[str]:
        parts, latin = enumerate(_NOT_LATIN.split(word.lower())), super().tokenize
        return [t for i, part in parts for t in (WORD.findall(part) if i % 2 else latin(part))]


_ROUGE = rouge_scorer.RougeScorer(["rouge1", "rouge2", "rougeLsum"], tokenizer=_AnyScript(True))


def scores(output: str, targets: Sequence[str]) -> list[float]:
    """From 0 to 100, in the order of NAMES, each against the target that suits it best."""
    rouge = _ROUGE.score_multi(list(map(_by_line, targets)), _by_line(output))
    said, wanted = _words(output), list(map(_words, targets))
    f1 = max(2 * (Counter(said) & Counter(w)).total() / (len(said) + len(w) or 1) for w in wanted)
    exact = output.strip() in targets or (bool(said) and said in wanted)
    return [100 * x for x in (*(each.fmeasure for each in rouge.values()), max(f1, exact), exact)]


def _by_line(text: str) -> str:
    return "\n".join(text[start:end] for start, end in split(text))


def _words(text: str) -> list[str]:
    text = re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_PUNCTUATION))
    return regex.sub(r"\p{Han}", r" \g<0> ", text).split()
