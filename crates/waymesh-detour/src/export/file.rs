//! Records to bytes.

use bytemuck::{bytes_of, cast_slice};
use waymesh_core::TileGrid;

use super::{ExportError, REFERENCE_BITS};
use crate::records::{Layer, References, SET_MAGIC, SET_VERSION, SetHeader};

pub(super) fn tile_set(grid: &TileGrid, layers: &[Layer]) -> Result<Vec<u8>, ExportError> {
    let (tiles, polygons) = (layers.len(), layers.iter().map(|it| it.polygons.len()).max().unwrap_or(0));
    let [tile_bits, polygon_bits] = [tiles, polygons].map(|count| count.next_power_of_two().ilog2());
    let bits = tile_bits + polygon_bits;
    if bits > REFERENCE_BITS {
        return Err(ExportError::TooManyPolygons { tiles, polygons, bits });
    }
    // Spare bits go to polygons, so that a program can put larger tiles in place of these.
    let polygon_bits = REFERENCE_BITS - tile_bits;
    let floor = layers.iter().map(|layer| layer.header.low[1]).fold(f32::MAX, f32::min);
    let mut bytes = bytes_of(&SetHeader {
        magic: SET_MAGIC,
        version: SET_VERSION,
        tile_count: tiles as u32,
        origin: [grid.origin().x as f32, floor, grid.origin().y as f32],
        tile_extent: grid.tile_extent().as_vec2().into(),
        max_tiles: 1 << tile_bits,
        max_polygons: 1 << polygon_bits,
    })
    .to_vec();
    for (number, layer) in (0_u32..).zip(layers) {
        const FIRST_GENERATION: u32 = 1 << REFERENCE_BITS;
        let data = tile_data(layer);
        bytes.extend(bytes_of(&[FIRST_GENERATION | number << polygon_bits, data.len() as u32]));
        bytes.extend(data);
    }
    Ok(bytes)
}

fn tile_data(layer: &Layer) -> Vec<u8> {
    let room_for_links = vec![0; layer.header.links as usize * References::Bits32.link_bytes()];
    let parts = [
        bytes_of(&layer.header),
        cast_slice(&layer.vertices),
        cast_slice(&layer.polygons),
        &room_for_links,
        cast_slice(&layer.details),
        cast_slice(&layer.detail_vertices),
        cast_slice(&layer.detail_triangles),
        cast_slice(&layer.tree),
        cast_slice(&layer.connections),
    ];
    parts.concat()
}
