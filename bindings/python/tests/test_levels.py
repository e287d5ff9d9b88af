import math
import pickle
import struct

import numpy as np
import pytest
from conftest import ASSETS, EAST, FLOOR, QUAD, WALL, WEST

import waymesh


def test_z_up_gives_the_same_path_in_its_own_axes(walled):
    def turn(points):
        return np.asarray(points)[..., [0, 2, 1]] * (1, -1, 1)

    wall = {"size": (1, 30, 4), "position": turn(WALL["position"])}
    turned = waymesh.bake(turn(FLOOR), QUAD, up="z", radius=0.5, obstacles=[wall])
    assert turned.path(turn(WEST), turn(EAST)).points == pytest.approx(turn(walled.path(WEST, EAST).points))


def test_any_layout_of_an_array_gives_the_same_bake(floor):
    vertices = np.asfortranarray(np.array(FLOOR, ">f8"))
    assert (
        waymesh.bake(vertices, np.array(QUAD, np.uint8), radius=np.float32(0.5)).to_bytes()
        == floor.to_bytes()
    )


def test_faces_have_areas():
    vertices = [*FLOOR, (80, 0, 40), (80, 0, 0)]
    navmesh = waymesh.bake(vertices, [*QUAD, (3, 2, 4, 5)], areas={"mud": 3}, face_areas=["walk", "mud"])
    assert navmesh.info().areas["mud"] == 3
    assert navmesh.path((30, 0, 20), (50, 0, 20)).cost == pytest.approx(40, abs=0.5)


def test_heights_have_holes():
    heights = np.tile(0.25 * np.arange(41.0), (41, 1))
    heights[15:25, 15:25] = np.nan
    navmesh = waymesh.Level.from_heights(heights, spacing=2, position=(100, 0, 0)).bake()
    assert navmesh.height_at((116, 2, 10)) == pytest.approx(2, abs=0.1)
    assert navmesh.height_at((140, 5, 40)) is None


@pytest.mark.parametrize("y_down", [False, True])
def test_a_2d_level_takes_and_gives_pairs(y_down):
    room, table = [(0, 0), (640, 0), (640, 480), (0, 480)], [(200, 100), (400, 100), (400, 300), (200, 300)]
    navmesh = waymesh.Level.from_outlines([room], [table], y_down=y_down, radius=12).bake()
    assert navmesh.raycast((300, 20), (300, 400)).stop == pytest.approx((300, 88), abs=3)
    assert navmesh.paths([(50, 200)], [(600, 200)]).points.shape[1] == 2
    with pytest.raises(waymesh.WaymeshError, match="2 numbers"):
        navmesh.path(WEST, EAST)


def test_a_file_a_folder_and_a_pickle_give_the_same_paths(tmp_path):
    level = waymesh.Level.read(ASSETS / "courtyard.obj")
    baked = level.bake()
    level.bake_folder(tmp_path / "folder")
    baked.save(tmp_path / "one.waymesh")
    starts, goals = baked.random_points(50, seed=1), baked.random_points(50, seed=100)
    loaded = [waymesh.NavMesh.load(tmp_path / name) for name in ("folder", "one.waymesh")]
    for navmesh in [*loaded, pickle.loads(pickle.dumps(baked))]:
        assert np.array_equal(navmesh.paths(starts, goals).points, baked.paths(starts, goals).points)


def test_a_changed_navmesh_is_not_saved_without_its_changes(walled):
    walled.add_link(start=WEST, end=EAST)
    with pytest.raises(waymesh.WaymeshError, match="World"):
        walled.to_bytes()


def test_a_notebook_gets_a_picture(walled):
    plain, with_path = walled._repr_png_(), walled.path(WEST, EAST)._repr_png_()
    assert plain[:4] == with_path[:4] == b"\x89PNG"
    assert max(struct.unpack(">II", plain[16:24])) == 800
    assert plain != with_path


def test_explain_measures_a_step():
    upper = [(x + 40, 1.5, z) for x, _, z in FLOOR]
    level = waymesh.Level(FLOOR + upper, [*QUAD, (4, 5, 6, 7)], max_climb=0.5)
    explanation = level.explain(WEST, (60, 1.5, 5))
    assert not explanation.connected
    assert explanation.barriers[0].measured == pytest.approx(1.5, abs=0.1)
    assert explanation.barriers[0].message in str(explanation)
    assert level.explain(WEST, EAST).connected


def test_check_finds_a_face_that_is_turned_over():
    vertices = [*FLOOR, (80, 0, 40), (80, 0, 0), (120, 0, 40), (120, 0, 0)]
    faces = [*QUAD, (3, 2, 4, 5), (5, 4, 6, 7)]
    assert waymesh.check(vertices, faces).problems == []
    faces[1] = faces[1][::-1]
    (problem,) = waymesh.check(vertices, faces).problems
    assert 40 <= problem.at[0] <= 80
    assert waymesh.check(ASSETS / "courtyard.obj").objects > 0


def test_an_edge_path_takes_no_diagonal_of_a_quad():
    assert waymesh.edge_path(FLOOR, QUAD, [0, 2]).length == 80
    diagonal = waymesh.edge_path(FLOOR, [(0, 1, 2), (0, 2, 3)], [0, 2])
    assert diagonal.edges.tolist() == [[0, 2]]
    assert diagonal.length == pytest.approx(40 * math.sqrt(2))
