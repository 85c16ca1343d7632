"""A finite Life world's cells on the GPU, where one launch takes many generations."""

# mypy: allow-untyped-decorators

from typing import Any

import numpy as np

from pondlife.automata.life.gpu.columns import Lattice, step_region
from pondlife.automata.life.logic import TABLE_WORDS, rule_table
from pondlife.automata.life.tiled.field import Field, solid
from pondlife.core.space import TORUS
from pondlife.kernels.gpu import LAUNCH_BOUNDS, load_cuda, using_gpu
from pondlife.rules import MOORE, Rule
from pondlife.system.memory import reserving
from pondlife.system.pacing import Pace

cuda = load_cuda()

_MOST_LAYERS = 32  # in a thread's run, which also sums one more at each end


@cuda.jit(launch_bounds=LAUNCH_BOUNDS)
def take_steps(
    cells: Any, lattice: Lattice, rule: Any, separable: bool, layers: int, first: int, stop: int, clock: Any
) -> None:
    """Go from step `first` to `stop`. Step n is in grid n % 2. All blocks wait for each other between steps."""
    table = cuda.shared.array(TABLE_WORDS, np.uint64)
    for word in range(cuda.threadIdx.x, TABLE_WORDS, cuda.blockDim.x):
        table[word] = rule[word]
    cuda.syncthreads()
    everybody, whole = cuda.cg.this_grid(), (0, 0, 0, lattice.columns, lattice.height, lattice.depth)
    for step in range(first, stop):
        step_region(
            cells, (step & 1, ~step & 1), lattice, table, separable, whole, layers, cuda.grid(1), cuda.gridsize(1)
        )
        everybody.sync()
    if cuda.grid(1) == 0:
        clock[0] = stop


@cuda.jit
def count_alive(cells: Any, total: Any) -> None:
    alive = np.int64(0)
    for word in range(cuda.grid(1), len(cells), cuda.gridsize(1)):
        alive += np.int64(cuda.popc(cells[word]))
    cuda.atomic.add(total, 0, alive)


class GpuGrid:
    def __init__(self, field: Field, even: Rule, odd: Rule) -> None:
        """A copy of `field`, to be run under these rules for even and odd steps."""
        self.pace = Pace()
        self._space = space = field.space
        width, height, depth = solid(space.size, 1)
        wraps = sum(wrapping << axis for axis, wrapping in enumerate(solid([edge == TORUS for edge in space.edges])))
        self._lattice = Lattice(width, -(-width // 64), height, depth, wraps)
        self._words = self._lattice.columns * height * depth
        self._separable = even.neighbourhood == MOORE
        self._steps: int | None = field.steps
        with reserving(16 * self._words, f"Moving this {space} world to the GPU"):
            cells = field.rows(space.frame).swapaxes(1, 2).ravel()
        rules = (even,) if even == odd else (even, odd)
        with using_gpu() as gpu:
            self._cells = cuda.device_array(2 * self._words, np.uint64)
            self._present().copy_to_device(cells)
            tables = (rule_table(rule.birth, rule.survival, tuple(map(solid, rule.offsets))) for rule in rules)
            self._tables = [cuda.to_device(table) for table in tables]
            self._clock = cuda.to_device(np.array([field.steps], np.int64))
        self._layers = min(_MOST_LAYERS, -(-self._words // (gpu.blocks * gpu.threads)))

    @property
    def steps(self) -> int:
        """The kernel counts them, so Ctrl-C cannot part count from cells. Asking waits for the last launch."""
        if self._steps is None:
            with using_gpu():
                self._steps = int(self._clock.copy_to_host()[0])
        return self._steps

    def _present(self) -> Any:
        start = self._words * (self.steps & 1)
        return self._cells[start : start + self._words]

    def advance(self, limit: int) -> None:
        """A launch follows one rule, so two that alternate take one for each step."""
        first, count = self.steps, self.pace.size(limit if len(self._tables) == 1 else 1)
        table = self._tables[first % len(self._tables)]
        self._steps = None
        with using_gpu() as gpu, self.pace.timing(count):
            take_steps[gpu.blocks, gpu.threads](
                self._cells, self._lattice, table, self._separable, self._layers, first, first + count, self._clock
            )
            self._steps = self.steps  # which waits for it

    @property
    def population(self) -> int:
        with using_gpu() as gpu:
            total = cuda.to_device(np.zeros(1, np.int64))
            count_alive[gpu.blocks, gpu.threads](self._present(), total)
            return int(total.copy_to_host()[0])

    def copy_into(self, field: Field) -> None:
        """Put the cells in an empty field."""
        lattice = self._lattice
        with using_gpu(), reserving(8 * self._words, f"Fetching this {self._space} world from the GPU"):
            rows = self._present().copy_to_host().reshape(lattice.depth, lattice.columns, lattice.height)
        field.put_rows(rows.T if self._space.dimensions == 2 else rows, self._space.frame)
