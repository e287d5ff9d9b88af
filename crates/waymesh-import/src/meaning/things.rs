//! A map's entities, placed in the level and looked up in the rules.

use std::borrow::Cow;
use std::path::Path;

use waymesh_core::glam::{DAffine3, DVec3};

use super::builder::{Outcome, Owner};
use super::rules::{Meaning, Role, Rule, Subject};
use crate::map::{Entity, Game, Placement};
use crate::{ImportError, Problem};

/// One use of an entity.
pub(super) struct Thing<'a> {
    pub entity: Cow<'a, Entity>,
    pub file: &'a Path,
    pub transform: DAffine3,
    /// The placement that it is in, within which targets are sought first.
    pub scope: usize,
    pub number: usize,
    pub name: String,
    pub meaning: Meaning,
}

/// The built-in rules, and the scene's.
pub(super) struct Table<'a> {
    pub built_in: Vec<Rule>,
    pub own: &'a [Rule],
}

impl<'a> Thing<'a> {
    pub fn all(placements: &[Placement<'a>], table: &Table) -> Result<Vec<Self>, ImportError> {
        let mut things = Vec::new();
        for (scope, placement) in placements.iter().enumerate() {
            for entity in &placement.file.map.entities {
                let entity = with_parameters(entity, placement, placements);
                let name = entity
                    .get("targetname")
                    .map_or_else(|| format!("{} {}", entity.class(), entity.number), Into::into);
                let (file, transform, number) = (&*placement.file.path, placement.transform, things.len());
                let mut thing =
                    Self { entity, file, transform, scope, number, name, meaning: Meaning::default() };
                thing.meaning =
                    thing.look_up(table, &[], placement.file.map.game).map_err(|it| thing.error(it))?;
                things.push(thing);
            }
        }
        Ok(things)
    }

    /// What it means, or what one of its brushes does that is in `groups` as well.
    pub fn look_up(&self, table: &Table, groups: &[String], game: Game) -> Outcome<Meaning> {
        let names = self.names(groups);
        let subject = Subject { names: &names, materials: &[], ..self.subject() };
        let absent =
            Meaning { role: is_absent(&self.entity, game).then_some(Role::Nothing), ..Meaning::default() };
        let properties = Meaning::of_properties(&self.entity.keys)?;
        Ok(subject.meaning(&table.built_in).then(&absent).then(&properties).then(&subject.meaning(table.own)))
    }

    /// What a face with this material and these flags means, beyond its brush.
    pub fn face_meaning(&self, table: &Table, groups: &[String], material: &str, flags: [u32; 2]) -> Meaning {
        let mut materials: Vec<&str> = flag_names(flags).collect();
        materials.push(material);
        let subject = Subject { names: &self.names(groups), materials: &materials, ..self.subject() };
        subject.meaning(&table.built_in).then(&subject.meaning(table.own))
    }

    fn subject(&self) -> Subject<'_> {
        Subject { class: Some(self.entity.class()), model: self.model(), ..Subject::default() }
    }

    fn names<'n>(&'n self, groups: &'n [String]) -> Vec<&'n str> {
        self.entity
            .groups
            .iter()
            .chain(groups)
            .map(String::as_str)
            .chain(self.entity.get("targetname"))
            .collect()
    }

    pub fn model(&self) -> Option<&str> {
        self.entity.get("model").or(self.entity.get("_external_map"))
    }

    pub fn origin(&self) -> Outcome<DVec3> {
        Ok(self.transform.transform_point3(self.entity.vector("origin")?.unwrap_or_default()))
    }

    /// Pitch, yaw and roll, within its own file. The "angle" -1 is up, and -2 is down.
    pub fn angles(&self) -> Outcome<DVec3> {
        let yaw = self.entity.number("angle")?.map(|yaw| DVec3::Y * yaw);
        Ok(match self.entity.vector("angles")?.or(yaw).unwrap_or_default() {
            angles if angles == DVec3::new(0.0, -1.0, 0.0) => DVec3::X * -90.0,
            angles if angles == DVec3::new(0.0, -2.0, 0.0) => DVec3::X * 90.0,
            angles => angles,
        })
    }

