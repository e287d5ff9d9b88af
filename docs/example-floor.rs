// The navmesh that the examples in queries.md run on.
{
    let outline = "v 0 0 0\nv 10 0 0\nv 40 0 0\nv 40 0 10\nv 10 0 10\nv 10 0 40\nv 0 0 40\nv 0 0 10\n";
    let level = waymesh::import::parse_obj(&format!("{outline}f 1 8 5 2\nf 2 5 4 3\nf 8 7 6 5"))?;
    let floor = level.to_navmesh(waymesh::AgentType::default(), waymesh::UpAxis::Y)?;
    waymesh::query::NavMesh::from_tiles(&floor.index, [floor.tile])
}
