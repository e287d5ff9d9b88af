"""Answers that are plain data, and the functions that make them from the extension's JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._native import Agent

Point: TypeAlias = tuple[float, ...]
Floats: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Info:
    """What a navmesh was baked for, and what it has."""

    radius: float
    height: float
    max_radius: float
    max_height: float
    dimensions: int
    polygon_count: int
    tile_count: int
    areas: dict[str, float]
    """The cost of each."""
    gates: dict[str, bool]
    """Whether each is open."""


@dataclass(frozen=True)
class Crossing:
    """A link that is taken, or a step onto or off a moving surface."""

    kind: str
    start: Point
    end: Point
    area: str
    user_id: int
    is_ready: bool


@dataclass(frozen=True)
class Polygon:
    corners: list[Point]
    area: str
    island: int
    cost: float | None = None
    """Of the way to it, if that was asked for."""


@dataclass(frozen=True)
class Wall:
    start: Point
    end: Point
    normal: Point


@dataclass(frozen=True)
class NearestWall:
    wall: Wall
    point: Point
    distance: float


@dataclass(frozen=True)
class Ray:
    is_clear: bool
    stop: Point
    share: float
    """How much of the way it got, from 0 to 1."""
    normal: Point | None
    """Of the wall that it met."""


@dataclass(frozen=True, eq=False)
class Paths:
    """A batch of paths. `paths[row]` is the points of one. An off-mesh one has none, and NaN for its length."""

    is_complete: NDArray[np.bool_]
    lengths: Floats
    costs: Floats
    points: Floats
    """Those of all the paths, one after another."""
    offsets: NDArray[np.int64]
    """Where each path begins in `points`, and where the last ends."""

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> Floats:
        row = range(len(self))[row]
        return self.points[self.offsets[row] : self.offsets[row + 1]]


@dataclass(frozen=True, eq=False)
class Rays:
    is_clear: NDArray[np.bool_]
    stops: Floats
    shares: Floats
    normals: Floats
    """NaN where no wall was met."""


@dataclass(frozen=True, eq=False)
class NearestWalls:
    points: Floats
    normals: Floats
    distances: Floats


@dataclass(frozen=True, eq=False)
class EdgePath:
    vertices: NDArray[np.uint32]
    stops: NDArray[np.uint32]
    """In the order of their visits."""
    length: float

    @property
    def edges(self) -> NDArray[np.uint32]:
        """A row for each, with its two vertices."""
        return np.column_stack([self.vertices[:-1], self.vertices[1:]])


@dataclass(frozen=True)
class Event:
    """What has happened to an agent."""

    agent: Agent
    kind: str
    area: str | None = None
    user_id: int | None = None


@dataclass(frozen=True)
class Barrier:
    """What parts two pieces of ground."""

    reason: str
    at: Point
    measured: float | None
    message: str
    advice: str
    ends: list[Point]
    settings: dict[str, float]
    """Those that would open it."""


@dataclass(frozen=True)
class Explanation:
    """Why there is no path. Print it for the command's words."""

    connected: bool
    barriers: list[Barrier]
    settings: dict[str, float]
    """Those that open every barrier."""
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Finding:
    kind: str
    file: str
    object: str
    line: int | None
    at: Point
    off_by: float
    message: str
    advice: str
    reason: str | None = None


@dataclass(frozen=True)
class CheckReport:
    """What will hurt a bake. Print it for the command's words."""

    objects: int
    connections: int
    problems: list[Finding]
    notes: list[Finding]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def _with_points(fields: dict[str, Any]) -> dict[str, Any]:
    single = {name: tuple(fields[name]) for name in fields.keys() & {"at", "start", "end"}}
    lists = {name: [tuple(it) for it in fields[name]] for name in fields.keys() & {"corners", "ends"}}
    return fields | single | lists


def mapping(report: str) -> Any:
    return json.loads(report, object_hook=_with_points)


def info(report: str) -> Info:
    fields = mapping(report)
    return Info(**fields | {"areas": dict(fields["areas"]), "gates": dict(fields["gates"])})


def crossing(report: str) -> Crossing | None:
    fields = mapping(report)
    return Crossing(**fields) if fields else None


def crossings(report: str) -> list[Crossing]:
    return [Crossing(**fields) for fields in mapping(report)]


def polygons(report: str) -> list[Polygon]:
    return [Polygon(**fields) for fields in mapping(report)]


def events(report: str, agents: list[Agent]) -> list[Event]:
    return [Event(**fields | {"agent": agent}) for fields, agent in zip(mapping(report), agents, strict=True)]


def explanation(report: str, text: str) -> Explanation:
    fields = mapping(report)
    return Explanation(
        fields["connected"], [Barrier(**it) for it in fields["barriers"]], fields["settings"], text
    )


def check_report(report: str, text: str) -> CheckReport:
    fields = mapping(report)
    problems, notes = ([Finding(**it) for it in fields[name]] for name in ("problems", "notes"))
    return CheckReport(fields["objects"], fields["connections"], problems, notes, text)
