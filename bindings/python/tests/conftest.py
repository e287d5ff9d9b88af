from pathlib import Path

import pytest

import waymesh

ASSETS = Path(__file__).parents[3] / "assets"
FLOOR = [(0, 0, 0), (0, 0, 40), (40, 0, 40), (40, 0, 0)]
QUAD = [(0, 1, 2, 3)]
WALL = {"size": (1, 4, 30), "position": (20, 0, 15)}
WEST, EAST, NOWHERE = (5, 0, 5), (35, 0, 5), (500, 0, 500)


@pytest.fixture
def floor():
    return waymesh.bake(FLOOR, QUAD, radius=0.5)


@pytest.fixture
def walled():
    return waymesh.bake(FLOOR, QUAD, radius=0.5, obstacles=[WALL])
