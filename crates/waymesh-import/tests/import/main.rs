//! Level files, as people save them, become the right meshes.

mod navmesh;
mod obj;
mod scene_file;
mod triangles;
