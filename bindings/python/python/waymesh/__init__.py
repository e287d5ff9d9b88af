"""A navmesh engine: bakes levels, finds exact paths by the thousand, and steers crowds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._native import (
    VERSION,
    Agent,
    Corridor,
    Crowd,
    EdgeGraph,
    Level,
    NavMesh,
    OffMeshError,
    Path,
    Query,
    Search,
    WaymeshError,
    WaymeshWarning,
    World,
    check,
)
from ._records import (
    Barrier,
    CheckReport,
    Crossing,
    EdgePath,
    Event,
    Explanation,
    Finding,
    Info,
    NearestWall,
    NearestWalls,
    Paths,
    Polygon,
    Ray,
    Rays,
    Wall,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._values import File

__version__ = VERSION

__all__ = [
    "Agent",
    "Barrier",
    "CheckReport",
    "Corridor",
    "Crossing",
    "Crowd",
    "EdgeGraph",
    "EdgePath",
    "Event",
    "Explanation",
    "Finding",
    "Info",
    "Level",
    "NavMesh",
    "NearestWall",
    "NearestWalls",
    "OffMeshError",
    "Path",
    "Paths",
    "Polygon",
    "Query",
    "Ray",
    "Rays",
    "Search",
    "Wall",
    "WaymeshError",
    "WaymeshWarning",
    "World",
    "bake",
    "check",
    "edge_path",
    "explain",
]


def bake(level: ArrayLike | File, faces: ArrayLike | None = None, **options: Any) -> NavMesh:
    """Bakes a level file, or vertices and faces. `Level` has the options."""
    return _level(level, faces, options).bake()


def explain(level: File, start: ArrayLike, goal: ArrayLike, **options: Any) -> Explanation:
    """Says why a level file has no path between two points. To ask again, or about arrays, keep a `Level`."""
    return Level.read(level, **options).explain(start, goal)


def edge_path(vertices: ArrayLike, faces: ArrayLike, stops: Iterable[int], **rules: Any) -> EdgePath:
    """The path along a mesh's edges that visits `stops`. To ask again, keep an `EdgeGraph`."""
    return EdgeGraph(vertices, faces).path(stops, **rules)


def _level(level: Any, faces: ArrayLike | None, options: dict[str, Any]) -> Level:
    return Level.read(level, **options) if faces is None else Level(level, faces, **options)


def _unpickle(data: bytes, agent_type: str, up: Any) -> NavMesh:
    return NavMesh.from_bytes(data, agent_type, up)
