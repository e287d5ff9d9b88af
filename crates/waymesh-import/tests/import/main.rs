//! Level files, as people save them, become the right meshes.

mod obj;
mod triangles;
