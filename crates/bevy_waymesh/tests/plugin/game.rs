use std::path::Path;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::prelude::*;
use bevy_mesh::{MeshPlugin, prelude::*};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_waymesh::{NavError, NavPath, NavQuery, NavSurface, Navigation, WaymeshPlugin};

pub struct Game(pub App);

impl Game {
    pub fn new() -> Self {
        Self::with(WaymeshPlugin::default(), Path::new("assets"))
    }

    pub fn with(plugin: WaymeshPlugin, assets: &Path) -> Self {
        let assets = AssetPlugin { file_path: assets.to_str().unwrap().into(), ..Default::default() };
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), assets, MeshPlugin, TimePlugin, TransformPlugin, plugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30));
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub fn get<C: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.0.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
    }

    pub fn plane(&mut self, width: f32, depth: f32) -> Mesh3d {
        self.mesh(Plane3d::new(Vec3::Y, Vec2::new(width, depth) / 2.0))
    }

    pub fn floor(&mut self, width: f32, depth: f32, center: Vec3) -> Entity {
        let plane = self.plane(width, depth);
        self.spawn((NavSurface::default(), plane, Transform::from_translation(center)))
    }

    /// Runs frames until `holds`, however long the background takes.
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        for _ in 0..30_000 {
            self.0.update();
            if holds(self) {
                return;
            }
            if !self.navigation().world().is_settled() {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        panic!("it never happened; errors: {:?}", self.errors());
    }

    pub fn settle(&mut self) {
        self.0.update();
        self.until(|game| game.navigation().world().is_settled());
    }

    pub fn navigation(&self) -> &Navigation {
        self.0.world().resource()
    }

    pub fn errors(&mut self) -> Vec<NavError> {
        self.0.world_mut().resource_mut::<Messages<NavError>>().drain().collect()
    }

    pub fn path(&mut self, start: Vec3, goal: Vec3) -> Option<NavPath> {
        self.settle();
        self.0.world_mut().run_system_once(move |mut query: NavQuery| query.path(start, goal).ok()).unwrap()
    }

    pub fn connects(&mut self, start: Vec3, goal: Vec3) -> bool {
        self.path(start, goal).is_some_and(|path| path.is_complete)
    }
}
