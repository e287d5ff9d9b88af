//! What the page can ask.

use serde::Deserialize;
use waymesh::import::AgentTypeOverrides;

use crate::crowd::Order;
use crate::obstacles::DroppedObstacle;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// A number that the browser tab has chosen for itself.
    #[serde(default)]
    pub tab: u32,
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
    /// All the settings that the user gives to an agent type: by default, the one on view.
    Configure {
        agent: Option<String>,
        settings: AgentTypeOverrides,
    },
    ChooseAgent {
        name: String,
    },
    Save,
    /// The size of agent for which all is shown, with no rebake.
    Resize {
        radius: f32,
        height: f32,
    },
    Path {
        ends: Option<[[f32; 3]; 2]>,
    },
    Explain,
    Place(DroppedObstacle),
    /// The obstacle that was placed last.
    RemoveLast,
    RemoveAll,
    Inspect {
        at: Option<[f32; 3]>,
    },
    Gather {
        at: [f32; 3],
        count: usize,
        #[serde(default)]
        is_mounted: bool,
    },
    Send {
        to: [f32; 3],
        #[serde(default)]
        order: Order,
    },
    Step {
        seconds: f32,
    },
    Disband,
}
