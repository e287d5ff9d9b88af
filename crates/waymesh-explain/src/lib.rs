//! Says why there is no path between two points: what parts them, where, and what would open the way.
//!
//! ```
//! use waymesh_core::{AgentType, Area, Scene, Vec3};
//! use waymesh_explain::{Explainer, Reason};
//!
//! let mut scene = Scene::new();
//! for (x, y) in [(0.0, 0.0), (8.0, 0.6)] {
//!     let floor = [[x, y, 0.0], [x, y, 8.0], [x + 8.0, y, 8.0], [x + 8.0, y, 0.0]];
//!     scene.add_triangles(&floor.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Area::WALK)?;
//! }
//! let explanation = Explainer::new(&scene, &AgentType::default())?.explain([2.0, 0.0, 4.0], [14.0, 0.6, 4.0])?;
//! assert_eq!(explanation.barriers[0].reason, Reason::StepTooHigh);
//! assert_eq!(explanation.settings()[0].to_string(), "max_climb = 0.6");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod blocker;
mod causes;
mod explainer;
mod explanation;
mod field;
mod inquiry;
mod level;
mod remedy;
mod rounding;
mod route;
mod search;
mod site;
mod size;
mod wording;

pub use explainer::{ExplainError, Explainer};
pub use explanation::{Barrier, Explanation, Reason, Setting};
