"""The examples, and the readers of what Blender exports, with the Blender that is on the path."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import waymesh

TESTS = Path(__file__).parent
EXAMPLES = TESTS.parent / "examples"
STOPS = [(2, 2, 0), (9, 17, 0), (28, 2, 0), (26, 16, 2), (16.9, 5.5, 0)]


def blender(folder, *scripts):
    """Runs files and expressions. Blender gets Waymesh from this Python, and has a NumPy of its own."""
    (folder / "waymesh").symlink_to(Path(waymesh.__file__).parent)
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    for script in (f"import sys; sys.path.append({str(folder)!r})", *scripts):
        command += ["--python" if isinstance(script, Path) else "--python-expr", script]
    # It would take the first Python on the path for its own.
    subprocess.run(command, cwd=folder, check=True, env=os.environ | {"PATH": os.defpath})


def test_the_scene_gets_one_navmesh(tmp_path):
    report = """
import bpy, json
found = [[[v.co[:] for v in it.data.vertices], [p.vertices[:] for p in it.data.polygons]]
         for it in bpy.context.scene.objects if it.name.startswith("Navmesh")]
json.dump(found, open("found.json", "w"))
"""
    blender(tmp_path, TESTS / "blender_level.py", *[EXAMPLES / "blender_bake.py"] * 2, report)
    ((vertices, faces),) = json.loads((tmp_path / "found.json").read_text())
    corners = np.array(vertices)[faces]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    heights = corners[:, :, 2].mean(axis=1)
    assert areas.min() >= 0
    assert 440 < areas.sum() < 600
    assert areas[(heights > 0.2) & (heights < 1.8)].sum() > 15, "the mirrored ramp is walkable"


def test_the_edges_between_chosen_vertices_are_selected(tmp_path):
    choose = """
import bmesh, bpy
bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, size=4, enter_editmode=True)
bpy.ops.mesh.select_all(action="DESELECT")
mesh = bmesh.from_edit_mesh(bpy.context.edit_object.data)
for place in [(-2, -2), (2, -2), (2, 0)]:
    mesh.select_history.add(next(it for it in mesh.verts if it.co.xy[:] == place))
"""
    report = """
import bmesh, bpy, json
mesh = bmesh.from_edit_mesh(bpy.context.edit_object.data)
json.dump(sorted(((it.verts[0].co + it.verts[1].co) / 2).xy[:] for it in mesh.edges if it.select), open("found.json", "w"))
"""
    blender(tmp_path, choose, EXAMPLES / "blender_edge_path.py", report)
    middles = [[-1.5, -2], [-0.5, -2], [0.5, -2], [1.5, -2], [2, -1.5], [2, -0.5]]
    assert json.loads((tmp_path / "found.json").read_text()) == middles


EXPORTS = """
import bpy, numpy
numpy.bool = bool  # Blender 3.4's glTF exporter needs this name, which NumPy has dropped.
bpy.ops.export_scene.gltf(filepath="y.glb", export_apply=True)
bpy.ops.export_scene.fbx(filepath="y.fbx")
bpy.ops.export_scene.fbx(filepath="z_up.fbx", axis_up="Z", axis_forward="Y")
bpy.ops.export_scene.fbx(filepath="metres.fbx", apply_scale_options="FBX_SCALE_ALL")
bpy.ops.export_mesh.stl(filepath="z.stl")
bpy.ops.export_mesh.stl(filepath="text_y.stl", ascii=True, axis_up="Y", axis_forward="-Z")
bpy.ops.export_mesh.stl(filepath="millimetres.stl", global_scale=1000)
bpy.ops.export_mesh.ply(filepath="z.ply")
bpy.ops.export_mesh.ply(filepath="text_y.ply", use_ascii=True, axis_up="Y", axis_forward="-Z")
"""


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    blender(folder, TESTS / "blender_level.py", EXPORTS)
    (folder / "millimetres.toml").write_text(
        'up = "z"\n[[meshes]]\nfile = "millimetres.stl"\nscale = 0.001\n'
    )
    return folder


def lengths(file):
    waymesh.Level.read(file).bake_folder(file.with_name(file.name + ".baked"))
    navmesh = waymesh.NavMesh.load(file.with_name(file.name + ".baked"), up="z")
    paths = navmesh.paths(np.repeat(STOPS, len(STOPS), axis=0), np.tile(STOPS, (len(STOPS), 1)))
    assert paths.is_complete.all()
    return paths.lengths


@pytest.mark.parametrize(
    "name",
    ["y.fbx", "z_up.fbx", "metres.fbx", "z.stl", "text_y.stl", "millimetres.toml", "z.ply", "text_y.ply"],
)
def test_every_export_gives_the_same_paths(exports, name):
    assert lengths(exports / name) == pytest.approx(lengths(exports / "y.glb"), abs=0.01)
