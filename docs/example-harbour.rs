{
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/harbour.toml");
    let mut world = waymesh::world::World::new(&waymesh::import::read_level(file, &Default::default())?.scene)?;
    world.finish()?;
    world
}
