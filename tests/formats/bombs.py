"""Run as a program: opens small files that stand for huge things, in 2 GB of address space."""

import gzip
import io
import json
import re
import resource
import struct
import time
import zipfile
import zlib

import numpy as np

import pondlife
from pondlife.formats.replays import recipes
from tests.formats.helpers import saved, share_code, tampered

MOST_CPU_SECONDS = 5


def png(width, height):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(1 << 20))) + chunk(b"IEND", b"")


def webp(side):
    """A stream of one colour takes no bits per pixel, so its header may claim any size."""
    data = bytearray(saved(pondlife.create("amoeba", cells=np.zeros((8, 8))), "webp"))
    data[21:25] = struct.pack("<I", (side - 1) << 14 | side - 1)
    return bytes(data)


def npy(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": shape})
    return file.getvalue()


def macrocell(leaf, levels, rule="B3/S23"):
    nodes = "".join(f"{node + 3} {node} {node} {node} {node}\n" for node in range(1, levels))
    return f"[M2]\n#R {rule}\n{leaf}\n{nodes}"


def replay_claiming(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("replay.json", "{}")
        archive.getinfo("replay.json").file_size = size
    return file.getvalue()


def bombs():
    life = pondlife.create("life3d", size=8, density=0.5)
    fields, _ = recipes.describe(life.recipe)
    huge = {"size": [1 << 20] * 3}
    yield "999999999999o!", "live cells"
    yield "9" * 100_000 + "o!", "live cells"
    yield "60000000o$" * 3 + "!", "live cells"
    yield f"{2**60}b" * 9 + "o!", "beyond"
    yield "3D version=1\n90000000o999999/o!", "memory|does not fit"
    yield "o999999$90000000o!", "memory"
    vast = "#CXRLE Pos=0,0 sides=2000000000,2000000000 edges=torus,torus corner=0,0 b0=written"
    yield f"{vast}\nx = 1, y = 1, rule = B0/S\no!", "memory"
    yield f"{vast}\nx = 1, y = 1, rule = B0/S8\no!", "memory"
    yield "xp2_" + "v" * 1_000_000, "limit"
    yield macrocell("********$" * 8, 50, "R2,C0,S5-9,B6-8"), "memory"
    yield macrocell("*$", 300, "R2,C0,S5-9,B6-8:T2000000000"), "memory"
    yield "[M2]\n" + "$" * 30_000_000, "memory"
    yield macrocell("$", 9999), "wider"
    yield gzip.compress(b"b" * (1 << 22)) * 1000, "128 MB"
    yield png(2**31 - 1, 2**31 - 1), "at most"
    yield png(30000, 30000), "memory"
    yield webp(16383), "limit"
    yield webp(13000), "memory"
    yield npy((1 << 20, 1 << 20)), "cut short"
    yield replay_claiming(1 << 40), "memory"
    yield tampered(saved(life, "pond"), manifest=lambda it: it["recipe"].update(huge)), "memory"
    yield share_code(bytes(1 << 27)), "8 MB"
    yield share_code(b"[" * 1_000_000), "damaged"
    yield share_code(json.dumps(fields | huge).encode()), "memory"
    yield "`a` " * 100_000, "no pattern"
    # Text that would make a careless regular expression take quadratic time.
    fillers = (" ", "\n", "1", "b", ". ", "a=", "1 ", "[[", "<pre ", "x=1,y=1", "x=1,y=1,rule= 1", "#P\n", "ab\n")
    for start in ("", "x = 1, y = 1, rule = ", "#CXRLE ", "#Life 1.05\n", "#Life 1.06\n", "[M2]\n", "3D ", "pond1-"):
        for filler in fillers:
            yield f"{start}{filler * 100_000}?\n?\n.\n1 1\n?", ""


def main():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    assert pondlife.load("2o$2o1000000$1000000b3o!").step(10).population == 7  # costs by population, and compiles
    for source, cause in bombs():
        start = time.process_time()
        try:
            message = f"opened as {pondlife.load(source)}"
            refused = False
        except pondlife.PondlifeError as error:
            message, refused = str(error), True
        seconds = time.process_time() - start
        print(f"{seconds:.2f} s  {source[:40]!r}: {message}", flush=True)
        assert refused
        assert re.search(cause, message)
        assert seconds < MOST_CPU_SECONDS


if __name__ == "__main__":
    main()
