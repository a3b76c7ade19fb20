"""A matrix product for small matrices, as Numba code.

A recurrence multiplies by the same small matrix at every step, and BLAS spends as long repacking it as
multiplying. This keeps a tile of the result in vector registers, and reads the matrices where they lie.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

from linkbot.motion.network import Singles
from linkbot.values.paths import cache_folder

numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(cache_folder() / "numba")  # type: ignore[attr-defined]
compiled = numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")

# Twelve sums, three vectors of `b` and one number of `a` fill the sixteen registers of AVX2.
_ROWS, _VECTORS = 4, 3
_FEATURES = binding.get_host_cpu_features()
_LANES = 16 if _FEATURES.get("avx512f") else 8 if _FEATURES.get("avx") else 4


@intrinsic
def _tile(_: Any, a: Any, b: Any, out: Any, row: Any, column: Any) -> tuple[Any, Callable[..., None]]:
    """One tile of `out = a @ b`. A tile that would stick out is moved inward, and repeats some work."""

    def build(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> None:
        kinds = signature.args
        arrays = [context.make_array(kinds[i])(context, code, values[i]) for i in range(3)]
        number, vector = values[3].type, ir.VectorType(ir.FloatType(), _LANES)
        height, width = cgutils.unpack_tuple(code, arrays[2].shape)

        def clamped(start: ir.Value, offset: int, size: ir.Value, extent: int) -> ir.Value:
            wanted, last = code.add(start, number(offset)), code.sub(size, number(extent))
            return code.select(code.icmp_signed("<", wanted, last), wanted, last)

        def address(which: int, *indices: ir.Value) -> ir.Value:
            item = cgutils.get_item_pointer(context, code, kinds[which], arrays[which], indices)
            return code.bitcast(item, vector.as_pointer()) if which else item

        rows = [clamped(values[3], i, height, 1) for i in range(_ROWS)]
        columns = [clamped(values[4], i * _LANES, width, _LANES) for i in range(_VECTORS)]
        sums = [[cgutils.alloca_once_value(code, vector(None)) for _ in columns] for _ in rows]
        lane = ir.IntType(32)
        with cgutils.for_range(code, cgutils.unpack_tuple(code, arrays[1].shape)[0]) as loop:
            across = [code.load(address(1, loop.index, at), align=4) for at in columns]
            for at, totals in zip(rows, sums, strict=True):
                single = code.insert_element(vector(None), code.load(address(0, at, loop.index)), lane(0))
                factor = code.shuffle_vector(single, single, ir.VectorType(lane, _LANES)(None))
                for part, total in zip(across, totals, strict=True):
                    term = code.fmul(factor, part, flags=["contract"])
                    code.store(code.fadd(code.load(total), term, flags=["contract"]), total)
        for at, totals in zip(rows, sums, strict=True):
            for start, total in zip(columns, totals, strict=True):
                code.store(code.load(total), address(2, at, start), align=4)

    return numba.void(a, b, out, numba.intp, numba.intp), build


@compiled
def multiply(a: Singles, b: Singles, out: Singles) -> None:
    """`out = a @ b`. The rows of `b` and `out` must be contiguous, and at least 16 long."""
    if out.shape[1] < _LANES or a.shape[1] != b.shape[0] or out.shape != (a.shape[0], b.shape[1]):
        raise ValueError("the shapes do not fit")
    for column in range(0, out.shape[1], _VECTORS * _LANES):
        for row in range(0, out.shape[0], _ROWS):
            _tile(a, b, out, row, column)  # type: ignore[call-arg]  # Numba supplies the first argument


@compiled
def add_outer_products(a: Singles, b: Singles, out: Singles, part: Singles) -> None:
    """`out += a.T @ b` for tall matrices, a slice at a time so that it stays in cache. `part` is scratch."""
    for first in range(0, len(a), 128):
        multiply(a[first : first + 128].T, b[first : first + 128], part)
        for row in range(out.shape[0]):
            for column in range(out.shape[1]):
                out[row, column] += part[row, column]
