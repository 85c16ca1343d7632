"""Our passes must give what Numba's own give, for the language that a kernel may use."""

import gc
from typing import NamedTuple

import numba
import numpy as np
import pytest

from pondlife.kernels.jit import inline_kernel, kernel, separate_kernel

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


class Pair(NamedTuple):
    numbers: np.ndarray
    flag: bool


def extremes(a, b):
    return min(a, b), max(a, b), int(a), max(a, b, 3), min(a, 7)


def flow(pair, limit):
    best, found = 0, None
    for place, number in enumerate(pair.numbers):
        if number > limit:
            found = place
            break
        if number % 2:
            late = number
            best += late
        limit, best = limit + 1, best * 2
    else:
        best = -best
    return best if found is None or not pair.flag else found / 2


def closures(pair, limit):
    def scaled(number):
        return number * limit

    first, second = pair.numbers[:2]
    return scaled(first) + scaled(second)


def indexing(table, at):
    row = table[at]
    return row[at], row[-1], len(row), row.sum(), row[1:][0], table[np.uint8(1)][np.uint64(0)], table.T[at][0]


@inline_kernel
def raised(number, power=2):
    return number**power + number**3


def defaults(a, b):
    try:
        half = halved_or_kept(b)
    except Exception:
        half = -1
    return raised(a) + raised(a, power=b & 3) + half


def through_helper(function):
    helper = inline_kernel(function)
    return kernel(lambda a, b: helper(a, b))


@pytest.mark.parametrize(
    ("function", "calls"),
    [
        (extremes, [(-5, 9), (9, -5), (np.uint8(200), np.int8(-3)), (np.uint64(1 << 63), -1), (2.5, True)]),
        (flow, [(Pair(np.array([1, 3, 4, 9]), flag), limit) for flag in (False, True) for limit in (0, 3, 20)]),
        (indexing, [(np.arange(12).reshape(3, 4).astype(kind), at) for kind in ("i2", "?") for at in (-3, -1, 2)]),
        (defaults, [(3, 4), (2, -1)]),
        (closures, [(Pair(np.array([2, 5]), True), 3)]),
    ],
)
def test_results_and_their_types_are_numbas_own(function, calls):
    ours, theirs = through_helper(function), numba.njit(function)
    assert [ours(*operands) for operands in calls] == [theirs(*operands) for operands in calls]
    assert ours.nopython_signatures == theirs.nopython_signatures


@inline_kernel
def halved(number):
    if number < 0:
        raise ValueError("negative")
    return None if number % 2 else number // 2


@separate_kernel
def halved_or_kept(number):
    half = halved(number)
    return number if half is None else half + 0


def test_none_and_errors_pass_through_helpers():
    for decorate in (kernel, numba.njit):
        outer = decorate(lambda number: halved_or_kept(number))
        assert [outer(8), outer(7)] == [4, 7]
        with pytest.raises(ValueError, match="negative"):
            outer(-1)


def test_python_cannot_call_a_helper():
    with pytest.raises(TypeError, match="only be called from a kernel"):
        halved(2)


@inline_kernel
def shown(number):
    print(number)


@kernel
def count_down(number):
    shown(number)
    if number <= 1:
        return 1
    return number * count_down(number - 1)


def test_a_kernel_may_call_itself_and_a_helper_may_print(capsys):
    assert count_down(3) == 6
    assert capsys.readouterr().out.split() == ["3", "2", "1"]


def test_a_generator_is_refused():
    with pytest.raises(numba.UnsupportedError, match="cannot yield"):
        kernel(lambda number: (yield number))(1)


def test_a_failed_compilation_leaves_the_collector_running():
    with pytest.raises(numba.TypingError):
        kernel(lambda number: number.missing)(1)
    assert gc.isenabled()
