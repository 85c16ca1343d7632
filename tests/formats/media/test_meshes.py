import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.formats.media.mesh import write_obj, write_stl

STEPS = [tuple(sign * axis) for axis in np.eye(3, dtype=int) for sign in (1, -1)]


def written(writer, cells):
    world = pondlife.create("life3d", topology="unbounded", density=0)
    world.paint(*np.array(list(cells), np.int64).reshape(-1, 3).T, 1)
    writer(world, file := io.BytesIO())
    return file.getvalue()


def stl_polygons(data):
    triangles = np.frombuffer(data, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")], offset=84)
    assert len(triangles) == int.from_bytes(data[80:84], "little")
    assert not data.startswith(b"solid")
    return list(zip(triangles["normal"].astype(float), triangles["corners"].astype(float), strict=True))


def obj_polygons(data):
    lines = [line.split() for line in data.decode().splitlines()]
    vertices, normals = (np.array([line[1:] for line in lines if line[0] == tag], float) for tag in ("v", "vn"))
    assert len({tuple(vertex) for vertex in vertices}) == len(vertices)
    faces = [np.array([part.split("//") for part in line[1:]], int) - 1 for line in lines if line[0] == "f"]
    return [(normals[face[0, 1]], vertices[face[:, 0]]) for face in faces]


@pytest.mark.parametrize(("writer", "reader", "per_face"), [(write_stl, stl_polygons, 2), (write_obj, obj_polygons, 1)])
@given(st.sets(st.tuples(*[st.integers(-2, 1)] * 3), max_size=40))
def test_a_mesh_is_the_closed_outward_skin_of_the_cells(writer, reader, per_face, cells):
    corner = np.min(list(cells), axis=0) if cells else 0
    exposed = [(cell, step) for cell in cells for step in STEPS if tuple(np.add(cell, step)) not in cells]
    found, edges = Counter(), Counter()
    for normal, corners in reader(written(writer, cells)):
        assert np.array_equal(np.cross(corners[1] - corners[0], corners[2] - corners[0]), normal)
        found[tuple(np.floor(corners.mean(axis=0) - normal / 2) + corner), tuple(normal)] += 1
        edges.update(zip(map(tuple, corners), map(tuple, np.roll(corners, 1, axis=0)), strict=True))
    assert found == dict.fromkeys(exposed, per_face)
    assert all(edges[end, start] == count for (start, end), count in edges.items())


def test_cost_follows_the_population_and_far_cells_stay_exact():
    far, apart = 1 << 59, (1 << 24) - 1
    polygons = stl_polygons(written(write_stl, [(far,) * 3, (far + apart,) * 3]))
    assert len(polygons) == 24
    assert set(np.ravel([corners for _, corners in polygons])) == {0, 1, apart, apart + 1}
    with pytest.raises(pondlife.PondlifeError, match="at most 16,777,216"):
        written(write_stl, [(0, 0, 0), (apart + 1, 0, 0)])
