//! An explanation as the commands print it, in the level's own axes.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use waymesh::explain::{Barrier, Explanation, Setting};
use waymesh::{Axes, Coordinates};

/// What `waymesh explain` finds.
#[derive(Serialize)]
pub struct ExplanationReport {
    connected: bool,
    #[serde(flatten)]
    first: Option<BarrierSummary>,
    /// What opens every barrier.
    settings: BTreeMap<&'static str, f32>,
    barriers: Vec<BarrierReport>,
    #[serde(skip)]
    text: String,
}

#[derive(Serialize)]
struct BarrierSummary {
    reason: &'static str,
    at: Coordinates,
    measured: Option<f32>,
    message: String,
    advice: String,
}

#[derive(Serialize)]
struct BarrierReport {
    #[serde(flatten)]
    summary: BarrierSummary,
    ends: [Coordinates; 2],
    settings: BTreeMap<&'static str, f32>,
}

impl ExplanationReport {
    /// With its points in `axes`.
    pub fn new(explanation: &Explanation, axes: Axes) -> Self {
        let summary = |barrier: &Barrier| BarrierSummary {
            reason: barrier.reason.name(),
            at: axes.to_level(barrier.at),
            measured: barrier.measured,
            message: barrier.message.clone(),
            advice: barrier.advice.clone(),
        };
        let entry = |barrier: &Barrier| BarrierReport {
            summary: summary(barrier),
            ends: barrier.ends.map(|end| axes.to_level(end)),
            settings: by_name(&barrier.settings),
        };
        Self {
            connected: explanation.is_connected(),
            first: explanation.barriers.first().map(summary),
            settings: by_name(explanation.settings()),
            barriers: explanation.barriers.iter().map(entry).collect(),
            text: explanation.to_string(),
        }
    }
}

fn by_name(settings: &[Setting]) -> BTreeMap<&'static str, f32> {
    settings.iter().map(|setting| (setting.name, setting.value)).collect()
}

impl fmt::Display for ExplanationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
