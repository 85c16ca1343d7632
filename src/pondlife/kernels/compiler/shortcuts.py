"""Short forms of what kernels do most. Numba's general ones go through memory, and take ten times the instructions."""

from typing import Any

from numba.core import config, types

from pondlife.kernels.native import I64, Code, Operand

_config: Any = config


def takes_index(array: Any, index: Any) -> bool:
    """Whether `item` serves for these types."""
    plain = type(array) is types.Array and array.layout == "C" and array.aligned and array.ndim in (1, 2)
    return plain and isinstance(index, types.Integer) and not _config.BOUNDSCHECK


def item(code: Code, result: Any, array: Operand, index: Operand) -> Any:
    """`array[index]`: an element, or a row of a table."""
    builder, models = code.builder, code.context.data_model_manager
    shape, strides, size = (models[array[0]].get(builder, array[1], name) for name in ("shape", "strides", "itemsize"))
    at = code.word(index)
    if index[0].signed:
        at = builder.select(builder.icmp_signed("<", at, I64(0)), builder.add(at, builder.extract_value(shape, 0)), at)
    if array[0].ndim == 1:
        return code.context.unpack_value(builder, result, code.address(array, (types.int64, at)))
    length, stride = builder.extract_value(shape, 1), builder.extract_value(strides, 1)
    one = models[result].get_type("shape")
    row = models[result].get_value_type()(None)
    fields = {
        "meminfo": models[array[0]].get(builder, array[1], "meminfo"),
        "nitems": length,
        "itemsize": size,
        "data": code.address(array, (types.int64, builder.mul(at, length))),
        "shape": code.context.make_tuple(builder, one, [length]),
        "strides": code.context.make_tuple(builder, one, [stride]),
    }
    for name, value in fields.items():
        row = models[result].set(builder, row, value, name)
    return row
