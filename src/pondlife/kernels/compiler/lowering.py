"""From Numba's IR to LLVM's, in as few instructions as may be: writing, parsing and simplifying them all cost time.

Numba passes a tuple of arrays to a function field by field, a hundred arguments for a world, and keeps most variables
in memory so as to count their references. Here a helper takes its arguments whole, and nothing is counted.
"""

import operator
from collections import Counter
from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, errors, imputils, ir, lowering
from numba.core.analysis import compute_cfg_from_blocks

from pondlife.kernels.compiler import shortcuts
from pondlife.kernels.native import Code

_Lower: Any = lowering.Lower
_Convention: Any = callconv.CPUCallConv
_Unsupported: Any = errors.UnsupportedError
_cgutils: Any = cgutils
_imputils: Any = imputils
_control_flow: Any = compute_cfg_from_blocks

_EMPTY = llvm.LiteralStructType([])


class KernelLowering(_Lower):  # type: ignore[misc]
    def lower(self) -> None:
        if self.generator_info:
            raise _Unsupported("A kernel cannot yield.", self.func_ir.loc)
        super().lower()

    def _find_singly_assigned_variable(self) -> None:
        """Such a variable needs no memory if its assignment comes before each use, when written and when run."""
        dominators = _control_flow(self.blocks).dominators()
        assignments: Counter[str] = Counter()
        assigned_in: dict[str, int] = {}
        early: set[str] = set()
        for label, block in self.blocks.items():
            for statement in block.body:
                assigns = isinstance(statement, ir.Assign)
                source = statement.value if assigns else statement
                read = [source] if isinstance(source, ir.Var) else getattr(source, "list_vars", list)()
                early.update(each.name for each in read if assigned_in.get(each.name) not in dominators.get(label, ()))
                if assigns:
                    assignments[statement.target.name] += 1
                    assigned_in[statement.target.name] = label
        self._singly_assigned_vars = {name for name, count in assignments.items() if count == 1} - early
        self._blk_local_varmap: dict[str, Any] = {}

    def pre_block(self, block: Any) -> None:
        if self.func_ir.func_id.code.co_exceptiontable:
            super().pre_block(block)

    def lower_binop(self, result: Any, expression: Any, function: Any) -> Any:
        if function not in (operator.pow, operator.ipow):  # nothing else gains by Numba's search for a constant form
            expression.static_lhs = expression.static_rhs = ir.UNDEFINED
        return super().lower_binop(result, expression, function)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if not shortcuts.takes_index(self.typeof(array.name), self.typeof(index.name)):
            return super().lower_getitem(result, expression, array, index, signature)
        operands = ((self.typeof(each.name), self.loadvar(each.name)) for each in (array, index))
        found = shortcuts.item(Code(self.context, self.builder), signature.return_type, *operands)
        return self.context.cast(self.builder, found, signature.return_type, result)

    def _lower_call_RecursiveCall(self, callee: Any, call: Any, signature: Any) -> Any:  # noqa: N802
        if self.fndesc.inline or callee.get_overloads(signature.args).uid != self.fndesc.uid:
            raise _Unsupported("The only recursion that compiles is a kernel that calls itself directly.", self.loc)
        return super()._lower_call_RecursiveCall(callee, call, signature)

    def emit_environment_object(self) -> None:
        pass  # whatever uses it declares it

    def debug_print(self, message: str) -> None:
        pass

    def incref(self, kind: Any, value: Any) -> None:
        pass

    decref = incref

    def caller(self) -> Callable[..., Any]:
        """What writes a call to the function that was lowered."""
        return _imputils.user_function(self.fndesc, [self.library])  # type: ignore[no-any-return]


class _Whole:
    """Packs each argument as the one value that it is."""

    def __init__(self, context: Any, kinds: Any) -> None:
        self.argument_types = [context.get_value_type(kind) for kind in kinds]

    def as_arguments(self, builder: Any, values: Any) -> Any:
        """An argument that was left out has an empty type, whatever value Numba gives it."""
        return [
            value if kind != _EMPTY else _EMPTY(None) for kind, value in zip(self.argument_types, values, strict=True)
        ]

    def from_arguments(self, builder: Any, values: Any) -> Any:
        return values


class _WholeArguments(_Convention):  # type: ignore[misc]
    def _get_arg_packer(self, kinds: Any) -> _Whole:
        return _Whole(self.context, kinds)


def _declare(context: Any, module: Any, description: Any) -> Any:
    signature = _WholeArguments(context).get_function_type(description.restype, description.argtypes)
    return _cgutils.get_or_insert_function(module, signature, description.mangled_name)


class HelperLowering(KernelLowering):
    @property
    def call_conv(self) -> Any:
        return _WholeArguments(self.context)

    def setup_function(self, description: Any) -> None:
        self.function = _declare(self.context, self.module, description)
        self.function.attributes.add("alwaysinline")
        self.entry_block = self.function.append_basic_block("entry")
        self.builder = llvm.IRBuilder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)

    def caller(self) -> Callable[..., Any]:
        description, endings = self.fndesc, [block.terminator for block in self.function.blocks]
        may_raise = any(isinstance(end, llvm.Ret) and end.return_value != callconv.RETCODE_OK for end in endings)

        def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            callee, result = _declare(context, builder.module, description), description.restype
            if may_raise:
                convention = _WholeArguments(context)
                status, value = convention.call_function(builder, callee, result, description.argtypes, values)
                with _cgutils.if_unlikely(builder, status.is_error):
                    context.call_conv.return_status_propagate(builder, status)
                return _imputils.fix_returning_optional(context, builder, signature, status, value)
            place = _cgutils.alloca_once(builder, callee.args[0].type.pointee)
            operands = _Whole(context, description.argtypes).as_arguments(builder, values)
            builder.call(callee, [place, callee.args[1].type(None), *operands])
            return context.get_returned_value(builder, result, builder.load(place))

        call.libs = (self.library,)  # type: ignore[attr-defined]
        return call
