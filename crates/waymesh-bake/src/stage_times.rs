//! Where a bake's time goes.

use std::time::Duration;

use web_time::Instant;

#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Prepare,
    Rasterize,
    Ground,
    Erode,
    Regions,
    Outlines,
    Polygons,
    Heights,
    Encode,
}

const NAMES: [&str; 9] =
    ["prepare", "rasterize", "ground", "erode", "regions", "outlines", "polygons", "heights", "encode"];

/// The time spent in each stage of a bake.
#[derive(Clone, Debug, Default)]
pub struct StageTimes([Duration; NAMES.len()]);

impl StageTimes {
    /// Each stage's name and time, in the order of the pipeline.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        NAMES.into_iter().zip(self.0)
    }

    pub(crate) fn of(stage: Stage, time: Duration) -> Self {
        let mut times = Self::default();
        times.0[stage as usize] = time;
        times
    }

    /// The time of all the stages together.
    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }
}

pub(crate) struct Stopwatch {
    last_lap: Instant,
    pub times: StageTimes,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_lap: Instant::now(), times: StageTimes::default() }
    }

    /// Charges the time since the last lap to `stage`.
    pub fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.times.0[stage as usize] += now - std::mem::replace(&mut self.last_lap, now);
    }

    pub fn time<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let result = work();
        self.lap(stage);
        result
    }
}
