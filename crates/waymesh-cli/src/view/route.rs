//! The path between two points that the user chose, or the reason that there is none.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use waymesh::Vec3;
use waymesh::explain::{Barrier, Explainer};
use waymesh::query::{NavMesh, QueryError};

use super::board::Part;
use super::figures;

/// The part "path". The ends are Y-up.
pub fn path(navmesh: &NavMesh, [start, goal]: [Vec3; 2]) -> Result<Part> {
    let (mut query, ends) = (navmesh.query(), [start, goal].map(<[f32; 3]>::from));
    let started = Instant::now();
    let found = query.path(start, goal);
    let micros = started.elapsed().as_micros() as u64;
    let path = match found {
        Err(QueryError::OffMesh { .. }) => {
            return Ok(figures::paths(&[]).into_part(json!({ "status": "off-mesh", "ends": ends })));
        }
        found => found?,
    };
    let facts = json!({
        "status": if path.is_complete() { "complete" } else { "partial" },
        "ends": ends,
        "length": path.length(),
        "cost": path.cost(),
        "corners": path.corners().len(),
        "crossings": path.crossings().len(),
        "micros": micros,
    });
    Ok(figures::paths(&[path.on_ground(navmesh)?]).into_part(facts))
}

/// The part "explanation", with a line across each barrier.
pub fn explanation(explainer: &Explainer, [start, goal]: [Vec3; 2]) -> Result<Part> {
    let explanation = explainer.explain(start, goal)?;
    let barrier = |Barrier { reason, at, message, advice, .. }: &Barrier| json!({ "reason": reason.name(), "at": at.to_array(), "message": message, "advice": advice });
    let facts = json!({
        "barriers": explanation.barriers.iter().map(barrier).collect::<Vec<_>>(),
        "settings": explanation.settings().iter().map(|it| (it.name, it.value.to_string())).collect::<Vec<_>>(),
    });
    let crossings: Vec<_> =
        explanation.barriers.iter().map(|it| vec![it.ends[0], it.at, it.ends[1]]).collect();
    Ok(figures::paths(&crossings).into_part(facts))
}
