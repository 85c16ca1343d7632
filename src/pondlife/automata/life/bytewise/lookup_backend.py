"""The backend for rule tables, and for every range-1 rule on a twisted grid."""

from functools import lru_cache

import numpy as np

from pondlife.automata.life.bytewise import lookup
from pondlife.automata.life.bytewise.field import ByteField
from pondlife.automata.life.bytewise.programs import program_for
from pondlife.automata.life.bytewise.tiles import CELLS
from pondlife.kernels.byte_tables import shuffles_bytes
from pondlife.rules.family import AnyRule
from pondlife.rules.tables.diagram import Diagram, tabulate
from pondlife.rules.tables.rule import TableRule
from pondlife.system.arrays import aligned_zeros


@lru_cache(maxsize=16)
def diagram_of(rule: AnyRule) -> Diagram:
    return rule.diagram if isinstance(rule, TableRule) else tabulate(rule)


class LookupBackend(ByteField):
    _run = lookup.run

    def _adopt(self, rule: AnyRule) -> None:
        self._program = program_for(diagram_of(rule), shuffles_bytes())

    def _plan(self, parts: int) -> lookup.Lookup:
        scratch = aligned_zeros((parts, lookup.SCRATCH_BYTES), np.uint8)
        return lookup.Lookup(*self._program, scratch, aligned_zeros((parts, CELLS), np.int32))

    @property
    def _row_nanoseconds(self) -> int:
        return self._program.cost
