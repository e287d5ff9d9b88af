//! The flags that say what the agents are, and how they walk.

use anyhow::{Context, Result, anyhow};
use waymesh::crowd::{AgentSettings, Avoidance, Crowd};
use waymesh::query::NavMesh;

use crate::agent_size::AgentSize;
use crate::numbers::positive;

#[derive(clap::Args)]
pub struct AgentFlags {
    /// Each one's radius [default: the radius that was baked]
    #[arg(long, value_name = "R", value_parser = positive)]
    radius: Option<f32>,
    /// Each one's height, up to the bake's --max-height [default: the height that was baked]
    #[arg(long, value_name = "H", value_parser = positive)]
    height: Option<f32>,
    /// Their top speed [default: 1.75 agent heights a second]
    #[arg(long, value_name = "V", value_parser = positive)]
    speed: Option<f32>,
    /// Their top acceleration [default: 4 agent heights a second each second]
    #[arg(long, value_name = "A", value_parser = positive)]
    max_acceleration: Option<f32>,
    /// Make them vehicles, which move only the way that they face and turn so many degrees a second
    #[arg(long, value_name = "DEGREES", value_parser = positive)]
    turn_rate: Option<f32>,
    /// The share of their speed that they keep on an area, such as mud=0.5
    #[arg(long, value_name = "AREA=SHARE", value_parser = area_speed)]
    area_speed: Vec<(String, f32)>,
    /// A gate that is locked against them
    #[arg(long, value_name = "GATE")]
    lock: Vec<String>,
    /// How much care they take to pass each other
    #[arg(long, value_enum, default_value_t = AvoidanceFlag::Medium)]
    avoidance: AvoidanceFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AvoidanceFlag {
    None,
    Low,
    Medium,
    High,
    Highest,
}

fn area_speed(text: &str) -> Result<(String, f32), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, share)| Some((name.trim().into(), share.trim().parse().ok()?)));
    parts
        .filter(|it| (0.01..=1.0).contains(&it.1))
        .ok_or("give an area and a share from 0.01 to 1, such as mud=0.5")
}

impl AgentFlags {
    /// Also gives `crowd` the filter that the settings name, if any.
    pub fn settings(&self, navmesh: &NavMesh, crowd: &mut Crowd) -> Result<AgentSettings> {
        AgentSize { radius: None, height: self.height }.query(navmesh)?;
        let mut settings = AgentSettings::new(navmesh.agent_type());
        settings.radius = self.radius.unwrap_or(settings.radius);
        settings.height = self.height.unwrap_or(settings.height);
        settings.max_speed = self.speed.unwrap_or(settings.max_speed);
        settings.max_acceleration = self.max_acceleration.unwrap_or(settings.max_acceleration);
        settings.turn_rate = self.turn_rate.unwrap_or(settings.turn_rate);
        settings.moves_sideways = self.turn_rate.is_none();
        settings.avoidance = match self.avoidance {
            AvoidanceFlag::None => Avoidance::None,
            AvoidanceFlag::Low => Avoidance::Low,
            AvoidanceFlag::Medium => Avoidance::Medium,
            AvoidanceFlag::High => Avoidance::High,
            AvoidanceFlag::Highest => Avoidance::Highest,
        };
        for (name, share) in &self.area_speed {
            let names = || navmesh.areas().iter().map(|it| it.1).collect::<Vec<_>>().join(", ");
            let area = navmesh.areas().iter().find(|it| it.1 == name).map(|it| it.0);
            let area = area.ok_or_else(|| {
                anyhow!("--area-speed: there is no area {name:?}; the level has {}", names())
            })?;
            settings.area_speeds.push((area, *share));
        }
        if !self.lock.is_empty() {
            let lock = |filter: waymesh::query::Filter, name: &String| {
                navmesh.gate(name).map(|it| filter.with_locked(it))
            };
            crowd.set_filter(0, self.lock.iter().try_fold(navmesh.filter().clone(), lock).context("--lock")?);
            settings.filter = Some(0);
        }
        Ok(settings)
    }
}
