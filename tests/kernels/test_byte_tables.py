import numpy as np
import pytest

from pondlife.kernels import byte_tables
from pondlife.kernels.byte_tables import bytes_with_bit, look_up_bytes
from pondlife.kernels.jit import kernel
from pondlife.kernels.vectors import load, store


@pytest.mark.parametrize("lacking", [(), ("avx512vbmi",), ("avx512vbmi", "avx2")])
def test_lookups_agree_with_numpy_whatever_the_processor_has(monkeypatch, lacking):
    has = byte_tables._has
    monkeypatch.setattr(byte_tables, "_has", lambda feature: has(feature) and feature not in lacking)
    second = 64  # a kernel that captures a variable is compiled afresh

    @kernel
    def look_up(table, places, found):
        store(found, 0, look_up_bytes(load(table, 0), load(places, 0)))
        store(found, second, bytes_with_bit(load(table, 0), load(places, 0)))

    for table, places in np.random.default_rng(0).integers(0, 256, (20, 2, 64), np.uint8):
        look_up(table, places, found := np.zeros(128, np.uint8))
        assert found.tolist() == [*table[places % 64], *(255 * (table >> places % 8 & 1))]
