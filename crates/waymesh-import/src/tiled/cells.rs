//! The tiles of a tile layer.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use waymesh_core::glam::{DVec2, IVec2, UVec2};

use super::document::{Data, Layer};
use crate::error::quoted;

const MAX_CELLS: u64 = 1 << 24;

/// How a tile is turned over: first about its diagonal, and then along x and y.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flips {
    pub(super) is_diagonal: bool,
    pub(super) signs: DVec2,
}

/// A place in a tile layer that has a tile.
pub(crate) struct Cell {
    pub at: IVec2,
    pub gid: u32,
    pub flips: Flips,
}

/// The top four bits of a number are flags. The fourth turns hexagons.
pub(super) fn split_flags(number: u32) -> (u32, Flips) {
    let sign = |bit: u32| if number >> bit & 1 == 1 { -1.0 } else { 1.0 };
    (number & 0x0fff_ffff, Flips { is_diagonal: sign(29) < 0.0, signs: DVec2::new(sign(31), sign(30)) })
}

impl Layer {
    /// Row by row within each chunk.
    pub fn cells(&self, is_infinite: bool) -> Result<Vec<Cell>, String> {
        let whole = self
            .data
            .iter()
            .filter(|_| !is_infinite)
            .map(|data| (IVec2::ZERO, UVec2::new(self.width, self.height), data));
        let chunks =
            self.chunks.iter().map(|it| (IVec2::new(it.x, it.y), UVec2::new(it.width, it.height), &it.data));
        let (mut cells, mut total) = (Vec::new(), 0_u64);
        for (first, size, data) in whole.chain(chunks) {
            let count = size.as_u64vec2().element_product();
            total = total.saturating_add(count);
            if total > MAX_CELLS || first.as_i64vec2().abs().max_element() > MAX_CELLS as i64 {
                return Err(format!(
                    "it has over {MAX_CELLS} cells, or is as far from the origin; split the map"
                ));
            }
            let numbers = self.numbers(data, count)?;
            if numbers.len() as u64 != count {
                return Err(format!(
                    "it is {} by {} cells, but lists {}; save it again from Tiled",
                    size.x,
                    size.y,
                    numbers.len()
                ));
            }
            let listed = (0..).zip(numbers.iter().map(|&it| split_flags(it))).filter(|(_, tile)| tile.0 != 0);
            cells.extend(listed.map(|(place, (gid, flips))| Cell {
                at: first + UVec2::new(place % size.x, place / size.x).as_ivec2(),
                gid,
                flips,
            }));
        }
        Ok(cells)
    }

    fn numbers<'a>(&self, data: &'a Data, count: u64) -> Result<Cow<'a, [u32]>, String> {
        match (data, self.encoding.to_ascii_lowercase().as_str()) {
            (Data::Numbers(numbers), _) => Ok(numbers.into()),
            (Data::Text(text), "csv") => {
                let words =
                    text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty());
                words
                    .map(|word| word.parse().map_err(|_| format!("{} is not a tile's number", quoted(word))))
                    .collect()
            }
            (Data::Text(text), "base64") => {
                let bytes = self
                    .unpacked(text, 4 * count + 4)
                    .map_err(|cause| format!("its tiles are damaged: {cause}"))?;
                Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
            }
            (_, other) => Err(format!("the encoding {} is not csv or base64", quoted(other))),
        }
    }

    fn unpacked(&self, text: &str, most: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let packed =
            base64::engine::general_purpose::STANDARD.decode(String::from_iter(text.split_whitespace()))?;
        let source: Box<dyn Read> = match self.compression.to_ascii_lowercase().as_str() {
            "" => return Ok(packed),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&*packed)),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed)?),
            other => {
                return Err(format!("the compression {} is not zlib, gzip or zstd", quoted(other)).into());
            }
        };
        let mut bytes = Vec::new();
        source.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
