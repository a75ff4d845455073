"""Short vectors in registers.

A CRF's rows hold about 17 numbers: too few for LLVM to vectorise a loop over them, so kernels name the vector
operations. They are portable LLVM, and check no bounds: `at` counts from the start of a contiguous array.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # its stubs count the typing context among the arguments

LANES = 8
_FLOATS, _SHORTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(16), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_lanes = _Lanes()


def _pointer(context: Any, builder: Any, kind: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, fastmath=("fast",) if result in (_FLOATS, ir.FloatType()) else ())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """Eight numbers of a float32 or int16 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _SHORTS if array.dtype == types.int16 else _FLOATS
        loaded = builder.load(_pointer(context, builder, array, values[0], values[1], vector), align=2)
        return loaded if vector is _FLOATS else builder.sitofp(loaded, _FLOATS)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, array, values[0], values[1], _FLOATS), align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def add_shorts(_: Any, target: Any, to: Any, source: Any, at: Any) -> Any:
    """`target[to:to + 8] += source[at:at + 8]` in int16, stopping at its limits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        total = _pointer(context, builder, target, values[0], values[1], _SHORTS)
        more = _pointer(context, builder, source, values[2], values[3], _SHORTS)
        terms = builder.load(total, align=2), builder.load(more, align=2)
        builder.store(_call(builder, "llvm.sadd.sat.v8i16", _SHORTS, *terms), total, align=2)

    return types.void(target, types.intp, source, types.intp), emit


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start fetching this element from memory, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _pointer(context, builder, array, values[0], values[1], ir.IntType(8))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *map(ir.IntType(32), (0, 3, 1)))

    return types.void(array, types.intp), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_FLOATS(ir.Undefined), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), emit


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), lambda _, builder, __, values: _call(builder, "llvm.maxnum.v8f32", _FLOATS, *values)


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.vector.reduce.fmax.v8f32", ir.FloatType(), *values)

    return types.float32(lanes), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.vector.reduce.fadd.v8f32", ir.FloatType(), ir.FloatType()(0), *values)

    return types.float32(lanes), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanes(a, b), lambda _, builder, __, values: getattr(builder, instruction)(*values, flags=["contract"])

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
