//! Spawns, teleporters, jump pads, ladders and links: the entities that say where players get to.

use rustc_hash::FxHashMap;
use waymesh_core::glam::{DVec3, Vec3Swizzles};

use super::Player;
use super::brushes::solids;
use super::builder::{Builder, Outcome};
use super::rules::{Meaning, Role};
use super::terrain::{GRAVITY, Terrain};
use super::things::Thing;
use crate::brush::bounds;
use crate::error::quoted;
use crate::map::Game;

pub(super) const LOOSE_LADDER: &str = "a ladder has no ground at one end";

pub(super) struct Travel<'a> {
    terrain: &'a Terrain,
    game: Game,
    /// By name within each placement, and by name alone.
    targets: FxHashMap<(Option<usize>, String), &'a Thing<'a>>,
}

/// Why an entity gives no link.
enum Setback {
    Warning(String),
    Error(String),
}

impl From<String> for Setback {
    fn from(message: String) -> Self {
        Self::Error(message)
    }
}

fn or_warn<T>(found: Option<T>, why: &str) -> Result<T, Setback> {
    found.ok_or_else(|| Setback::Warning(format!("{why}, so it is left out")))
}

impl<'a> Travel<'a> {
    pub fn new(things: &'a [Thing], terrain: &'a Terrain, game: Game) -> Self {
        let named =
            things.iter().rev().filter_map(|it| Some((it, it.entity.get("targetname")?.to_lowercase())));
        let targets = named.flat_map(|(it, name)| [((Some(it.scope), name.clone()), it), ((None, name), it)]);
        Self { terrain, game, targets: targets.collect() }
    }

    /// Returns a warning if the thing is left out.
    pub fn add(&self, thing: &Thing, builder: &mut Builder) -> Outcome<Option<String>> {
        match self.try_add(thing, builder) {
            Ok(()) => Ok(None),
            Err(Setback::Warning(warning)) => Ok(Some(warning)),
            Err(Setback::Error(error)) => Err(error),
        }
    }

    fn try_add(&self, thing: &Thing, builder: &mut Builder) -> Result<(), Setback> {
        let mut meaning = thing.meaning.clone();
        let ends = match meaning.role() {
            Role::Seed => return Ok(builder.seed(self.dropped(thing, "there is no ground under it")?)?),
            Role::Link => [self.dropped(thing, "there is no ground under it")?, self.destination(thing)?],
            Role::Ladder => {
                let is_linked =
                    self.add_ladder(thing, or_warn(extent(thing), "it has no brushes")?, builder)?;
                return or_warn(is_linked.then_some(()), LOOSE_LADDER);
            }
            Role::Teleporter => {
                meaning = Meaning { area: Some("teleport".into()), ..Meaning::default() }.then(&meaning);
                meaning.link.cost.get_or_insert(0.0);
                [self.entrance(thing)?.0, self.destination(thing)?]
            }
            // In Half-Life and Source, a push with no target is a wind or a current.
            Role::JumpPad if self.game == Game::Quake || thing.entity.get("target").is_some() => {
                self.flight(thing)?
            }
            _ => return Ok(()),
        };
        meaning.link.bidirectional.get_or_insert(meaning.role() == Role::Link);
        Ok(builder.link(&meaning, ends)?)
    }

    /// False if there is no ground at one of its ends.
    pub fn add_ladder(&self, thing: &Thing, [low, high]: [DVec3; 2], builder: &mut Builder) -> Outcome<bool> {
        let Player { radius, height, climb } = self.terrain.player;
        let (around, footing) = (DVec3::new(radius, radius, 0.0), |bounds| self.terrain.footing(bounds));
        let ends = footing([low - around, (high + around).with_z(low.z + climb)]).and_then(|foot| {
            // A ladder often rises past the floor that it leads to.
            let lowest = high.z.max(foot.z + climb + height);
            Some([foot, footing([(low - around).with_z(lowest), (high + around).with_z(high.z + climb)])?])
        });
        let meaning = Meaning { area: Some("ladder".into()), ..Meaning::default() }.then(&thing.meaning);
        ends.map_or(Ok(false), |ends| builder.link(&meaning, ends).map(|()| true))
    }

    fn dropped(&self, thing: &Thing, otherwise: &str) -> Result<DVec3, Setback> {
        let origin = thing.origin()?;
        let place = extent(thing).map_or(origin, |[low, high]| low.midpoint(high));
        or_warn(self.terrain.dropped(place), otherwise)
    }

    fn target(&self, thing: &Thing) -> Result<&Thing<'a>, Setback> {
        let name =
            or_warn(thing.meaning.link.target.as_deref().or(thing.entity.get("target")), "it has no target")?;
        let found =
            [Some(thing.scope), None].into_iter().find_map(|it| self.targets.get(&(it, name.to_lowercase())));
        or_warn(found.copied(), &format!("nothing has its target's name, {}", quoted(name)))
    }

    fn destination(&self, thing: &Thing) -> Result<DVec3, Setback> {
        self.dropped(self.target(thing)?, "there is no ground under its target")
    }

    /// Where a walker sets off a trigger, and the trigger's middle.
    fn entrance(&self, thing: &Thing) -> Result<(DVec3, DVec3), Setback> {
        let origin = thing.origin()?;
        let [low, high] = extent(thing).unwrap_or([origin; 2]);
        Ok((or_warn(self.terrain.footing([low, high]), "no player can stand in it")?, low.midpoint(high)))
    }

    fn flight(&self, thing: &Thing) -> Result<[DVec3; 2], Setback> {
        let (start, middle) = self.entrance(thing)?;
        let velocity = if thing.entity.get("target").is_some() {
            let to_apex = self.target(thing)?.origin()? - middle;
            let rising = or_warn(Some(to_apex.z).filter(|&rise| rise > 0.0), "its target is not above it")?;
            let time = (2.0 * rising / GRAVITY).sqrt();
            (to_apex.xy() / time).extend(GRAVITY * time)
        } else {
            thing.direction()? * 10.0 * thing.entity.number("speed")?.unwrap_or(1000.0)
        };
        Ok([start, or_warn(self.terrain.landing(start, velocity), "those whom it throws never land")?])
    }
}

fn extent(thing: &Thing) -> Option<[DVec3; 2]> {
    Some(bounds(solids(thing).flat_map(|solid| solid.bounds()))).filter(|[low, _]| low.is_finite())
}
