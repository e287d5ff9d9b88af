//! A terrain, as files hold it.

use glam::{DVec3, UVec2};
use serde::{Deserialize, Serialize};

use super::{FormatError, Record, invalid};
use crate::Terrain;

/// A terrain, or a part of one.
#[derive(Serialize, Deserialize)]
pub struct TerrainRecord {
    origin: [f64; 3],
    step: [f64; 3],
    first: [u32; 2],
    columns: u32,
    /// Each less the one before, which mostly fits in a byte.
    rises: Vec<i16>,
    /// How many squares in a row have an area, and that area.
    runs: Vec<(u32, u8)>,
}

impl Record<'_, Terrain> for TerrainRecord {
    fn of(terrain: &Terrain) -> Self {
        let mut last = 0;
        let rise = |&sample: &u16| sample.wrapping_sub(std::mem::replace(&mut last, sample)).cast_signed();
        Self {
            origin: terrain.origin.into(),
            step: terrain.step.into(),
            first: terrain.first.into(),
            columns: terrain.counts.x,
            rises: terrain.samples.iter().map(rise).collect(),
            runs: terrain.squares.chunk_by(|a, b| a == b).map(|run| (run.len() as u32, run[0])).collect(),
        }
    }

    fn read(self) -> Result<Terrain, FormatError> {
        let counts = Terrain::counts(self.rises.len(), self.columns as usize).map_err(invalid)?;
        let (origin, step, first) =
            (DVec3::from(self.origin), DVec3::from(self.step), UVec2::from(self.first));
        let is_sound = self.runs.iter().map(|run| u64::from(run.0)).sum::<u64>()
            == (counts - 1).element_product().into()
            && (origin + step.recip() + step).is_finite()
            && first.max_element() as usize <= Terrain::MAX_SIDE;
        if !is_sound {
            return Err(invalid("a terrain does not add up"));
        }
        let mut last = 0_u16;
        let sample = |rise| {
            last = last.wrapping_add_signed(rise);
            last
        };
        let samples = self.rises.into_iter().map(sample).collect();
        let squares = self.runs.into_iter().flat_map(|(count, area)| (0..count).map(move |_| area)).collect();
        Ok(Terrain { counts, samples, squares, origin, step, first })
    }
}
