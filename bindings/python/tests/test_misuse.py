import itertools
import math

import numpy as np
import pytest
from conftest import EAST, FLOOR, QUAD, WALL, WEST

import waymesh

ODD = [
    None,
    "text",
    b"",
    -1,
    0,
    2**70,
    math.nan,
    math.inf,
    1e30,
    (),
    (1, 2),
    (math.nan, 0, 0),
    (1e38, -1e38, 1e38),
]
ODD += [
    WEST,
    [WEST, (1, 2)],
    np.zeros((2, 2, 3)),
    np.zeros((0, 3)),
    np.ones((1, 3), complex),
    {"a": 1},
    object(),
]


def test_no_call_panics_whatever_it_is_given(walled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crowd, level = waymesh.Crowd(walled), waymesh.Level(FLOOR, QUAD)
    subjects = [waymesh.World(walled), walled, crowd, crowd.add(WEST), walled.corridor(WEST), level]
    subjects += [walled.search(WEST, EAST), waymesh.EdgeGraph(FLOOR, QUAD)]
    methods = [getattr(it, name) for it in subjects for name in dir(it) if not name.startswith("_")]
    refusals = 0
    for method in [*filter(callable, methods), waymesh.bake, waymesh.check, waymesh.edge_path]:
        for arguments in itertools.chain(
            zip(ODD), itertools.product(ODD, ODD), ((WEST, EAST, it) for it in ODD)
        ):
            try:
                method(*arguments)
            except (TypeError, ValueError, OverflowError):
                refusals += 1
    assert refusals > 30_000


@pytest.mark.parametrize(
    ("vertices", "faces", "options", "message"),
    [
        (np.zeros((4, 2)), QUAD, {}, r"shape \(n, 3\)"),
        ([*FLOOR[:3], (0, math.nan, 0)], QUAD, {}, "row 3 of vertices"),
        (FLOOR, [(0, 1, 9)], {}, "9"),
        (FLOOR, [(0, 1, -1)], {}, "count from 0"),
        (FLOOR, np.arange(3), {}, "a row for each"),
        (FLOOR, QUAD, {"radius": -1}, "radius"),
        (FLOOR, QUAD, {"radius": math.nan}, "finite"),
        (FLOOR, QUAD, {"raduis": 1}, "raduis"),
        (FLOOR, QUAD, {"face_areas": ["lava"]}, "lava"),
        (FLOOR, QUAD, {"up": "x"}, '"y" or "z"'),
    ],
)
def test_a_bad_level_is_refused_with_its_cause(vertices, faces, options, message):
    with pytest.raises(waymesh.WaymeshError, match=message):
        waymesh.bake(vertices, faces, **options)


def test_batches_must_match(floor):
    with pytest.raises(waymesh.WaymeshError, match="2 starts and 3 goals"):
        floor.paths([WEST] * 2, [EAST] * 3)


def test_stale_handles_raise(floor):
    world, crowd = waymesh.World(floor), waymesh.Crowd(floor)
    wall, agent = world.add_obstacle(**WALL), crowd.add(WEST)
    world.remove(wall)
    crowd.remove(agent)
    successor = crowd.add(WEST)
    stale = [
        lambda: world.remove(wall),
        lambda: agent.position,
        lambda: agent.set_destination(EAST),
        lambda: successor.follow(agent),
        lambda: waymesh.Crowd(floor).send([successor], EAST),
        lambda: floor.remove_link(12345),
    ]
    for call in stale:
        with pytest.raises(waymesh.WaymeshError):
            call()
