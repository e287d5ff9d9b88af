"""Run in Blender: makes a level with a mirrored ramp, a child, instances and a modifier, 30 by 20 metres."""

import bpy


def add(name, vertices, faces, location=(0, 0, 0)):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    added = bpy.data.objects.new(name, mesh)
    added.location = location
    bpy.context.scene.collection.objects.link(added)
    return added


def box(name, size, location):
    corners = [(x * size[0], y * size[1], z * size[2]) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return add(name, corners, faces, location)


bpy.ops.wm.read_factory_settings(use_empty=True)
box("floor", (30, 20, 1), (0, 0, -1))
terrace = box("terrace", (8, 8, 2), (22, 12, 0))
ramp = add("ramp", [(0, 0, 2), (8, 0, 0), (8, 4, 0), (0, 4, 2)], [(0, 1, 2, 3)], (0, 2, 0))
ramp.parent, ramp.scale = terrace, (-1, 1, 1)
wall = box("wall", (0.4, 12, 3), (6, 0, 0))
twin = bpy.data.objects.new("twin", wall.data)
twin.location, twin.rotation_euler, twin.scale = (12, 20, 0), (0, 0, 3.0), (1, 1.2, 1)
bpy.context.scene.collection.objects.link(twin)
posts = box("posts", (1, 1, 3), (15, 5, 0)).modifiers.new("row", "ARRAY")
posts.count, posts.relative_offset_displace = 3, (3.5, 0, 0)
