"""Score summaries as they are, without the main GRU's attention, and as the text's opening alone.

    uv run benchmarks/without_gru.py news.jsonl

It takes the files that summaries.py does. The opening has as many words as the real summary.
"""

import sys
from contextlib import ExitStack
from itertools import accumulate
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from answers import load
from summaries import score

from bot import Conversation
from bot.documents.quotations import laid_out
from bot.generation.reciting import Recital
from bot.summarizing.hearing import Hearing
from bot.summarizing.scope import scope

attention, summarize = Recital.attention, Conversation.summarize


def opening(conversation: Conversation) -> SimpleNamespace:
    words, document = len(summarize(conversation).read().split()), conversation.documents[0]
    body = [each.index for each in scope(document, None)]
    before = accumulate(map(document.sentences.words, body), initial=0)
    kept = [index for index, count in zip(body, before, strict=False) if count < words - 10]
    return SimpleNamespace(read=lambda: laid_out(document, kept or body[:1]).text)


WAYS = {
    "as it is": [],
    "without the GRU": [
        patch.object(Recital, "attention", lambda *given: np.zeros_like(attention(*given))),
        patch.object(Hearing, "pull", lambda *_: 1),
    ],
    "the opening": [patch.object(Conversation, "summarize", opening)],
}

for name, patches in WAYS.items():
    with ExitStack() as stack:
        for each in patches:
            stack.enter_context(each)
        figures = score(load(sys.argv[1]))["all"]
    print(f"{name:16}", "  ".join(f"{column} {figure:.1f}" for column, figure in figures.items()))
