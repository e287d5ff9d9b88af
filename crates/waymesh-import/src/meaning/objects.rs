//! The objects of an OBJ and the nodes of a glTF or an FBX, as parts of a scene.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use waymesh_core::glam::DVec3;

use super::builder::{Checked, Owner, SceneBuilder, box_corners};
use super::rules::{Meaning, Role, Rule, RuleSubject};
use crate::backs::backs;
use crate::brush::centre;
use crate::error::quoted;
use crate::model::{Face, Model, Node};

pub(super) struct Objects<'a> {
    pub mesh: &'a Model,
    pub rules: &'a [Rule],
    pub builder: &'a mut SceneBuilder,
}

/// What a node hands down to its children.
#[derive(Clone, Default)]
struct Inherited<'a> {
    meaning: Meaning,
    /// The node whose dynamic or removable mesh it is part of.
    owner: Option<usize>,
    names: Vec<&'a str>,
}

impl<'a> Objects<'a> {
    pub fn add_all(&mut self) -> Checked {
        if self.mesh.nodes.is_empty() { self.add_groups() } else { self.add_nodes() }
    }

    /// OBJ: the faces that have the same object and groups are one thing.
    fn add_groups(&mut self) -> Checked {
        let (mut things, mut known) = (Vec::<Vec<Face>>::new(), FxHashMap::default());
        for face in self.mesh.faces() {
            let thing = *known.entry((face.object(), face.group())).or_insert(things.len());
            things.resize_with(things.len().max(thing + 1), Vec::new);
            things[thing].push(face);
        }
        let mut owners = FxHashMap::default();
        for faces in things {
            let (object, group) = (faces[0].object(), faces[0].group());
            let words = group.into_iter().flat_map(str::split_whitespace);
            let names: Vec<&str> = object.into_iter().chain(group).chain(words).collect();
            let (name, count) = (object.or(group).unwrap_or("mesh"), owners.len());
            let owner = Owner { number: *owners.entry(name).or_insert(count), name, origin: DVec3::ZERO };
            let meaning = RuleSubject { names: &names, ..RuleSubject::default() }.meaning(self.rules);
            self.add_faces(&faces, &meaning, &names, owner)
                .map_err(|cause| format!("{}: {cause}", quoted(name)))?;
        }
        Ok(())
    }

    fn add_nodes(&mut self) -> Checked {
        let nodes = &self.mesh.nodes;
        let by_name: FxHashMap<&str, &Node> = nodes.iter().rev().map(|it| (it.name.as_str(), it)).collect();
        // Each node comes straight after its parent's earlier descendants, so this is the path to it.
        let mut path = Vec::<(usize, Inherited)>::new();
        for (at, node) in nodes.iter().enumerate() {
            while path.last().is_some_and(|above| Some(above.0) != node.parent) {
                path.pop();
            }
            let inherited = path.last().map(|above| above.1.clone()).unwrap_or_default();
            let added = self.add_node(at, inherited, &by_name);
            path.push((at, added.map_err(|cause| format!("node {}: {cause}", quoted(&node.label())))?));
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        at: usize,
        inherited: Inherited<'a>,
        by_name: &FxHashMap<&str, &Node>,
    ) -> Checked<Inherited<'a>> {
        let (nodes, Inherited { meaning, owner, mut names }) = (&self.mesh.nodes, inherited);
        let node = &nodes[at];
        let own_names: Vec<&str> = [&node.name, &node.mesh_name].into_iter().map(String::as_str).collect();
        let own = Meaning { dynamic: node.moves.then_some(true), ..Meaning::default() }
            .then(&Meaning::of_properties(&node.properties)?)
            .then(&RuleSubject { names: &own_names, ..RuleSubject::default() }.meaning(self.rules));
        let stands_apart = own.dynamic == Some(true) || (own.removable == Some(true) && owner.is_none());
        let owner = if stands_apart { Some(at) } else { owner };
        let meaning = meaning.then(&own);
        names.extend(own_names);

        let (label, number) = (nodes[owner.unwrap_or(at)].label(), owner.unwrap_or(at));
        let holder = Owner { number, name: &label, origin: nodes[number].transform.translation };
        match meaning.role() {
            Role::Seed => self.builder.seed(node.transform.translation)?,
            Role::Link => {
                let first_child = nodes.get(at + 1).filter(|next| next.parent == Some(at));
                let end = match &meaning.link.target {
                    Some(name) => *by_name
                        .get(name.as_str())
                        .ok_or(format!("its target {} is no node", quoted(name)))?,
                    None => {
                        first_child.ok_or("a link needs an end: set waymesh_target, or give it a child")?
                    }
                };
                self.builder.link(&meaning, [node, end].map(|it| it.transform.translation))?;
            }
            Role::Volume | Role::Obstacle | Role::Gate if node.copies.is_empty() => {
                let cube = box_corners([DVec3::NEG_ONE, DVec3::ONE]);
                self.builder.hull(
                    &meaning,
                    &node.label(),
                    cube.map(|it| node.transform.transform_point3(it)),
                )?;
            }
            _ => node.copies.iter().try_for_each(|copy| {
                let faces: Vec<Face> = copy.clone().map(|face| self.mesh.face(face)).collect();
                self.add_faces(&faces, &meaning, &names, holder)
            })?,
        }
        // A marker's children are ordinary things again.
        let handed_down = match meaning.role() {
            Role::Solid | Role::Nothing => meaning,
            Role::Link => Meaning { role: Some(Role::Nothing), ..Meaning::default() },
            _ => Meaning { layer: meaning.layer, ..Meaning::default() },
        };
        Ok(Inherited { meaning: handed_down, owner, names })
    }

