//! Leaving out small islands, and the ground that no seed point reaches.

use super::{Across, Corner, Tile, TileBuilder};

impl Tile {
    /// The tile less these polygons, which are in order. `None` if that leaves none.
    pub fn without(self, hidden: &[u32]) -> Option<Self> {
        if hidden.is_empty() {
            return Some(self);
        }
        let renumbered =
            |polygon: u32| hidden.binary_search(&polygon).err().map(|below| polygon - below as u32);
        let mut kept = TileBuilder::on_lattice(self.coord, self.origin, self.unit);
        let mut vertices = vec![None; self.vertices.len()];
        for polygon in (0..self.polygon_count()).filter(|&it| renumbered(it as u32).is_some()) {
            let mut keep = |old: u32| {
                *vertices[old as usize].get_or_insert_with(|| kept.add_vertex(self.vertices[old as usize]))
            };
            let corner = |&Corner { vertex, across }: &Corner| Corner {
                vertex: keep(vertex),
                across: match across {
                    Across::Polygon(other) => renumbered(other).map_or(Across::Wall, Across::Polygon),
                    other => other,
                },
            };
            let corners: Vec<_> = self.corners(polygon).iter().map(corner).collect();
            let triangles: Vec<_> =
                self.height_triangles(polygon).iter().map(|it| it.map(&mut keep)).collect();
            kept.add_polygon(self.area(polygon), corners, triangles);
            kept.put_last_in_gate(self.gate(polygon));
            kept.set_last_flags(self.flags(polygon));
            kept.set_last_headroom(self.headroom(polygon));
        }
        Some(kept.0).filter(|tile| tile.polygon_count() > 0)
    }
}
