//! Eight agents cross a canal. Their bridge falls before they get there, so they take the ferry,
//! and a cart rolls across their way on the far side. It runs with no window.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::{MeshPlugin, prelude::*};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_waymesh::waymesh::Shape;
use bevy_waymesh::waymesh::crowd::EventKind;
use bevy_waymesh::{NavAgent, NavEvent, NavMovingSurface, NavObstacle, NavOrder, NavSurface, WaymeshPlugin};

const AGENTS: u8 = 8;
const FERRY_STOPS: [Vec3; 2] = [Vec3::new(-3.0, 0.0, 10.0), Vec3::new(3.0, 0.0, 10.0)];

#[derive(Component)]
struct Bridge;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            TaskPoolPlugin::default(),
            AssetPlugin::default(),
            MeshPlugin,
            TimePlugin,
            TransformPlugin,
        ))
        .add_plugins((
            bevy_app::ScheduleRunnerPlugin::run_loop(Duration::from_millis(1)),
            WaymeshPlugin::default(),
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
        .add_systems(Startup, spawn)
        .add_systems(Update, (drop_bridge, sail, roll_cart, count_arrivals))
        .run()
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    let mut floor =
        |width: f32, depth: f32| Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::new(width, depth) / 2.0)));
    for x in [-18.0, 18.0] {
        commands.spawn((NavSurface::default(), floor(24.0, 30.0), Transform::from_xyz(x, 0.0, 0.0)));
    }
    commands.spawn((Bridge, NavSurface::default(), floor(12.0, 4.0)));
    commands
        .spawn((NavMovingSurface::with_stops(FERRY_STOPS.map(Transform::from_translation)), floor(6.0, 6.0)));
    commands.spawn(NavObstacle::new(Shape::cuboid([2.0, 2.0, 4.0])));
    for z in (0..AGENTS).map(|agent| 1.5 * f32::from(agent) - 5.0) {
        let order = NavOrder::GoTo(Vec3::new(26.0, 0.0, z));
        commands.spawn((NavAgent::default(), order, Transform::from_xyz(-26.0, 0.0, z)));
    }
}

fn drop_bridge(mut commands: Commands, time: Res<Time>, bridge: Single<Entity, With<Bridge>>) {
    if time.elapsed_secs() > 3.0 {
        println!("{:5.1} s: the bridge falls", time.elapsed_secs());
        commands.entity(*bridge).despawn();
    }
}

fn sail(time: Res<Time>, mut ferry: Single<&mut Transform, With<NavMovingSurface>>) {
    // The clamp holds it at each stop for a while.
    let share = (0.5 + 1.5 * (0.35 * time.elapsed_secs()).sin()).clamp(0.0, 1.0);
    ferry.translation = FERRY_STOPS[0].lerp(FERRY_STOPS[1], share);
}

fn roll_cart(time: Res<Time>, mut cart: Single<&mut Transform, With<NavObstacle>>) {
    cart.translation = Vec3::new(16.0, 1.0, 10.0 * (0.1 * time.elapsed_secs()).sin());
}

fn count_arrivals(
    time: Res<Time>,
    mut events: MessageReader<NavEvent>,
    mut arrived: Local<u8>,
    mut exit: MessageWriter<AppExit>,
) {
    for event in events.read().filter(|event| event.kind == EventKind::Arrived) {
        println!("{:5.1} s: {} arrives", time.elapsed_secs(), event.entity);
        *arrived += 1;
    }
    if *arrived == AGENTS {
        exit.write(AppExit::Success);
    } else if time.elapsed_secs() > 180.0 {
        exit.write(AppExit::error());
    }
}