    fn add_faces(&mut self, faces: &[Face], meaning: &Meaning, names: &[&str], owner: Owner) -> Checked {
        if meaning.role() != Role::Solid {
            return self.add_part(faces, meaning, owner);
        }
        let backs = backs(faces, self.builder.up());
        let mut by_material = BTreeMap::<_, Vec<Face>>::new();
        for &face in faces {
            by_material.entry((face.material(), face.material_properties())).or_default().push(face);
        }
        for ((material, properties), faces) in by_material {
            let subject =
                RuleSubject { names, materials: &[material.unwrap_or_default()], ..RuleSubject::default() };
            let meaning =
                meaning.clone().then(&Meaning::of_properties(properties)?).then(&subject.meaning(self.rules));
            self.add_part(&faces, &meaning, owner)?;
            if meaning.role() == Role::Solid && !backs.is_empty() {
                self.add_backs(&faces, &backs, &meaning, owner)?;
            }
        }
        Ok(())
    }

    /// Backs have vertices of their own, so that a closed shape stays closed.
    fn add_backs(
        &mut self,
        faces: &[Face],
        backs: &FxHashSet<usize>,
        meaning: &Meaning,
        owner: Owner,
    ) -> Checked {
        let style = self.builder.style(meaning, owner)?;
        let point = |corner: u32| self.mesh.vertices[!corner as usize].as_dvec3();
        for [a, b, c] in
            faces.iter().filter(|face| backs.contains(&face.number())).flat_map(|it| it.triangles())
        {
            self.builder.triangle(style, 0, [!c, !b, !a], point);
        }
        Ok(())
    }

    fn add_part(&mut self, faces: &[Face], meaning: &Meaning, owner: Owner) -> Checked {
        let point = |vertex: u32| self.mesh.vertices[vertex as usize].as_dvec3();
        let points = || {
            let mut used: Vec<u32> = faces.iter().flat_map(|face| face.corners()).copied().collect();
            used.sort_unstable();
            used.dedup();
            used.into_iter().map(point)
        };
        match meaning.role() {
            Role::Nothing => Ok(()),
            Role::Solid => {
                let style = self.builder.style(meaning, owner)?;
                let triangles = self.mesh.triangles_of(faces.iter().copied());
                triangles.into_iter().for_each(|corners| self.builder.triangle(style, 0, corners, point));
                Ok(())
            }
            Role::Seed => self.builder.seed(centre(points())),
            Role::Volume | Role::Obstacle | Role::Gate => self.builder.hull(meaning, owner.name, points()),
            _ => Err("these faces can be solid, nothing, a volume, an obstacle, a gate or a seed".into()),
        }
    }
}
