"""In Blender's Edit Mode, selects the edges that lead through the chosen vertices, in the order of their choice."""

import bmesh
import bpy

import waymesh

mesh = bmesh.from_edit_mesh(bpy.context.edit_object.data)
mesh.verts.index_update()
mesh.verts.ensure_lookup_table()
stops = [chosen.index for chosen in mesh.select_history if isinstance(chosen, bmesh.types.BMVert)]

vertices = [vertex.co for vertex in mesh.verts]
faces = [[vertex.index for vertex in face.verts] for face in mesh.faces]
path = waymesh.edge_path(vertices, faces, stops, by="length")

# The two sides of a seam count as one, so edges are matched by their places.
wanted = {frozenset(vertices[end][:] for end in ends) for ends in path.edges.tolist()}
for edge in mesh.edges:
    if frozenset(end.co[:] for end in edge.verts) in wanted:
        edge.select_set(True)
bmesh.update_edit_mesh(bpy.context.edit_object.data)
