//! Wrappers through which Bevy reflects the Waymesh types in components, since Waymesh knows nothing of Bevy.

mod enums;
mod values;

use bevy_reflect::enums::{Enum, StructVariantInfo, UnitVariantInfo, VariantInfo};
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{
    FromReflect, NamedField, PartialReflect, ReflectFromReflect, ReflectRemote, TypeRegistry, reflect_remote,
};
use waymesh::crowd::{AgentSettings, AgentState, Avoidance};
use waymesh::query::Quality;
use waymesh::{AgentType, Area, Footprint, Gate, Layer, Link, Obstacle, Pose, Quat, Shape, Vec3, Volume};

pub use enums::RemoteEnum;
use enums::{OwnWrapper, Variants, variants};
pub use values::{RemoteArea, RemoteLayer};
use values::{RemoteAreaCosts, RemoteOutline, RemotePoints};

/// Lists a struct's fields, each `as` its wrapper if it needs one. A non-exhaustive struct cannot be built
/// field by field, so what a scene gives is laid over a default.
macro_rules! fields {
    ($name:ident($remote:ident) = $default:expr; $($field:ident: $type:ty $(as $wrapper:ty)?),+) => {
        #[reflect_remote($remote)]
        #[derive(Clone)]
        #[reflect(from_reflect = false)]
        #[reflect(Clone, Default, FromReflect)]
        pub struct $name {
            $($(#[reflect(remote = $wrapper)])? pub $field: $type),+
        }

        impl Default for $name {
            fn default() -> Self {
                Self($default)
            }
        }

        impl FromReflect for $name {
            fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
                let mut own = Self::default();
                own.try_apply(value).ok().map(|()| own)
            }
        }
    };
}

fn cube() -> Shape {
    Shape::cuboid([1.0; 3])
}

variants!(Shape = cube();
    Box { size: RemoteVec3 },
    Cylinder { radius: f32, height: f32 },
    Capsule { radius: f32, height: f32 },
    Hull { points: RemotePoints },
    Prism { outline: RemoteOutline, height: f32 }
);
variants!(Avoidance = Self::default(); None, Low, Medium, High, Highest);
variants!(Quality = Self::default(); Fast, Shortest);
variants!(AgentState = Self::default();
    Idle, Planning, Moving, Blocked, Stuck, Stopped, Arrived, NoPath, WaitingForSurface, Riding, Crossing,
    HandedOver, OffMesh
);

fields!(RemoteVec3(Vec3) = Vec3::ZERO; x: f32, y: f32, z: f32);
fields!(RemoteQuat(Quat) = Quat::IDENTITY; x: f32, y: f32, z: f32, w: f32);
fields!(RemotePose(Pose) = Pose::IDENTITY; position: Vec3 as RemoteVec3, rotation: Quat as RemoteQuat);
fields!(RemoteObstacle(Obstacle) = Obstacle::new(cube(), Pose::IDENTITY);
    name: String,
    shape: Shape as RemoteEnum<Shape>,
    pose: Pose as RemotePose,
    layer: Option<Layer> as OptionalLayer
);
fields!(RemoteVolume(Volume) = Volume::new(cube(), Pose::IDENTITY, Area::UNWALK);
    name: String,
    shape: Shape as RemoteEnum<Shape>,
    pose: Pose as RemotePose,
    area: Area as RemoteArea,
    layer: Option<Layer> as OptionalLayer
);
fields!(RemoteGate(Gate) = Gate::new("gate", cube(), Pose::IDENTITY);
    name: String,
    shape: Shape as RemoteEnum<Shape>,
    pose: Pose as RemotePose,
    open: bool,
    layer: Option<Layer> as OptionalLayer
);
fields!(RemoteFootprint(Footprint) = Footprint::new(cube(), Pose::IDENTITY, Area::UNWALK);
    shape: Shape as RemoteEnum<Shape>,
    pose: Pose as RemotePose,
    area: Area as RemoteArea
);
fields!(RemoteLink(Link) = Link::new(Vec3::ZERO, Vec3::X);
    start: Vec3 as RemoteVec3,
    end: Vec3 as RemoteVec3,
    width: f32,
    bidirectional: bool,
    area: Area as RemoteArea,
    cost: Option<f32>,
    user_id: u64,
    flags: u16,
    start_layer: Option<Layer> as OptionalLayer,
    end_layer: Option<Layer> as OptionalLayer
);
fields!(RemoteAgentSettings(AgentSettings) = AgentSettings::new(&AgentType::default());
    agent_type: usize,
    radius: f32,
    height: f32,
    base_offset: f32,
    max_speed: f32,
    max_acceleration: f32,
    turn_rate: f32,
    stopping_distance: f32,
    avoidance: Avoidance as RemoteEnum<Avoidance>,
    priority: u8,
    makes_way: bool,
    auto_move: bool,
    auto_cross: bool,
    patience: f32,
    area_mask: u64,
    area_costs: Vec<(Area, f32)> as RemoteAreaCosts,
    path_quality: Quality as RemoteEnum<Quality>,
    filter: Option<u8>,
    area_speeds: Vec<(Area, f32)> as RemoteAreaCosts,
    moves_sideways: bool
);

#[reflect_remote(Option<Layer>)]
#[derive(Clone, Default)]
#[reflect(Clone, Default)]
pub enum OptionalLayer {
    None,
    Some(#[reflect(remote = RemoteLayer)] Layer),
}

#[reflect_remote(Option<Footprint>)]
#[derive(Clone, Default)]
#[reflect(Clone, Default)]
pub enum OptionalFootprint {
    None,
    Some(#[reflect(remote = RemoteFootprint)] Footprint),
}
