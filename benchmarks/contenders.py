"""The summarizers that `peers.py` compares. Each runs in a process of its own, on two threads.

A peer is given gistbot's reply, only so that it can write exactly as much.
"""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

THREADS = 2
CONVERTED = Path.home() / ".cache" / "gistbot-benchmarks"
MODELS = {
    "t5-small": "google-t5/t5-small",
    "flan-t5-small": "google/flan-t5-small",
}

# Takes the text and the reply to match. Yields at the first token, and last the whole summary.
Summarizer = Callable[[str, str], Iterator[str]]


def convert() -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer

    for name, repository in MODELS.items():
        if not (CONVERTED / name / "tokenizer.json").exists():
            TransformersConverter(repository).convert(str(CONVERTED / name), None, "int8", True)
            AutoTokenizer.from_pretrained(repository).save_pretrained(CONVERTED / name)


def gistbot() -> Summarizer:
    from bot import Bot

    bot = Bot.load()

    def summarize(text: str, _: str) -> Iterator[str]:
        reply = bot.summarize(text)
        yield next(reply).text
        yield reply.read()

    return summarize


def ctranslate2(name: str) -> Summarizer:
    sys.modules["torch"] = sys.modules["transformers"] = None  # only its converters want them
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    translator = Translator(str(CONVERTED / name), compute_type="int8", intra_threads=THREADS)
    tokenizer = Tokenizer.from_file(str(CONVERTED / name / "tokenizer.json"))

    def summarize(text: str, like: str) -> Iterator[str]:
        source = tokenizer.encode("summarize: " + text).tokens
        length = len(tokenizer.encode(like, add_special_tokens=False).ids)
        steps = translator.generate_tokens(
            source, min_decoding_length=length, max_decoding_length=length
        )
        first = next(steps)
        yield first.token
        yield tokenizer.decode([first.token_id, *(step.token_id for step in steps)])

    return summarize


def generate() -> Summarizer:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(THREADS)
    tokenizer = AutoTokenizer.from_pretrained(MODELS["t5-small"])
    model = AutoModelForSeq2SeqLM.from_pretrained(MODELS["t5-small"])

    def summarize(text: str, like: str) -> Iterator[str]:
        length = len(tokenizer.tokenize(like))
        source = tokenizer("summarize: " + text, return_tensors="pt")
        (ids,) = model.generate(**source, min_new_tokens=length, max_new_tokens=length)
        yield tokenizer.decode(ids, skip_special_tokens=True)

    return summarize


def sumy() -> Summarizer:
    import sentencex
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer

    class Splitter:  # sumy's own needs data that NLTK must download
        to_sentences = staticmethod(partial(sentencex.segment, "en"))
        to_words = staticmethod(re.compile(r"\w+").findall)

    def summarize(text: str, like: str) -> Iterator[str]:
        document = PlaintextParser.from_string(text, Splitter).document
        chosen = LexRankSummarizer()(document, len(Splitter.to_sentences(like)))
        yield " ".join(map(str, chosen))

    return summarize


CONTENDERS: dict[str, Callable[[], Summarizer]] = {
    "gistbot": gistbot,
    **{f"CTranslate2 int8, {name}": partial(ctranslate2, name) for name in MODELS},
    "transformers, t5-small": generate,
    "sumy LexRank (extractive)": sumy,
}

if __name__ == "__main__":
    summarizer = CONTENDERS[sys.argv[1]]()
    for line in sys.stdin:
        began = time.perf_counter()
        steps = [(time.perf_counter() - began, said) for said in summarizer(*json.loads(line))]
        print(json.dumps([steps[0][0], *steps[-1]]), flush=True)
