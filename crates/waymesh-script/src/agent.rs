//! An agent's settings, and formations.

use serde::{Deserialize, Serialize};
use waymesh_core::{Axes, Coordinates};
use waymesh_crowd::{AgentSettings, Avoidance, Formation, FormationShape};
use waymesh_query::NavMesh;

use crate::Outcome;
use crate::query::{ByArea, QualityName, by_area};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum AvoidanceName {
    None,
    Low,
    Medium,
    High,
    Highest,
}

/// Declares the options, with the settings that cross as they are.
macro_rules! agent_options {
    ($($name:ident: $kind:ty),*) => {
        /// Some of an agent's settings.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct AgentOptions {
            $($name: Option<$kind>,)*
            avoidance: Option<AvoidanceName>,
            path_quality: Option<QualityName>,
            area_costs: Option<ByArea>,
            area_speeds: Option<ByArea>,
            /// `null` takes the filter away.
            #[serde(default, deserialize_with = "given")]
            filter: Option<Option<u8>>,
        }

        /// Those of an agent's settings that are plain values.
        #[derive(Serialize)]
        pub struct SettingsReport {
            $($name: $kind,)*
            filter: Option<u8>,
        }

        impl AgentOptions {
            fn copy_to(&self, settings: &mut AgentSettings) {
                $(settings.$name = self.$name.unwrap_or(settings.$name);)*
            }
        }

        impl SettingsReport {
            /// As they are.
            pub fn of(settings: &AgentSettings) -> Self {
                Self { $($name: settings.$name,)* filter: settings.filter }
            }
        }
    };
}

agent_options!(
    radius: f32, height: f32, base_offset: f32, max_speed: f32, max_acceleration: f32, turn_rate: f32,
    stopping_distance: f32, patience: f32, priority: u8, makes_way: bool, moves_sideways: bool, auto_move: bool,
    auto_cross: bool
);

fn given<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Option<Option<u8>>, D::Error> {
    Option::deserialize(source).map(Some)
}

impl AgentOptions {
    /// `settings`, with these in their place.
    pub fn on(self, mut settings: AgentSettings, navmesh: &NavMesh) -> Outcome<AgentSettings> {
        self.copy_to(&mut settings);
        settings.filter = self.filter.unwrap_or(settings.filter);
        settings.path_quality = self.path_quality.map_or(settings.path_quality, Into::into);
        settings.area_costs = self.area_costs.map_or(Ok(settings.area_costs), |it| by_area(navmesh, &it))?;
        settings.area_speeds =
            self.area_speeds.map_or(Ok(settings.area_speeds), |it| by_area(navmesh, &it))?;
        settings.avoidance = match self.avoidance {
            None => settings.avoidance,
            Some(AvoidanceName::None) => Avoidance::None,
            Some(AvoidanceName::Low) => Avoidance::Low,
            Some(AvoidanceName::Medium) => Avoidance::Medium,
            Some(AvoidanceName::High) => Avoidance::High,
            Some(AvoidanceName::Highest) => Avoidance::Highest,
        };
        Ok(settings)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ShapeName {
    Line,
    Column,
    Block,
}

/// A shape or slots.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormationOptions {
    shape: Option<ShapeName>,
    slots: Option<Vec<[f32; 2]>>,
    gap: Option<f32>,
    facing: Option<Coordinates>,
}

impl FormationOptions {
    /// The formation.
    pub fn formation(self, axes: Axes) -> Outcome<Formation> {
        let mut formation = Formation::new(match (self.shape, self.slots) {
            (Some(ShapeName::Line), None) => FormationShape::Line,
            (Some(ShapeName::Column), None) => FormationShape::Column,
            (Some(ShapeName::Block), None) => FormationShape::Block,
            (None, Some(slots)) => FormationShape::Slots(slots.into_iter().map(Into::into).collect()),
            _ => return Err("a formation needs either a shape or slots".into()),
        });
        (formation.gap, formation.facing) = (self.gap, self.facing.map(|it| axes.to_y_up(&it)).transpose()?);
        Ok(formation)
    }
}
