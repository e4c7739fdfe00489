"""Arithmetic on 64 numbers at once, inside kernels.

Numba keeps a loop's running sums in memory; these stay in vector registers. LLVM maps them onto
whatever the processor has. `+ - * /` take lanes on the left and lanes or a number on the right;
`<` and `!=` give an integer with a bit for each lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

LANES = 64

Lanes = Any
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _define(name: Any, first: Any, result: Callable[[Any], Any], emit: Callable[..., Any]) -> None:
    """Teach Numba a function whose first argument has type `first`, and which gives `result(first)`."""

    class Typing(AbstractTemplate):
        key = name

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return result(kinds[0])(*kinds) if isinstance(kinds[0], first) else None

    infer_global(name, types.Function(Typing))

    @lower_builtin(name, first, types.VarArg(types.Any))
    def _(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(context, builder, signature.args, values)


def _primitive(first: Any, result: Callable[[Any], Any]) -> Callable[[Any], Callable[..., Any]]:
    def define(emit: Any) -> Any:
        _define(emit, first, result, emit)
        return emit

    return define


def _same(kind: Any) -> Any:
    return kind


def _integer(kind: Any) -> Any:
    return types.int64


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _suffix(lanes: LanesType) -> str:
    return f"v{LANES}f{lanes.dtype.bitwidth}"


def _spread(builder: Any, number: Any) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, LANES), ir.Undefined)
    first = builder.insert_element(empty, number, _INT32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, LANES), None))


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    if isinstance(kinds[1], LanesType):
        return values
    return values[0], _spread(builder, context.cast(builder, values[1], kinds[1], kinds[0].dtype))


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    first = builder.gep(context.make_array(kinds[0])(context, builder, values[0]).data, [values[1]])
    return builder.bitcast(first, context.get_value_type(LanesType(kinds[0].dtype)).as_pointer())


@_primitive(types.Array, lambda array: LanesType(array.dtype))
def load(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`load(array, start)`: the 64 numbers from a flat position in a C-ordered array."""
    return builder.load(_address(context, builder, kinds, values), align=4)


@_primitive(types.Array, lambda array: types.none)
def store(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`store(array, start, lanes)`"""
    builder.store(values[2], _address(context, builder, kinds, values), align=4)
    return context.get_dummy_value()


@_primitive(types.Array, lambda array: LanesType(array.dtype))
def zeros(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`zeros(array)`: zeros of the array's precision."""
    return ir.Constant(context.get_value_type(LanesType(kinds[0].dtype)), None)


@_primitive(types.Array, lambda array: types.none)
def prefetch(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`prefetch(array, position)`: start fetching a cell that will soon be written."""
    address = builder.bitcast(_address(context, builder, kinds, values), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT32(1), _INT32(3), _INT32(1))
    return context.get_dummy_value()


@_primitive(LanesType, _same)
def larger(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`larger(lanes, other)`"""
    left, right = _operands(context, builder, kinds, values)
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_primitive(LanesType, _same)
def smaller(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`smaller(lanes, other)`"""
    left, right = _operands(context, builder, kinds, values)
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


@_primitive(LanesType, _same)
def common_bits(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`common_bits(like, words, word)`: how many of its 32 bits each lane shares, in `like`'s precision."""
    shared = builder.and_(*_operands(context, builder, kinds[1:], values[1:]))
    return builder.sitofp(_call(builder, f"llvm.ctpop.v{LANES}i32", shared.type, shared), values[0].type)


@_primitive(LanesType, _same)
def magnitude(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`magnitude(lanes)`"""
    return _call(builder, f"llvm.fabs.{_suffix(kinds[0])}", values[0].type, *values)


@_primitive(LanesType, _same)
def root(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`root(lanes)`"""
    return _call(builder, f"llvm.sqrt.{_suffix(kinds[0])}", values[0].type, *values)


@_primitive(LanesType, _same)
def add_products(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`add_products(total, lanes, pair)`: each int32 is two int16, and each lane gains its dot product.

    LLVM knows this pattern, and makes one instruction of it where there is one.
    """
    total, lanes, pair = values
    halves, widened = ir.VectorType(ir.IntType(16), 2 * LANES), ir.VectorType(_INT32, 2 * LANES)
    products = builder.mul(
        *(builder.sext(builder.bitcast(side, halves), widened) for side in (lanes, _spread(builder, pair)))
    )
    evens, odds = (
        builder.shuffle_vector(products, products, ir.Constant(total.type, [*range(first, 2 * LANES, 2)]))
        for first in (0, 1)
    )
    return builder.add(total, builder.add(evens, odds))


@_primitive(LanesType, lambda lanes: LanesType(types.float32))
def as_floats(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`as_floats(lanes)`: whole numbers as float32."""
    return builder.sitofp(values[0], ir.VectorType(ir.FloatType(), LANES))


@_primitive(LanesType, lambda lanes: lanes.dtype)
def in_lane(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`in_lane(lanes, lane)`"""
    return builder.extract_element(*values)


@_primitive(types.Integer, _integer)
def lowest_bit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`lowest_bit(bits)`: the position of the lowest bit that is set."""
    return builder.cttz(values[0], cgutils.false_bit)


@_primitive(LanesType, _integer)
def least_lane(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """`least_lane(lanes, bits)`: the first lane with the least value, among those whose bit is set."""
    lanes, bits = values
    element = lanes.type.element
    chosen = builder.select(builder.bitcast(bits, _BITS), lanes, _spread(builder, element(float("inf"))))
    least = _call(builder, f"llvm.vector.reduce.fmin.{_suffix(kinds[0])}", element, chosen)
    least.fastmath.add("nnan")
    equal = builder.bitcast(builder.fcmp_unordered("==", lanes, _spread(builder, least)), _INT64)
    return builder.cttz(builder.and_(equal, bits), cgutils.false_bit)


def _arithmetic(instruction: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_operands(context, builder, kinds, values), flags=["contract"])

    return emit


def _comparison(instruction: str, relation: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        truths = getattr(builder, instruction)(relation, *_operands(context, builder, kinds, values))
        return builder.bitcast(truths, _INT64)

    return emit


_define(operator.add, LanesType, _same, _arithmetic("fadd"))
_define(operator.sub, LanesType, _same, _arithmetic("fsub"))
_define(operator.mul, LanesType, _same, _arithmetic("fmul"))
_define(operator.truediv, LanesType, _same, _arithmetic("fdiv"))
_define(operator.lt, LanesType, _integer, _comparison("fcmp_ordered", "<"))
_define(operator.ne, LanesType, _integer, _comparison("icmp_signed", "!="))
