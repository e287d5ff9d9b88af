//! Adding, changing and removing a world's parts.

use std::sync::Arc;

use crate::component::{self, Part, Stored, is_instant, is_same, shapes_ground};
use waymesh_core::sort::StableSort;
use waymesh_core::{Gate, Link, Placement, Pose, SceneFault};
use waymesh_query::SurfaceId;

use super::World;
use super::instant::InstantEdit;
use crate::{Component, Id, Movable, WorldError};

/// A change that fails names the thing and its fault, and leaves the world as it was.
///
/// A gate opens or shuts, and a placement moves, at once. All else takes effect in a later commit.
impl World {
    /// Adds a mesh, obstacle, volume, gate, link or placement.
    pub fn add<T: Component>(&mut self, component: T) -> Result<Id<T>, WorldError> {
        let (id, mut part) = (self.next_id, component.into_part());
        if let Part::Gate(gate, number) = &mut part {
            *number = self
                .gates
                .free_number()
                .ok_or_else(|| SceneFault::TooManyGates.of(Gate::KIND, &gate.name))?;
        }
        self.put::<T>(id, Some(part))?;
        self.next_id += 1;
        Ok(Id::from_bits(id))
    }

    /// Changes a component in any way, as to resize it.
    pub fn edit<T: Component>(&mut self, id: Id<T>, change: impl FnOnce(&mut T)) -> Result<(), WorldError> {
        let mut part = self.part(id)?.clone();
        T::of_mut(&mut part).map(change);
        self.put::<T>(id.0, Some(part))
    }

    /// Moves a component. A mesh's pose carries its vertices from where they were given.
    pub fn set_pose<T: Movable>(&mut self, id: Id<T>, pose: impl Into<Pose>) -> Result<(), WorldError> {
        let mut part = self.part(id)?.clone();
        component::move_to(&mut part, pose.into());
        self.put::<T>(id.0, Some(part))
    }

    /// Removes a component, and gives it back.
    pub fn remove<T: Component>(&mut self, id: Id<T>) -> Result<T, WorldError> {
        let component = self.get(id)?.clone();
        self.put::<T>(id.0, None).map(|()| component)
    }

    /// A component as it was last set, whether or not that has taken effect.
    pub fn get<T: Component>(&self, id: Id<T>) -> Result<&T, WorldError> {
        self.parts.get(&id.0).and_then(|part| T::of(part)).ok_or_else(|| stale(id))
    }

    /// The first component of a kind that is called `name`. It looks through all, so keep the id.
    pub fn find<T: Component>(&self, name: &str) -> Result<Id<T>, WorldError> {
        let is_it = |part: &Part| T::of(part).is_some() && component::name_of(part) == Some(name);
        let found = self.parts.iter().find(|(_, part)| is_it(part)).map(|(&id, _)| Id::from_bits(id));
        found.ok_or_else(|| WorldError::UnknownName { kind: T::KIND, name: name.into() })
    }

    /// Every component of a kind: those that were added, in that order, and then the level's own.
    pub fn all<T: Component>(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        self.parts.iter().filter_map(|(&id, part)| Some((Id::from_bits(id), T::of(part)?)))
    }

    /// What the first agent type's navmesh and paths know a placement by, once it has taken effect.
    pub fn surface(&self, placement: Id<Placement>) -> Result<Option<SurfaceId>, WorldError> {
        self.get(placement).map(|_| self.current.surface(0, placement.0))
    }

    /// The same, in the navmesh of the agent type called `agent`.
    pub fn surface_for(
        &self,
        agent: &str,
        placement: Id<Placement>,
    ) -> Result<Option<SurfaceId>, WorldError> {
        let agent = self.level.agent(agent)?;
        self.get(placement).map(|_| self.current.surface(agent, placement.0))
    }

    /// The links that have an end with no ground, or none that is loaded, for some agent type.
    /// [`NavMesh::loose_ends`](waymesh_query::NavMesh::loose_ends) says which end.
    pub fn loose_links(&self) -> Vec<Id<Link>> {
        let loose = self.current.loose_links().filter(|id| self.parts.contains_key(id));
        let mut ids: Vec<_> = loose.map(Id::from_bits).collect();
        ids.stable_sort();
        ids
    }

    fn part<T: Component>(&self, id: Id<T>) -> Result<&Part, WorldError> {
        self.get(id).map(|_| &*self.parts[&id.0])
    }

    fn put<T: Component>(&mut self, id: u64, part: Option<Part>) -> Result<(), WorldError> {
        if let Some(part) = &part {
            self.level.check(part, |name| self.has_own_prefab(name))?;
            self.level.check_size(part)?;
        }
        self.check_rebuild(id, part.as_ref(), T::KIND)?;
        if let Some(Part::Gate(gate, _)) = &part
            && self.gates.named(&gate.name).is_some_and(|other| other != id)
        {
            return Err(SceneFault::NameTaken.of(Gate::KIND, &gate.name).into());
        }
        self.apply(id, part.map(Arc::new));
        Ok(())
    }

    /// Refuses a change that needs tiles rebuilt, if the world cannot do that.
    pub(super) fn check_rebuild(
        &self,
        id: u64,
        after: Option<&Part>,
        kind: &'static str,
    ) -> Result<(), WorldError> {
        if self.level.can_rebuild() {
            return Ok(());
        }
        let before = self.parts.get(&id).map(|part| &**part);
        let is_instant = before.zip(after).is_some_and(|(before, after)| is_instant(before, after));
        let rebuilds = !is_instant && before.into_iter().chain(after).any(shapes_ground);
        if rebuilds { Err(WorldError::CannotRebuild { kind }) } else { Ok(()) }
    }

    /// Makes a change that has been checked.
    pub(super) fn apply(&mut self, id: u64, after: Option<Arc<Part>>) {
        let before = match after.clone() {
            Some(part) => self.parts.insert(id, part),
            None => self.parts.remove(&id),
        };
        self.gates.replace(id, before.as_deref(), after.as_deref());
        let [old, new] = [&before, &after].map(|part| InstantEdit::of(id, part.as_deref()?));
        old.filter(|_| old != new).into_iter().chain(new).for_each(|edit| self.apply_instantly(edit));
        // Engines send every transform every frame, moved or not.
        let is_done = |(before, after)| is_instant(before, after) || is_same(before, after);
        if !before.as_deref().zip(after.as_deref()).is_some_and(is_done)
            || self.requests.changes.contains_key(&id)
        {
            self.requests.changes.insert(id, after);
        }
    }
}

fn stale<T: Component>(id: Id<T>) -> WorldError {
    WorldError::StaleId { kind: T::KIND, id: id.0 }
}
