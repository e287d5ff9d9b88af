//! The two ways of compressing glTF geometry.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};

use super::json::Meshopt;
use crate::MAX_TRIANGLES;

pub(super) fn meshopt(packing: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, String> {
    // Constant data packs best: each byte of 256 vertices into two bits.
    const BEST_RATIO: usize = 1024;
    let (count, stride) = (packing.count, packing.slice.byte_stride.unwrap_or(0));
    if count.saturating_mul(stride) / BEST_RATIO > packed.len() {
        return Err(format!("{} bytes cannot hold {count} elements", packed.len()));
    }
    let unpack = || {
        let (mode, filter) = (Mode::parse(&packing.mode)?, packing.filter.as_deref().unwrap_or("NONE"));
        decode_buffer_view(mode, Filter::parse(filter)?, count, stride, packed, &mut Workspace::default())
    };
    unpack().map_err(|cause| cause.to_string())
}

/// The positions, which are the attribute with this number, and the corners of the triangles.
pub(super) fn draco(packed: &[u8], positions: usize) -> Result<(Vec<f32>, Vec<u32>), String> {
    // A flat grid packs best, at some tens of triangles to the byte.
    let most = packed.len().saturating_mul(1024).min(MAX_TRIANGLES) as u64;
    let limits = DecodeLimits::default().with_max_faces(most).with_max_points(3 * most);
    let mut mesh = Mesh::new();
    let mut buffer = DecoderBuffer::new(packed).with_limits(limits.with_max_decoded_bytes(256 * most));
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|cause| cause.to_string())?;
    let attribute = u32::try_from(positions).ok().and_then(|id| mesh.attribute_by_unique_id(id));
    let attribute = attribute.filter(|it| it.num_components() == 3).ok_or("it holds no positions")?;
    let corners = mesh.faces().iter().flatten().map(|point| point.0).collect();
    Ok((attribute.read_f32s(mesh.num_points(), 3), corners))
}
