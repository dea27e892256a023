"""A small network on every pair of rows, many pairs at a time in the processor's vector registers.

BLAS is slow on layers this narrow, and numba vectorises only innermost loops, which would keep the sums in
memory. So `_Lanes` gives numba LLVM's own vectors, which LLVM fits to whatever processor it compiles for.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

from adios.common.compiling import jit

LANES = 32
TILE = 5  # Units summed at once.


def all_pairs(
    left: np.ndarray, right: np.ndarray, weights: Sequence[np.ndarray], biases: Sequence[np.ndarray]
) -> np.ndarray:
    """The output (left, right) of the network whose first layer is ReLU(left + right + biases[0])."""
    padded = tuple(_padded(matrix, TILE) for matrix in weights)
    blocks = _padded(right, LANES).reshape(-1, LANES, right.shape[1]).transpose(0, 2, 1).copy()
    gram = np.empty((len(left), len(right)), np.float32)
    sums = np.empty((2, max(map(len, padded)), LANES), np.float32)
    _fill(gram, left + biases[0].T, blocks, padded, tuple(bias.ravel() for bias in biases[1:]), sums)
    return gram


def _padded(matrix: np.ndarray, multiple: int) -> np.ndarray:
    return np.pad(matrix, ((0, -len(matrix) % multiple), (0, 0)))


@jit()
def _fill(
    gram: np.ndarray, left: np.ndarray, blocks: np.ndarray, weights: tuple, biases: tuple, sums: np.ndarray
) -> None:
    for first in range(0, len(left), 64):  # These rows and a block stay in the nearest caches.
        for block in range(len(blocks)):
            start = block * LANES
            for row in range(first, min(first + 64, len(left))):
                below, bias = blocks[block], left[row]
                for depth in range(len(weights) - 1):
                    _layer(weights[depth], below, bias, sums[depth % 2])
                    below, bias = sums[depth % 2], biases[depth]
                last, total = weights[-1], _repeat(biases[-1][0])
                for unit in range(len(bias)):
                    total = _add_product(total, last[0, unit], _rectified(below, unit, bias[unit]))
                _store(sums[0], 0, total)
                for lane in range(min(LANES, gram.shape[1] - start)):
                    gram[row, np.uint64(start + lane)] = sums[0, 0, lane]


@jit(inline="always")
def _layer(weights: np.ndarray, below: np.ndarray, bias: np.ndarray, sums: np.ndarray) -> None:
    """sums = weights @ ReLU(below + bias)"""
    for top in range(0, len(weights), TILE):
        a = b = c = d = e = _repeat(np.float32(0))
        for unit in range(len(bias)):
            inputs = _rectified(below, unit, bias[unit])
            a = _add_product(a, weights[top, unit], inputs)
            b = _add_product(b, weights[top + 1, unit], inputs)
            c = _add_product(c, weights[top + 2, unit], inputs)
            d = _add_product(d, weights[top + 3, unit], inputs)
            e = _add_product(e, weights[top + 4, unit], inputs)
        for offset, total in enumerate((a, b, c, d, e)):
            _store(sums, top + offset, total)


class _Lanes(numba.types.Type):
    """LANES values of float32."""


_intrinsic: Any = intrinsic  # Callers leave out the first argument, which type checkers cannot know.
_LANES, _VECTOR = _Lanes("Lanes"), ir.VectorType(ir.FloatType(), LANES)
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@_intrinsic
def _repeat(_: Any, value: Any) -> Any:
    return _LANES(numba.float32), lambda context, builder, signature, values: _spread(builder, *values)


@_intrinsic
def _add_product(_: Any, total: Any, weight: Any, inputs: Any) -> Any:
    """total + weight · inputs"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(_spread(builder, values[1]), values[2], flags=["contract"])
        return builder.fadd(values[0], product, flags=["contract"])

    return _LANES(_LANES, numba.float32, _LANES), build


@_intrinsic
def _rectified(_: Any, matrix: Any, row: Any, bias: Any) -> Any:
    """ReLU(matrix[row] + bias)"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = builder.load(_address(context, builder, matrix, *values[:2]), align=4)
        total, zero = builder.fadd(loaded, _spread(builder, values[2])), _VECTOR(None)
        return builder.select(builder.fcmp_ordered(">", total, zero), total, zero)

    return _LANES(matrix, numba.intp, numba.float32), build


@_intrinsic
def _store(_: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    """matrix[row] = lanes"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, matrix, *values[:2]), align=4)

    return numba.void(matrix, numba.intp, _LANES), build


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context: Any, builder: Any, kind: Any, matrix: Any, row: Any) -> Any:
    """Of a row of a matrix (rows, LANES)."""
    if kind != numba.float32[:, ::1]:
        raise numba.TypingError(f"Lanes need a contiguous matrix of float32, not {kind}.")
    data = context.make_array(kind)(context, builder, matrix).data
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(LANES))]), _VECTOR.as_pointer())
