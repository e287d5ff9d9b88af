//! What the page can ask.

use serde::Deserialize;
use waymesh::import::AgentTypeOverrides;

use super::obstacles::Placing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The revision that the page has.
    pub seen: u64,
    pub action: Action,
}

/// Points are Y-up.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Action {
    /// Reloads if a file has been saved.
    Poll,
    Reload,
    Configure {
        settings: AgentTypeOverrides,
    },
    ChooseAgent {
        name: String,
    },
    Save,
    Path {
        ends: Option<[[f32; 3]; 2]>,
    },
    Explain,
    Place(Placing),
    /// With no number, all that were dropped.
    Remove {
        number: Option<u32>,
    },
    Inspect {
        at: Option<[f32; 3]>,
    },
    Gather {
        at: [f32; 3],
        count: usize,
    },
    Send {
        to: [f32; 3],
    },
    Step {
        seconds: f32,
    },
    Disband,
}
