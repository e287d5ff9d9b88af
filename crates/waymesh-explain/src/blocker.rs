//! The things that take ground away without being part of a mesh.

use glam::{Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use waymesh_bake::{BakeError, Geometry};
use waymesh_core::{AgentType, Area, Layer, Obstacle, Placement, Pose, Scene, Shape, Volume};

pub(crate) enum Blocker {
    Obstacle(Obstacle),
    /// Of "unwalk".
    Volume(Volume),
}

impl Blocker {
    pub fn all_on(scene: &Scene, layer: Layer) -> impl Iterator<Item = Self> {
        let applies = move |only: Option<Layer>| only.is_none_or(|only| only == layer);
        let obstacles = scene.obstacles().iter().filter(move |it| applies(it.layer)).cloned();
        let footprints = scene.placements().iter().filter_map(Placement::footprint_volume);
        let volumes = scene.volumes().iter().cloned().chain(footprints);
        let volumes = volumes.filter(move |it| it.area == Area::UNWALK && applies(it.layer));
        obstacles.map(Self::Obstacle).chain(volumes.map(Self::Volume))
    }

    pub fn noun(&self) -> &'static str {
        if matches!(self, Self::Obstacle(_)) { "an obstacle" } else { "a volume of \"unwalk\"" }
    }

    pub fn name(&self) -> &str {
        self.parts().0
    }

    pub fn geometry(&self, agent: &AgentType) -> Result<Geometry, BakeError> {
        match self {
            Self::Obstacle(it) => Geometry::of_obstacle(it, agent),
            Self::Volume(it) => Geometry::of_volume(it, agent),
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.own_box().vertices().map(|corner| self.parts().2.transform_point(corner)))
    }

    /// From its own box to an upright line of this `height` on `feet`, roughly.
    pub fn distance_to(&self, feet: Vec3, height: f32) -> f32 {
        let (own_box, inward) = (self.own_box(), self.parts().2.inverse());
        let points = [0.0, 0.5, 1.0].map(|share| inward.transform_point(feet + Vec3::Y * height * share));
        points
            .into_iter()
            .map(|it| it.distance(it.clamp(own_box.mins, own_box.maxs)))
            .fold(f32::MAX, f32::min)
    }

    fn own_box(&self) -> Aabb {
        let half = match *self.parts().1 {
            Shape::Box { size } => size / 2.0,
            Shape::Cylinder { radius, height } | Shape::Capsule { radius, height } => {
                Vec3::new(radius, height / 2.0, radius)
            }
            Shape::Hull { ref points } => return Aabb::from_points(points.iter().copied()),
            Shape::Prism { ref outline, height } => {
                let ends = outline.iter().flat_map(|it| [-0.5, 0.5].map(|end| it.extend(end * height).xzy()));
                return Aabb::from_points(ends);
            }
            _ => Vec3::ZERO,
        };
        Aabb::new(-half, half)
    }

    fn parts(&self) -> (&str, &Shape, Pose) {
        let (Self::Obstacle(Obstacle { name, shape, pose, .. })
        | Self::Volume(Volume { name, shape, pose, .. })) = self;
        (name, shape, *pose)
    }
}
