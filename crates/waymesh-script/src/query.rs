//! The settings of a query, by the names of areas, layers and gates.

use serde::Deserialize;
use waymesh_core::{Area, Layer};
use waymesh_query::{Extents, Filter, NavMesh, Quality, Query};

use crate::{Outcome, Terms};

/// The size, filter and snapping of a query.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QueryOptions {
    radius: Option<f32>,
    height: Option<f32>,
    filter: Option<FilterOptions>,
    quality: QualityName,
    snap_across: Option<f32>,
    snap_up: Option<f32>,
    layer: Option<String>,
    /// Whether paths are wanted with a point at each fold of the ground.
    pub on_ground: bool,
}

/// Those options, once their names have been looked up.
#[derive(Default)]
pub struct QuerySettings {
    /// As they were given.
    pub options: QueryOptions,
    filter: Option<Filter>,
    layer: Option<Layer>,
}

impl QuerySettings {
    /// Checks them against a navmesh.
    pub fn new(options: QueryOptions, navmesh: &NavMesh) -> Outcome<Self> {
        let filter = options.filter.as_ref().map(|filter| filter.on(navmesh)).transpose()?;
        let layer = Terms::new(navmesh, navmesh.axes()).layer(options.layer.as_deref())?;
        navmesh.query().set_size(options.radius, options.height)?;
        Ok(Self { options, filter, layer })
    }

    /// A query of that navmesh as it is now.
    #[inline(never)]
    pub fn query<'a>(&'a self, navmesh: &'a NavMesh) -> Outcome<Query<'a>> {
        let (mut query, options) = (navmesh.query(), &self.options);
        if let Some(filter) = &self.filter {
            query.set_filter(filter);
        }
        query
            .set_quality(options.quality.into())
            .set_layer(self.layer)
            .set_size(options.radius, options.height)?;
        let Extents { across, up } = query.extents();
        query.set_extents(Extents {
            across: options.snap_across.unwrap_or(across),
            up: options.snap_up.unwrap_or(up),
        });
        Ok(query)
    }
}

/// Numbers by the name of an area.
pub(crate) type ByArea = std::collections::BTreeMap<String, f32>;

/// Changes to a level's own costs and rules.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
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
            filter = filter.without(Terms::new(navmesh, navmesh.axes()).area(name)?);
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

pub(crate) fn by_area(navmesh: &NavMesh, numbers: &ByArea) -> Outcome<Vec<(Area, f32)>> {
    numbers
        .iter()
        .map(|(name, &number)| Ok((Terms::new(navmesh, navmesh.axes()).area(name)?, number)))
        .collect()
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum QualityName {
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
