//! The path between two points that the user chose, or the reason that there is none.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use waymesh::Vec3;
use waymesh::explain::{Barrier, Explainer};
use waymesh::query::{NavMesh, Path, Query, QueryError};

use crate::board::BoardPart;
use crate::figures;

/// The part "path". The ends are Y-up.
pub fn path(mut query: Query, ends: [Vec3; 2]) -> Result<BoardPart> {
    let (navmesh, started) = (query.navmesh(), Instant::now());
    let path = find(&mut query, ends)?;
    let micros = started.elapsed().as_micros() as u64;
    let (mut facts, line) = describe(path, ends, navmesh)?;
    facts["micros"] = micros.into();
    Ok(figures::paths(&[line]).into_part(facts))
}

/// The part "paths" of an exported page.
pub fn paths(mut query: Query, pairs: &[[Vec3; 2]]) -> Result<BoardPart> {
    let navmesh = query.navmesh();
    let described = pairs.iter().map(|&ends| describe(find(&mut query, ends)?, ends, navmesh));
    let (facts, lines): (Vec<_>, Vec<_>) = described.collect::<Result<_>>()?;
    Ok(figures::paths(&lines).into_part(facts.into()))
}

/// `None` if an end has no ground near it.
fn find(query: &mut Query, [start, goal]: [Vec3; 2]) -> Result<Option<Path>> {
    match query.path(start, goal) {
        Err(QueryError::OffMesh { .. }) => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// Its facts, with the ends that were asked for, and its line on the ground.
fn describe(path: Option<Path>, ends: [Vec3; 2], navmesh: &NavMesh) -> Result<(Value, Vec<Vec3>)> {
    let ends = ends.map(<[f32; 3]>::from);
    let Some(path) = path else { return Ok((json!({ "status": "off-mesh", "ends": ends }), Vec::new())) };
    let facts = json!({
        "status": if path.is_complete() { "complete" } else { "partial" },
        "ends": ends,
        "length": path.length(),
        "cost": path.cost(),
        "corners": path.corners().len(),
        "crossings": path.crossings().len(),
    });
    Ok((facts, path.on_ground(navmesh)?))
}

/// The part "explanation", with a line across each barrier.
pub fn explanation(explainer: &Explainer, [start, goal]: [Vec3; 2]) -> Result<BoardPart> {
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
