"""Bakes the open Blender scene, and adds the navmesh to it as an object.

Run it in Blender's text editor, or with: blender level.blend --python blender_bake.py
"""

import bpy
import numpy as np
from numpy.typing import NDArray

import waymesh

NAME = "Navmesh"
RADIUS, HEIGHT = 0.4, 1.8


def visible_triangles() -> NDArray[np.float64]:
    """The corners of each triangle in the world, with modifiers and instances applied."""
    parts = [np.empty((0, 3, 3))]
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type != "MESH" or instance.object.original.get("is_navmesh"):
            continue
        mesh, matrix = instance.object.data, np.array(instance.matrix_world)
        mesh.calc_loop_triangles()
        vertices = np.empty(3 * len(mesh.vertices), np.float32)
        corners = np.empty(3 * len(mesh.loop_triangles), np.int32)
        mesh.vertices.foreach_get("co", vertices)
        mesh.loop_triangles.foreach_get("vertices", corners)
        triangles = (vertices.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])[corners.reshape(-1, 3)]
        # A mirror turns each face over.
        parts.append(triangles[:, ::-1] if np.linalg.det(matrix) < 0 else triangles)
    return np.concatenate(parts)


def show(navmesh: waymesh.NavMesh) -> None:
    """Adds it to the scene, in place of that of an earlier run."""
    for earlier in [it for it in bpy.context.scene.objects if it.get("is_navmesh")]:
        bpy.data.objects.remove(earlier)
    vertices, corners = np.unique(navmesh.triangles().reshape(-1, 3), axis=0, return_inverse=True)
    mesh = bpy.data.meshes.new(NAME)
    mesh.from_pydata(vertices.tolist(), [], corners.reshape(-1, 3).tolist())
    added = bpy.data.objects.new(NAME, mesh)
    added["is_navmesh"] = added.show_wire = added.hide_render = True
    bpy.context.scene.collection.objects.link(added)


if __name__ == "__main__":
    points = visible_triangles().reshape(-1, 3)
    show(waymesh.bake(points, np.arange(len(points)).reshape(-1, 3), up="z", radius=RADIUS, height=HEIGHT))
