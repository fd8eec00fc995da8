"""The dot products of byte descriptors: exact, and through ONNX Runtime three times as fast as in floating point."""

from functools import cache

import numpy as np
import onnxruntime

from panoplan.geometry.arrays import Ints, Pixels

# An ONNX model of opset 10 with the one node c = MatMulInteger(a, b), from uint8 to int32.
_GRAPH = (
    b'\x08\x07:>\n\x18\n\x01a\n\x01b\x12\x01c"\rMatMulInteger\x12\x01g'
    b"Z\t\n\x01a\x12\x04\n\x02\x08\x02Z\t\n\x01b\x12\x04\n\x02\x08\x02b\t\n\x01c\x12\x04\n\x02\x08\x06B\x04\n\x00\x10\n"
)


def dot_products(rows: Pixels, columns: Pixels) -> Ints:
    """Of every one of (n, d) with every one of (m, d), as (n, m)."""
    if not (rows.size and columns.size):
        return np.zeros((len(rows), len(columns)), np.int32)
    return _session().run(["c"], {"a": np.ascontiguousarray(rows), "b": np.ascontiguousarray(columns.T)})[0]


@cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each core has a pair of photos of its own
    return onnxruntime.InferenceSession(_GRAPH, options, ["CPUExecutionProvider"])
