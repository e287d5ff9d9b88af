"""Arguments, checked and put in the forms that the extension reads."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import WaymeshError

File: TypeAlias = str | os.PathLike[str]
Options: TypeAlias = Mapping[str, Any]

_SCENE_PARTS = {"outlines", "holes", "obstacles", "volumes", "gates", "links", "generated_links", "seeds"}


def to_json(options: Options | None) -> str:
    try:
        return json.dumps(options or {}, default=_plain, allow_nan=False)
    except ValueError as error:
        raise WaymeshError(f"the options must be finite: {options!r:.300}") from error


def _plain(value: Any) -> Any:
    """For NumPy's values, and the vectors of Blender and Maya."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else list(value)


def scene_to_json(options: Options | None) -> str:
    settings = dict(options or {})
    parts = {name: settings.pop(name) for name in _SCENE_PARTS & settings.keys()}
    areas = list(dict(settings.pop("areas", {})).items())
    return to_json({**parts, "areas": areas, "agent": settings})


def _numbers(values: Any, name: str, kinds: str = "fiu") -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise WaymeshError(f"the rows of {name} differ in length") from error
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(f"{name} must be {'numbers' if 'f' in kinds else 'integers'}, and not {array.dtype}")
    return array


def _floats(array: NDArray[Any]) -> NDArray[np.float32]:
    # What overflows becomes infinite, and is refused as that.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED"])


def points(values: Any, dimensions: int, name: str) -> NDArray[np.float32]:
    """One point or a row for each, as a flat array."""
    array = _numbers(values, name)
    if array.shape != (0,) and (array.ndim not in (1, 2) or array.shape[-1] != dimensions):
        raise WaymeshError(f"{name} must have the shape (n, {dimensions}), and not {array.shape}")
    numbers = _floats(array).reshape(-1)
    if not (is_finite := np.isfinite(numbers)).all():
        raise WaymeshError(f"row {is_finite.argmin() // dimensions} of {name} is not finite")
    return numbers


def faces(values: Any) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """All the corners in a row, and how many each face has."""
    if isinstance(values, np.ndarray):
        if values.ndim != 2:
            raise WaymeshError(f"faces must have a row for each, and not the shape {values.shape}")
        corners, counts = _numbers(values, "faces", "iu").reshape(-1), np.full(len(values), values.shape[1])
    else:
        rows = [[operator.index(corner) for corner in face] for face in values]
        corners = _numbers([corner for row in rows for corner in row], "faces", "iu")
        counts = np.array([len(row) for row in rows])
    if corners.size and not 0 <= corners.min() <= corners.max() < 2**32:
        raise WaymeshError(
            f"faces have corners from {corners.min()} to {corners.max()}; vertices count from 0"
        )
    return corners.astype(np.uint32), counts.astype(np.uint32)


def rings(values: Iterable[Any] | None, name: str) -> list[Any]:
    return [] if values is None else [points(ring, 2, name).reshape(-1, 2).tolist() for ring in values]


def grid(values: Any) -> NDArray[np.float32]:
    array = _numbers(values, "heights")
    if array.ndim != 2:
        raise WaymeshError(f"heights must have rows and columns, and not the shape {array.shape}")
    return _floats(array)
