"""gistbot's answers beside roberta-base-squad2's, which reads BM25's best ten passages.

uv run --with-requirements benchmarks/requirements.txt benchmarks/question_peer.py cases.jsonl

The rows are those of answers.py. gistbot runs in the project's own environment, since the peer's
has other versions of its libraries. The two take turns, and neither's indexing is timed.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

from answers import load, shares
from common import print_table

MODEL, PASSAGES, WORDS, LONGEST = "deepset/roberta-base-squad2", 10, 80, 30
SIZES = range(5000, 20_000)  # words of the texts that are asked


def serve() -> None:
    from bot import Bot

    bot, document = Bot.load(), None
    for text, before, question in map(json.loads, sys.stdin):
        if not document or document.text != text:
            bot.answer(document := bot.document(text), "What is it?").read()
        conversation = bot.conversation(document)
        for earlier in before:
            conversation.send(earlier).read()
        began = time.perf_counter()
        said = (reply := conversation.send(question)).read()
        result = {"seconds": time.perf_counter() - began, "reply": said, "kind": reply.kind}
        evidence = reply.evidence.text if reply.evidence else ""
        print(json.dumps(result | {"evidence": evidence, "passages": []}), flush=True)


def peer() -> Callable[[str], Callable[[str], dict]]:
    import bm25s
    import sentencex
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    torch.set_num_threads(2)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForQuestionAnswering.from_pretrained(MODEL)

    def read(question: str, passage: str) -> tuple[float, str, str]:
        """By how much its best span beats no answer, that span, and its sentence."""
        pair = tokenizer(
            question, passage, truncation="only_second", max_length=384, return_tensors="pt"
        )
        with torch.inference_mode():
            out = model(**pair)
        scores = out.start_logits[0][:, None] + out.end_logits[0]
        inside = torch.tensor([side == 1 for side in pair.sequence_ids()])
        allowed = (inside[:, None] & inside).triu().tril(LONGEST)
        first, last = divmod(int(scores.masked_fill(~allowed, -1e9).argmax()), len(scores))
        start, end = pair.token_to_chars(first).start, pair.token_to_chars(last).end
        touched = (
            s
            for s in sentencex.get_sentence_boundaries("en", passage)
            if s["start_index"] < end and start < s["end_index"]
        )
        return (
            float(scores[first, last] - scores[0, 0]),
            passage[start:end],
            "".join(s["text"] for s in touched),
        )

    def index(text: str) -> Callable[[str], dict]:
        passages = [""]
        for sentence in filter(str.strip, sentencex.segment("en", text)):
            passages += [""] * bool(
                passages[-1] and len(f"{passages[-1]} {sentence}".split()) > WORDS
            )
            passages[-1] += " ".join(sentence.split()) + " "
        (bm25 := bm25s.BM25()).index(
            bm25s.tokenize(passages, show_progress=False), show_progress=False
        )

        def ask(question: str) -> dict:
            began = time.perf_counter()
            (best,), _ = bm25.retrieve(
                bm25s.tokenize(question, show_progress=False), k=PASSAGES, show_progress=False
            )
            margin, span, sentence = max(read(question, passages[at]) for at in best)
            # Where it would rather not answer, its span is still offered, as gistbot's passage is.
            result = {
                "reply": span,
                "kind": "answer" if margin > 0 else "closest",
                "evidence": sentence,
            }
            return result | {"passages": [], "seconds": time.perf_counter() - began}

        return ask

    return index


def compare(paths: list[str]) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    results: dict[str, list[dict]] = {"gistbot": [], MODEL: []}
    index = peer()
    with subprocess.Popen(["uv", "run", "--quiet", __file__], **pipes) as ours:
        for row in (
            row for path in paths for row in load(path) if len(row["text"].split()) in SIZES
        ):
            ask = index(row["text"])
            for case in row["questions"]:
                before, known = case.get("before", []), {**case, "set": "all"}
                print(
                    json.dumps([row["text"], before, case["question"]]), file=ours.stdin, flush=True
                )
                results["gistbot"].append(known | json.loads(ours.stdout.readline()))
                results[MODEL].append(known | ask(" ".join([*before[-1:], case["question"]])))
                time.sleep(0.1)  # let its threads stop spinning
    table, total = [], sum(each["seconds"] for each in results["gistbot"])
    for name, found in results.items():
        seconds, scores = [each["seconds"] for each in found], shares(found)["all"]
        times = f"{1000 * median(seconds):.0f}", f"{sum(seconds) / total:.1f}"
        table.append([name, *times, *(f"{scores[c]:.0f}" for c in ("first", "right", "misled"))])
    print(f"{len(results[MODEL])} questions")
    print_table(["", "Median, ms", "Time ÷ gistbot's", "first", "right", "misled"], table)


if __name__ == "__main__":
    compare(sys.argv[1:]) if sys.argv[1:] else serve()
