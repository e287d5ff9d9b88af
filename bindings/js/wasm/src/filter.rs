//! Filters, by the names of areas and gates.

use serde::Deserialize;
use waymesh::Area;
use waymesh::query::{Filter, NavMesh, Quality};

use crate::arguments::{Outcome, area};

/// Numbers by the name of an area.
pub type ByArea = std::collections::BTreeMap<String, f32>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FilterOptions {
    #[serde(default)]
    costs: ByArea,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    locked: Vec<String>,
    include_flags: Option<u16>,
    exclude_flags: Option<u16>,
}

impl FilterOptions {
    /// The navmesh's own filter, with these on top.
    pub fn on(&self, navmesh: &NavMesh) -> Outcome<Filter> {
        let mut filter = navmesh.filter().clone();
        for (area, cost) in by_area(navmesh, &self.costs)? {
            filter = filter.with_cost(area, cost)?;
        }
        for name in &self.exclude {
            filter = filter.without(area(navmesh.areas(), name)?);
        }
        for name in &self.locked {
            filter = filter.with_locked(navmesh.gate(name)?);
        }
        let (include, exclude) = (filter.include_flags(), filter.exclude_flags());
        Ok(filter
            .with_include_flags(self.include_flags.unwrap_or(include))
            .with_exclude_flags(self.exclude_flags.unwrap_or(exclude)))
    }
}

pub fn by_area(navmesh: &NavMesh, numbers: &ByArea) -> Outcome<Vec<(Area, f32)>> {
    numbers.iter().map(|(name, &number)| Ok((area(navmesh.areas(), name)?, number))).collect()
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum QualityName {
    Fast,
    #[default]
    Shortest,
}

impl From<QualityName> for Quality {
    fn from(name: QualityName) -> Self {
        match name {
            QualityName::Fast => Self::Fast,
            QualityName::Shortest => Self::Shortest,
        }
    }
}
