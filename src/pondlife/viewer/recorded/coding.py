"""Packs frames tightly, in a way that knows no rule. `static/js/recorded/frames.js` unpacks them.

A frame is a list of elements, as gaps and values. For a key frame those are its cells. For any other they correct a
guess: that each element will change as most have done that had the same context, which is its value and a tally of
those around it, in the frame before. Packer and unpacker keep the same votes, and forget them at each key frame.
"""

import base64
import zlib

import numpy as np

from pondlife.core.space import TORUS, Box
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.viewer.recorded.messages import Still, Streams

KEY_EVERY = 24  # frames, and so the most that a seek has to unpack
_OTHER = 32  # a tally counts 1 for each first kind and this for any other, of up to 27 elements
_TALLIES = 1024
_SUREST = 7
_LONGEST_GAP = 8  # bytes


def packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


class Packer:
    def __init__(self) -> None:
        self._deflaters = [zlib.compressobj() for _ in Streams.model_fields]
        self._streams = [bytearray() for _ in Streams.model_fields]
        self.unpacked_bytes = 0
        self._former: tuple[Still, Bytes] | None = None
        self._since_key = 0
        self._votes = np.zeros((256 * _TALLIES, 2), np.uint8)

    def characters(self, exact: bool = False) -> int:
        """The length of the streams so far. Unless `exact`, it leaves out the little that deflate holds back."""
        if exact:
            for stream, deflater in zip(self._streams, self._deflaters, strict=True):
                stream += deflater.flush(zlib.Z_SYNC_FLUSH)
        return sum(map(len, self._streams)) * 4 // 3

    def add_list(self, still: Still, places: Ints, values: Bytes) -> None:
        """`places` are ascending indexes into the picture, in row-major order."""
        self._former = None
        self._write(still, places, values)

    def add_grid(self, still: Still, grid: Bytes, edges: tuple[str, ...]) -> None:
        cells = grid.ravel()
        former, self._former = self._former, (still, grid)
        self._since_key += 1
        if former and self._since_key < KEY_EVERY and _alike(former[0], still):
            before = _moved(*former, still)
            misses = before.ravel() ^ cells
            _miss(_contexts(before, edges).ravel(), misses, self._votes)
            if np.count_nonzero(misses) < np.count_nonzero(cells):  # which frames far apart may not be
                cells, still.predicted = misses, True
        if not still.predicted:
            self._since_key = 0
            self._votes.fill(0)
        places = np.flatnonzero(cells)
        self._write(still, places, cells[places])

    def finish(self) -> Streams:
        texts = (
            base64.b64encode(stream + deflater.flush()).decode()
            for stream, deflater in zip(self._streams, self._deflaters, strict=True)
        )
        return Streams(**dict(zip(Streams.model_fields, texts, strict=True)))

    def _write(self, still: Still, places: Ints, values: Bytes) -> None:
        still.changes = len(places)
        gaps = np.empty(len(places) * _LONGEST_GAP, np.uint8)
        parts = (still.model_dump_json() + "\n").encode(), gaps[: _spell_gaps(places, gaps)].tobytes(), values.tobytes()
        for part, stream, deflater in zip(parts, self._streams, self._deflaters, strict=True):
            stream += deflater.compress(part)
            self.unpacked_bytes += len(part)


def _alike(former: Still, still: Still) -> bool:
    return former.state == still.state and former.picture.shrink == still.picture.shrink


def _moved(former: Still, grid: Bytes, still: Still) -> Bytes:
    """The former frame in the box of the present one."""
    old, new = (Box.at(tuple(at // it.shrink for at in it.start), it.shape) for it in (former.picture, still.picture))
    moved = np.zeros(new.size[::-1], np.uint8)
    if shared := old.overlap(new):
        moved[shared.slices(new.start)] = grid[shared.slices(old.start)]
    return moved


def _contexts(grid: Bytes, edges: tuple[str, ...]) -> Array:
    tally = (grid == 1) + (grid > 1) * np.uint16(_OTHER)
    for axis, edge in enumerate(reversed(edges)):
        rows = tally.swapaxes(0, axis)
        sums = rows.copy(order="K")
        sums[1:] += rows[:-1]
        sums[:-1] += rows[1:]
        if edge == TORUS:
            sums[0] += rows[-1]
            sums[-1] += rows[0]
        tally = sums.swapaxes(0, axis)
    contexts: Array = grid * np.uint32(_TALLIES) + tally
    return contexts


@kernel
def _miss(contexts: Array, changes: Bytes, votes: Bytes) -> None:
    """Turn each change into its difference from the guess. A context's votes are its leading change and that lead."""
    for index in range(len(changes)):
        context, change = contexts[index], changes[index]
        guess, lead = votes[context, 0], votes[context, 1]
        changes[index] = change ^ guess
        if change == guess:
            if lead < _SUREST:
                votes[context, 1] = lead + 1
        elif lead:
            votes[context, 1] = lead - 1
        else:
            votes[context, 0] = change


@kernel
def _spell_gaps(places: Ints, spelt: Bytes) -> int:
    length, following = 0, 0
    for place in places:
        gap = place - following
        while gap >= 128:
            spelt[length] = gap & 127 | 128
            gap >>= 7
            length += 1
        spelt[length] = gap
        length += 1
        following = place + 1
    return length