    /// The way that it moves or pushes.
    pub fn direction(&self) -> Outcome<DVec3> {
        let angles = self.entity.vector("movedir")?.map_or_else(|| self.angles(), Ok)?;
        Ok(self.transform.transform_vector3(crate::map::rotation(angles).x_axis))
    }

    pub fn owner(&self) -> Outcome<Owner<'_>> {
        Ok(Owner { number: self.number, name: &self.name, origin: self.origin()? })
    }

    pub fn problem(&self, message: &str) -> Problem {
        Problem::new(
            self.entity.line,
            format!("{}: {message}", crate::check::finding::printable(self.entity.class())),
        )
    }

    pub fn error(&self, message: String) -> ImportError {
        ImportError::Malformed { file: self.file.into(), problem: self.problem(&message) }
    }
}

/// Whether the entity's own keys say that a player never meets it.
fn is_absent(entity: &Entity, game: Game) -> bool {
    const NOT_ON_ANY_SKILL: [u32; 3] = [256, 512, 1024];
    const PASSABLE: u32 = 8;
    let (class, is) = (entity.class().to_ascii_lowercase(), |key: &str, value: &str| {
        entity.get(key).is_some_and(|it| it.eq_ignore_ascii_case(value))
    });
    match game {
        Game::Quake => class.starts_with("func_") && NOT_ON_ANY_SKILL.iter().all(|&bit| entity.flag(bit)),
        Game::Quake3 => false,
        Game::HalfLife | Game::Source => {
            (class.starts_with("func_door") && entity.flag(PASSABLE))
                || (class.starts_with("prop_") && is("solid", "0"))
                || (class == "func_brush" && is("solidity", "1"))
                || (class == "point_teleport" && !is("target", "!player") && !is("target", "!activator"))
                || ((class == "func_brush" || class == "trigger_hurt")
                    && is("startdisabled", "1")
                    && !is("solidity", "2"))
        }
    }
}

fn flag_names([contents, surface]: [u32; 2]) -> impl Iterator<Item = &'static str> {
    const CONTENTS: [(u32, &str); 9] = [
        (0x8, "flag:lava"),
        (0x10, "flag:slime"),
        (0x20, "flag:water"),
        (0x40, "flag:mist"),
        (0x8000, "flag:areaportal"),
        (0x1_0000, "flag:playerclip"),
        (0x2_0000, "flag:monsterclip"),
        (0x100_0000, "flag:origin"),
        (0x2000_0000, "flag:ladder"),
    ];
    const SURFACE: [(u32, &str); 2] = [(0x4, "flag:sky"), (0x300, "flag:hint")];
    let set = |flags: u32| move |(bits, name): (u32, &'static str)| (flags & bits != 0).then_some(name);
    CONTENTS.into_iter().filter_map(set(contents)).chain(SURFACE.into_iter().filter_map(set(surface)))
}

/// An instance's keys "replace01" and so on hold "$name value", for the values within it that are "$name".
fn with_parameters<'a>(
    entity: &'a Entity,
    placement: &Placement<'a>,
    all: &[Placement<'a>],
) -> Cow<'a, Entity> {
    let mut entity = Cow::Borrowed(entity);
    for (instance, _) in std::iter::successors(placement.placed_by, |&(_, outer)| all[outer].placed_by) {
        let given = |name: &str| {
            let parameters = instance.keys.iter().filter(|(key, _)| key.starts_with("replace"));
            parameters
                .filter_map(|(_, text)| text.split_once(' '))
                .find(|pair| pair.0.eq_ignore_ascii_case(name))
        };
        for at in 0..entity.keys.len() {
            if let Some((_, value)) =
                Some(&entity.keys[at].1).filter(|it| it.starts_with('$')).and_then(|it| given(it))
            {
                entity.to_mut().keys[at].1 = value.into();
            }
        }
    }
    entity
}
