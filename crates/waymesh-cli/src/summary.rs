//! What `bake` and `import` say of the navmesh that they wrote.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use indicatif::DecimalBytes;
use serde::Serialize;
use waymesh::Index;

use crate::console::counted;
use crate::numbers::{milliseconds, rounded};

#[derive(Serialize)]
pub struct Summary {
    output: String,
    triangles: usize,
    /// Those with polygons.
    tiles: usize,
    tiles_rebuilt: usize,
    polygons: usize,
    /// Those that no seed point reaches.
    polygons_hidden: usize,
    bytes: u64,
    bake_ms: f64,
    tile_ms_p50: f64,
    tile_ms_p99: f64,
    /// Summed over threads.
    pub stage_ms: BTreeMap<&'static str, f64>,
    pub warnings: Vec<String>,
}

impl Summary {
    /// All of `indexes` was made from this many triangles in `time`.
    pub fn new(folder: &Path, indexes: &[Index], triangles: usize, time: Duration) -> Self {
        let entries = indexes.iter().flat_map(|index| &index.tiles);
        let tiles = entries.clone().filter(|tile| tile.polygons > 0).count();
        let polygons_hidden = indexes.iter().flat_map(|index| index.hidden.values()).map(Vec::len).sum();
        Self {
            output: folder.display().to_string(),
            triangles,
            tiles,
            tiles_rebuilt: tiles,
            polygons: entries.map(|tile| tile.polygons as usize).sum::<usize>() - polygons_hidden,
            polygons_hidden,
            bytes: Index::folder_bytes(indexes),
            bake_ms: milliseconds(time),
            tile_ms_p50: 0.0,
            tile_ms_p99: 0.0,
            stage_ms: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Only some tiles were built, each in one of these times.
    pub fn set_rebuilt(&mut self, mut times: Vec<Duration>) {
        self.tiles_rebuilt = times.len();
        times.sort_unstable();
        let at_rank = |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1));
        [self.tile_ms_p50, self.tile_ms_p99] =
            [50, 99].map(|p| at_rank(p).copied().map_or(0.0, milliseconds));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (polygons, tiles) = (counted(self.polygons, "polygon"), counted(self.tiles, "tile"));
        writeln!(f, "{}: {polygons} in {tiles}, {}", self.output, DecimalBytes(self.bytes))?;
        if self.polygons_hidden > 0 {
            let hidden = counted(self.polygons_hidden, "polygon");
            writeln!(f, "Left out {hidden} that no seed point reaches; --keep-unreachable keeps them")?;
        }
        let (built, triangles) = (counted(self.tiles_rebuilt, "tile"), counted(self.triangles, "triangle"));
        write!(f, "Built {built} from {triangles} in {} ms", rounded(self.bake_ms))?;
        match self.tiles - self.tiles_rebuilt {
            0 => Ok(()),
            kept => write!(f, "; {kept} had not changed"),
        }
    }
}
