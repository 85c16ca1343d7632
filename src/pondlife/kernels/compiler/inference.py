"""Types each kind of call once, and `min`, `max` and `int` of integers without compiling a function for each."""

import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from numba.core import types
from numba.core.registry import cpu_target
from numba.core.typing import templates

from pondlife.kernels.native import Code, Operand, extending

_Function: Any = types.Function
_signatures: dict[Any, Any] = {}


def _extreme(comparison: Any) -> Callable[..., Any]:
    def emit(code: Code, kind: Any, *operands: Operand) -> Any:
        beats = code.context.get_function(comparison, types.boolean(kind, kind))
        values = (code.context.cast(code.builder, value, own, kind) for own, value in operands)
        return reduce(lambda best, next_: code.builder.select(beats(code.builder, (next_, best)), next_, best), values)

    return emit


#: For each, how many operands it takes and what writes its instructions.
_DIRECT: dict[Any, tuple[int, Callable[..., Any]]] = {
    min: (2, _extreme(operator.lt)),
    max: (2, _extreme(operator.gt)),
    int: (1, lambda code, kind, operand: operand[1]),
}


@cache
def _direct_type(builtin: Any) -> Any:
    """Numba's type for `builtin`, with a way for integers ahead of its own."""
    (count, emit), context = _DIRECT[builtin], cpu_target.typing_context
    own = context.resolve_value_type(builtin)

    def type_call(template: Any, operands: Any, keywords: Any) -> Any:
        if len(operands) == count and not keywords and all(type(kind) is types.Integer for kind in operands):
            return context.unify_types(*operands)(*operands)
        return None

    def lower(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(Code(target, builder), signature.return_type, *zip(signature.args, values, strict=True))

    extending.lower_builtin(lower, types.VarArg(types.Integer))(lower)
    members = {"key": own.typing_key, "generic": type_call, "get_impl_key": lambda template, signature: lower}
    return _Function((type(builtin.__name__, (templates.AbstractTemplate,), members), *own.templates))


class Typing:
    """Stands in for Numba's typing context, which weighs every candidate for every operator on every pass."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        direct = any(value is builtin for builtin in _DIRECT)
        return _direct_type(value) if direct else self._context.resolve_value_type(value)

    def resolve_function_type(self, function: Any, operands: Any, keywords: Any) -> Any:
        key = function, tuple(operands), tuple(dict(keywords).items())
        if (signature := _signatures.get(key)) is None:
            signature = _signatures[key] = self._context.resolve_function_type(function, operands, keywords)
        return signature
