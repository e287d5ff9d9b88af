//! Each game's player: its size, and how it moves.

use waymesh_core::{Areas, PlayerMovement};

use crate::AgentTypeOverrides;
use crate::map::{Game, Map};

/// The size of a game's player, in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Player {
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
}

impl Player {
    pub(super) fn of(game: Game) -> Self {
        let (radius, height) = match game {
            Game::Quake | Game::Quake2 => (16.0, 56.0),
            Game::Quake3 => (15.0, 56.0),
            Game::HalfLife | Game::Source => (16.0, 72.0),
        };
        Self { radius, height, climb: 18.0 }
    }

    pub fn scaled(self, scale: f32) -> Self {
        let [radius, height, climb] = [self.radius, self.height, self.climb].map(|it| it * f64::from(scale));
        Self { radius, height, climb }
    }

    /// `given`, with the player's settings where it has none.
    pub fn complete(player: Option<Self>, given: AgentTypeOverrides) -> AgentTypeOverrides {
        let Some(player) = player else { return given };
        let radius = given.radius.unwrap_or(player.radius as f32);
        let height = given.height.unwrap_or(player.height as f32);
        // Doorways are built to fit the player closely, which takes finer cells than usual.
        let cell_size = given.cell_size.unwrap_or((radius / 4.0).max(height / 20.0));
        let mut usual = AgentTypeOverrides::default();
        (usual.radius, usual.height) = (Some(radius), Some(height));
        usual.max_climb = Some((player.climb as f32).min(height / 2.0));
        // Players stand where the ground's normal rises by 0.7.
        usual.max_slope = Some(45.6);
        (usual.cell_size, usual.cell_height) = (Some(cell_size), Some(height / 28.0));
        usual.max_gap = Some(radius.min(32.0 * cell_size));
        given.or(usual)
    }
}

/// In units a second squared. Maps for Quake 2 and Quake 3 may set their own.
pub(super) fn gravity(map: &Map) -> f64 {
    let world = map.entities.first().filter(|_| matches!(map.game, Game::Quake2 | Game::Quake3));
    world.and_then(|it| it.number("gravity")).filter(|&it| it >= 1.0).unwrap_or(800.0)
}

/// How the player of a level with these `areas` gets about. `is_fortress` tells Team Fortress 2.
pub(super) fn movement(map: &Map, is_fortress: bool, areas: &Areas) -> PlayerMovement {
    // The lift is what a step in the air, or drawing up the legs, adds to a jump. Source's games differ, so
    // they share the lowest crouch, Half-Life 2's, and the strongest plain jump, Counter-Strike's.
    let (crouch_height, run_speed, jump_speed, lift) = match map.game {
        Game::Quake => (56.0, 320.0, 270.0, 0.0),
        Game::Quake2 => (28.0, 300.0, 270.0, 18.0),
        Game::Quake3 => (40.0, 320.0, 270.0, 18.0),
        Game::HalfLife => (36.0, 320.0, 268.4, 18.0),
        Game::Source if is_fortress => (62.0, 400.0, 289.0, 20.0),
        Game::Source => (36.0, 250.0, 302.0, 9.0),
    };
    let time_to_apex = jump_speed / gravity(map);
    let mut movement = PlayerMovement::new(Player::of(map.game).radius as f32, crouch_height);
    movement.jump_height = (jump_speed * time_to_apex / 2.0 + lift) as f32;
    movement.jump_distance = (run_speed * 2.0 * time_to_apex) as f32;
    movement.swims_in = ["water", "slime"].into_iter().filter_map(|name| areas.find(name)).collect();
    movement
}
