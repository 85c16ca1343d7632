"""Single machine instructions that Numba has no name for. These functions can only be called from kernels."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba.extending
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.registry import cpu_target
from numba.core.typing import templates

extending: Any = numba.extending
_cgutils: Any = cgutils
_config: Any = config

I32, I64 = ir.IntType(32), ir.IntType(64)


class Processor(NamedTuple):
    system: str
    name: str
    features: str  # such as "+avx2,-avx512f"


def processor() -> Processor:
    """What kernels are compiled for: this machine, unless NUMBA_CPU_NAME or NUMBA_CPU_FEATURES names another."""
    return Processor(*cpu_target.target_context.codegen().magic_tuple())


def declare_types(function: Any, type_call: Callable[..., Any]) -> None:
    """Have Numba ask `type_call(template, operands, keywords)` for the signature of a call to `function`."""
    template = type(function.__name__, (templates.AbstractTemplate,), {"key": function, "generic": type_call})
    templates.infer_global(function, types.Function(template))


def native(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(code, *operands)`, which writes LLVM IR, into a function that kernels call with those operands."""

    def declare(emit: Callable[..., Any]) -> Callable[..., Any]:
        def handle(*operands: Any) -> Any:
            raise TypeError(f"{emit.__name__} can only be called from a kernel")

        def type_call(template: Any, operands: Any, keywords: Any) -> Any:
            return result(*operands)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            value = emit(Code(context, builder), *zip(signature.args, values, strict=True))
            return context.get_dummy_value() if result is types.void else value

        handle.__name__, handle.__doc__ = emit.__name__, emit.__doc__
        declare_types(handle, type_call)
        extending.lower_builtin(handle, types.VarArg(types.Any))(lower)
        return handle

    return declare


Operand = tuple[Any, Any]  # a Numba type and its LLVM value


class Code:
    """The function being compiled, with the few operations that every native function needs."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def word(self, operand: Operand) -> Any:
        """Any integer as 64 bits."""
        return self.context.cast(self.builder, operand[1], operand[0], types.int64)

    def address(self, array: Operand, index: Operand, count: int = 1) -> Any:
        """A pointer to `count` elements of a contiguous array, by flat index; checked under NUMBA_BOUNDSCHECK."""
        model, first = self.context.data_model_manager[array[0]], self.word(index)
        if _config.BOUNDSCHECK:
            for at in (first, self.builder.add(first, I64(count - 1))):
                _cgutils.do_boundscheck(self.context, self.builder, at, model.get(self.builder, array[1], "nitems"))
        return self.builder.gep(model.get(self.builder, array[1], "data"), [first], inbounds=True)

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        """Call an LLVM intrinsic or a C function."""
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(_cgutils.get_or_insert_function(self.builder.module, signature, name), arguments)


@native(types.int64)
def count_bits(code: Code, word: Operand) -> Any:
    return code.call("llvm.ctpop.i64", I64, code.word(word))


@native(types.int64)
def lowest_bit(code: Code, word: Operand) -> Any:
    """The position of the lowest set bit; 64 if there is none."""
    return code.call("llvm.cttz.i64", I64, code.word(word), ir.IntType(1)(0))


@native(types.int64)
def highest_bit(code: Code, word: Operand) -> Any:
    """The position of the highest set bit; -1 if there is none."""
    return code.builder.sub(I64(63), code.call("llvm.ctlz.i64", I64, code.word(word), ir.IntType(1)(0)))


@native(types.boolean)
def seldom(code: Code, condition: Operand) -> Any:
    """The truth of `condition`. What depends on it is kept out of the way, and kernels there are not inlined."""
    truth = code.context.cast(code.builder, condition[1], condition[0], types.boolean)
    return code.call("llvm.expect.i1", truth.type, truth, truth.type(0))


@native(types.int64)
def atomic_max(code: Code, array: Operand, index: Operand, value: Operand) -> Any:
    """Raise an element of an int64 array to at least `value`, and return what it held."""
    return code.builder.atomic_rmw("max", code.address(array, index), code.word(value), "acq_rel")


@native(types.int64)
def atomic_load(code: Code, array: Operand, index: Operand) -> Any:
    return code.builder.load_atomic(code.address(array, index), "acquire", 8)


@native(types.void)
def atomic_store(code: Code, array: Operand, index: Operand, value: Operand) -> None:
    code.builder.store_atomic(code.word(value), code.address(array, index), "release", 8)


@native(types.void)
def prefetch(code: Code, array: Operand, index: Operand) -> None:
    """Start to fetch the element at a flat index, which will soon be written. A record may span two lines."""
    start = code.builder.bitcast(code.address(array, index), ir.IntType(8).as_pointer())
    kind = array[0].dtype
    for offset in (0, kind.size - 1) if isinstance(kind, types.Record) else (0,):
        address = code.builder.gep(start, [I64(offset)])
        code.call("llvm.prefetch.p0", ir.VoidType(), address, I32(1), I32(3), I32(1))  # to write, each cache, data


@native(types.int64)
def peek(code: Code, array: Operand, index: Operand) -> Any:
    """The element at a flat index of a contiguous integer array, without Numba's test for a negative index."""
    return code.word((array[0].dtype, code.builder.load(code.address(array, index))))


@native(types.void)
def poke(code: Code, array: Operand, index: Operand, value: Operand) -> None:
    """The store that matches `peek`."""
    element = code.context.cast(code.builder, value[1], value[0], array[0].dtype)
    code.builder.store(element, code.address(array, index))
