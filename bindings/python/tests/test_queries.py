import math

import numpy as np
import pytest
from conftest import EAST, FLOOR, NOWHERE, QUAD, WEST

import waymesh


def test_a_path_goes_round_the_wall(walled):
    path = walled.path(WEST, EAST)
    assert path.status == "complete"
    assert path.length == pytest.approx(2 * math.hypot(14, 25.5) + 2, abs=0.6)
    assert path.length == pytest.approx(np.linalg.norm(np.diff(path.points, axis=0), axis=1).sum())
    assert walled.query(radius=2).path(WEST, EAST).length > path.length + 2


def test_each_batch_agrees_with_its_single_call(walled):
    starts, goals = walled.random_points(60, seed=1), walled.random_points(60, seed=1000)
    paths, rays = walled.paths(starts, goals), walled.raycasts(starts, goals)
    rows, nearest = walled.paths_to_nearest(starts, goals[:5])
    table, walls = walled.distance_table(starts, goals[:5]), walled.nearest_walls(starts)
    moves, near = walled.moves_along(starts, goals), walled.random_points_near(starts, 3, seed=7)
    for row, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        assert tuple(start) == walled.random_point(seed=1 + row)
        assert np.array_equal(paths[row], walled.path(start, goal).points)
        assert paths.costs[row] == walled.path(start, goal).cost
        assert tuple(rays.stops[row]) == walled.raycast(start, goal).stop
        assert rows[row] == walled.path_to_nearest(start, goals[:5])[0]
        assert nearest.costs[row] == pytest.approx(table[row].min(), rel=0.02)
        assert np.array_equal(table[row], walled.distances(start, goals[:5]))
        assert walls.distances[row] == walled.nearest_wall(start).distance
        assert tuple(moves[row]) == walled.move_along(start, goal)
        assert tuple(near[row]) == walled.random_point_near(start, 3, seed=7 + row)


def test_a_point_with_no_ground_spoils_only_its_own_row(floor):
    paths = floor.paths(WEST, [EAST, NOWHERE, EAST])
    assert paths.lengths == pytest.approx([30, math.nan, 30], nan_ok=True)
    assert [len(points) for points in paths] == [2, 0, 2]
    assert floor.can_reach_each([WEST, NOWHERE], EAST).tolist() == [True, False]
    assert floor.heights_at([WEST, NOWHERE]) == pytest.approx([0, math.nan], nan_ok=True, abs=0.1)
    assert np.isnan(floor.nearest_points([WEST, NOWHERE])).any(axis=1).tolist() == [False, True]
    assert floor.path(WEST, NOWHERE).status == "off-mesh"
    assert len(floor.paths([], [])) == 0
    with pytest.raises(waymesh.OffMeshError):
        floor.raycast(NOWHERE, WEST)


def test_local_queries_see_the_wall(walled):
    ray = walled.raycast(WEST, EAST)
    assert (ray.is_clear, ray.normal) == (False, (-1, 0, 0))
    assert walled.nearest_wall((17, 0, 15)).distance == pytest.approx(2, abs=0.2)
    assert {wall.normal for wall in walled.walls_near((17, 0, 15), 3)} == {(-1, 0, 0)}
    assert len(walled.polygons_in_box((16, -1, 14), (24, 1, 16))) > len(
        walled.polygons_in_circle((17, 0, 15), 1)
    )
    assert all(polygon.cost <= 10 for polygon in walled.reachable_within(WEST, 10))
    assert walled.polygons_in_shape(WEST, [(4, 0, 4), (4, 0, 6), (6, 0, 5)])[0].area == "walk"


def test_filters_and_links_change_the_way():
    river = {"area": "water", "size": (10, 2, 99), "position": (20, 0, 20)}
    navmesh = waymesh.bake(FLOOR, QUAD, areas={"water": 4}, volumes=[river])
    dry = navmesh.query(filter={"exclude": ["water"]})
    assert navmesh.path(WEST, EAST).cost == pytest.approx(60, abs=1.5)
    assert dry.path(WEST, EAST).status == "partial"
    link = navmesh.add_link(start=(14, 0, 5), end=(26, 0, 5), user_id=2**63)
    assert [crossing.user_id for crossing in dry.path(WEST, EAST).crossings] == [2**63]
    navmesh.remove_link(link)
    assert not dry.can_reach(WEST, EAST)


def test_a_sliced_search_and_a_corridor_follow_the_path(walled):
    search, corridor = walled.search(WEST, EAST), walled.corridor(WEST)
    found = next(filter(None, (search.advance(1) for _ in range(1000))))
    assert found.length == walled.path(WEST, EAST).length
    corridor.plan(EAST)
    for _ in range(200):
        ahead = corridor.corners()[0] - corridor.position
        if not ahead.any():
            break
        corridor.move_to(corridor.position + ahead / max(1, np.linalg.norm(ahead)))
    assert corridor.position == pytest.approx(EAST, abs=0.1)
