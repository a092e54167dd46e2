"""Turn the ranker's published BERT weights into an int8 ONNX graph, with no PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

HEADS = 12
# Without VNNI, x86 adds two 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
LEVELS = 63
CONTRIB = "com.microsoft"


def build(weights: Path) -> bytes:
    """The graph takes `ids` and `types` [1, pieces] of one pair, and gives its `score`."""
    with safe_open(weights, "numpy") as stored:
        graph = _Graph(stored)
        x = graph.embedded()
        layers = sum(name.endswith("attention.self.query.weight") for name in stored.keys())  # noqa: SIM118
        for number in range(layers):
            x = graph.layer(x, f"bert.encoder.layer.{number}.", last=number == layers - 1)
        pooled = graph.add("Tanh", graph.dense(x, "bert.pooler.dense"))
        kernel, bias = (stored.get_tensor(f"classifier.{part}") for part in ("weight", "bias"))
        score = graph.add("Add", graph.add("MatMul", pooled, kernel.T), bias)
    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, None]) for n in ("ids", "types")
    ]
    output = helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1, 1])
    whole = helper.make_graph(graph.nodes, "ranker", inputs, [output], graph.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString()


class _Graph:
    def __init__(self, stored: Any) -> None:
        self.get = stored.get_tensor
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def embedded(self) -> str:
        words, places, types = (
            self.get(f"bert.embeddings.{name}_embeddings.weight")
            for name in ("word", "position", "token_type")
        )
        x = self.add("Gather", words.astype(np.float16), "ids")
        x = self.add(
            "Add", self.add("Cast", x, to=TensorProto.FLOAT), self.add("Gather", types, "types")
        )
        count = self.add("Shape", "ids", start=1)
        x = self.add("Add", x, self.add("Slice", places, np.array([0]), count))
        scale, bias = (self.get(f"bert.embeddings.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.add("LayerNormalization", x, scale, bias, epsilon=1e-12)

    def layer(self, x: str, name: str, last: bool) -> str:
        key, value = (self.dense(x, f"{name}attention.self.{part}") for part in ("key", "value"))
        if last:  # only the first piece's output is ever used
            x = self.add("Slice", x, np.array([0]), np.array([1]), np.array([1]))
        query = self.dense(x, f"{name}attention.self.query")
        attended = self.add(
            "MultiHeadAttention", query, key, value, domain=CONTRIB, num_heads=HEADS
        )
        x = self._output(attended, x, f"{name}attention.output")
        wide = self.add("Gelu", self.dense(x, f"{name}intermediate.dense"), domain=CONTRIB)
        return self._output(wide, x, f"{name}output")

    def dense(self, x: str, name: str) -> str:
        kernel = self.get(f"{name}.weight").T
        scale = np.abs(kernel).max(axis=0) / LEVELS
        rounded, bias = np.round(kernel / scale).astype(np.int8), self.get(f"{name}.bias")
        return self.add("DynamicQuantizeMatMul", x, rounded, scale, "", bias, domain=CONTRIB)

    def _output(self, x: str, skipped: str, name: str) -> str:
        scale, bias = (self.get(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        x = self.dense(x, f"{name}.dense")
        return self.add(
            "SkipLayerNormalization", x, skipped, scale, bias, domain=CONTRIB, epsilon=1e-12
        )

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name
