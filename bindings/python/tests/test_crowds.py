import numpy as np
import pytest
from conftest import EAST, NOWHERE, WALL, WEST

import waymesh


def test_queries_follow_a_world(floor):
    world = waymesh.World(floor)
    query = world.navmesh.query(radius=1)
    wall = world.add_obstacle(**WALL)
    world.add_gate(name="door", size=(1, 4, 14), position=(20, 0, 35))
    world.update()
    assert query.path(WEST, EAST).length > 55
    world.set_gate_open("door", False)
    assert not query.can_reach(WEST, EAST)
    world.set_pose(wall, position=(20, 0, 30))
    world.update()
    assert query.path(WEST, EAST).length == floor.path(WEST, EAST).length == 30


def test_an_agent_arrives_and_says_so(walled):
    crowd, events = waymesh.Crowd(walled), []
    guard = crowd.add(WEST, max_speed=6)
    guard.set_destination(EAST)
    for _ in range(600):
        crowd.step(1 / 30)
        events += crowd.events
    assert waymesh.Event(guard, "arrived") in events
    assert guard.position == pytest.approx(EAST, abs=0.2)
    guard.edit(max_speed=2)
    assert guard.settings["max_speed"] == 2


def test_a_late_joiner_keeps_the_same_bits(floor):
    world, late_world = waymesh.World(floor), waymesh.World(floor)
    world.add_obstacle(**WALL)
    world.update()
    crowd = waymesh.Crowd(world.navmesh)
    crowd.send_each(crowd.add_all(world.navmesh.random_points(30, 1)), world.navmesh.random_points(30, 99))
    crowd.step(1 / 30, 40)
    late_world.restore(world.save())
    late_world.update()
    late = waymesh.Crowd(late_world.navmesh)
    late.restore(crowd.save())
    before = crowd.positions
    for each in (crowd, late):
        each.step(1 / 30, 40)
    assert np.array_equal(crowd.positions, late.positions)
    assert not np.array_equal(crowd.positions, before)


def test_one_bad_position_adds_nobody(floor):
    crowd = waymesh.Crowd(floor)
    with pytest.raises(waymesh.OffMeshError):
        crowd.add_all([WEST, NOWHERE])
    assert len(crowd) == 0
