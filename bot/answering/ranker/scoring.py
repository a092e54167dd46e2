"""Score passages on ONNX Runtime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

LONGEST_PAIR = 256  # of the ranker's pieces; a question and a passage come to about 110


class Ranker:
    def __init__(self, graph: Path | bytes, vocabulary: Path, threads: int) -> None:
        # Its telemetry starts when it is imported, before any call could turn it off.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # it would keep a plan for each length
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
        tokenizer.truncation = tokenizers.Truncation(max_length=LONGEST_PAIR)
        self._tokenizer = tokenizer.compile()
        self._threads = ThreadPoolExecutor(threads, "gistbot-ranker")

    def scores(self, question: str, passages: Sequence[str]) -> np.ndarray:
        """Logits, from about -11 to 11.

        Each pair runs alone on one core. A batch would pay for padding, and would share its int8
        scales, so that a passage's score depended on its neighbours.
        """

        def score(passage: str) -> float:
            pair = self._tokenizer.encode((question, passage), encode_special_tokens=True)
            inputs = {
                "ids": np.array([pair.ids], np.int64),
                "types": np.array([pair.type_ids], np.int64),
            }
            return self._session.run(None, inputs)[0].item()

        return np.array(list(self._threads.map(score, passages)))
