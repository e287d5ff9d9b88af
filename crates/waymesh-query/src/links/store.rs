//! Adding, changing and removing links.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use waymesh_core::Link;
use waymesh_core::plan::Bounds;
use waymesh_core::sort::StableSort;

use super::attach::{Anchors, Attachment, LinkLayout};
use super::grid::LinkGrid;
use super::network::LinkEdgeChanges;
use super::{EdgeOwner, LinkEdge, MeshChange};
use crate::mesh::Slots;
use crate::{EditError, NavMesh, Spot, SurfaceId};

/// Names a link until it is removed, whatever happens to tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId {
    number: u32,
    generation: u32,
}

impl LinkId {
    /// Stale in every navmesh.
    pub(crate) const GONE: Self = Self { number: u32::MAX, generation: 0 };

    /// The id as a number, for another language. It is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.number)
    }

    /// The reverse. Another number gives an id that is stale.
    pub fn from_bits(bits: u64) -> Self {
        Self { number: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// An end of a link that has no ground near it. The link is not used until it has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LooseEnd {
    /// The link.
    pub link: LinkId,
    /// The end, as the link gives it.
    pub position: Vec3,
    /// Whether that is the link's start.
    pub is_start: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct StoredLink {
    pub id: LinkId,
    pub layout: LinkLayout,
    pub attachment: Attachment,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    records: Slots<Arc<StoredLink>>,
    next_number: u32,
    free_numbers: Arc<Vec<u32>>,
    squares: LinkGrid,
    teleporters: Arc<BTreeSet<u32>>,
}

impl Links {
    pub fn iter(&self) -> impl Iterator<Item = &StoredLink> {
        self.records.iter().map(|record| &**record)
    }

    pub fn record(&self, number: u32) -> &StoredLink {
        self.records.get(number).expect("edges and grid entries belong only to links that exist")
    }

    /// The edges of each link that is a [teleporter](LinkEdge::is_teleporter).
    pub fn teleporters(&self) -> impl Iterator<Item = &[LinkEdge]> {
        self.teleporters.iter().map(|&number| &*self.record(number).attachment.link_edges)
    }

    #[inline]
    pub fn teleporter_count(&self) -> usize {
        self.teleporters.len()
    }

    fn get(&self, id: LinkId) -> Option<&StoredLink> {
        self.records.get(id.number).map(|record| &**record).filter(|record| record.id == id)
    }

    fn put(&mut self, number: u32, record: Option<StoredLink>, changes: &mut LinkEdgeChanges) {
        let old = self.records.get(number).map_or(&[][..], |old| &old.attachment.link_edges);
        let new = record.as_ref().map_or(&[][..], |new| &new.attachment.link_edges);
        changes.replace(EdgeOwner::Link(number), old, new);
        match (self.teleporters.contains(&number), new.iter().any(LinkEdge::is_teleporter)) {
            (false, true) => _ = Arc::make_mut(&mut self.teleporters).insert(number),
            (true, false) => _ = Arc::make_mut(&mut self.teleporters).remove(&number),
            _ => {}
        }
        *self.records.entry(number) = record.map(Arc::new);
    }
}

impl NavMesh {
    /// Adds a link. It is used whenever both its ends have ground near, and no tile is rebuilt.
    ///
    /// # Errors
    /// One of its numbers is not finite, or is negative.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, EditError> {
        self.add_link_on(link, [None; 2])
    }

    /// Adds several links, for less than it costs to add each.
    ///
    /// # Errors
    /// As for [`add_link`](Self::add_link). None is then added.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<Vec<LinkId>, EditError> {
        let checked = links.into_iter().map(|link| check(&link).map(|()| (link, [None; 2])));
        Ok(self.insert_links(checked.collect::<Result<Vec<_>, _>>()?))
    }

    /// Adds a link whose start, end or both ride on a moving surface. Such an end is in the surface's
    /// own space.
    ///
    /// # Errors
    /// As for [`add_link`](Self::add_link), or a handle is stale.
    pub fn add_link_on(&mut self, link: Link, surfaces: [Option<SurfaceId>; 2]) -> Result<LinkId, EditError> {
        check(&link)?;
        if surfaces.into_iter().flatten().any(|id| self.surface(id).is_none()) {
            return Err(EditError::StaleSurface);
        }
        Ok(self.insert_links([(link, surfaces)])[0])
    }

    /// Changes a link, which keeps its handle and any surfaces that it rides on.
    ///
    /// # Errors
    /// As for [`add_link`](Self::add_link), or the handle is stale.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<(), EditError> {
        let old = self.links.get(id).ok_or(EditError::StaleLink)?.layout;
        check(&link)?;
        if link != old.link {
            let mut changes = LinkEdgeChanges::default();
            self.unlist(id, &old);
            self.lay(id, link, old.anchors, &mut changes);
            self.apply_edge_changes(changes);
        }
        Ok(())
    }

    /// Takes a link out, and gives it back.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, EditError> {
        let link = *self.link(id).ok_or(EditError::StaleLink)?;
        self.remove_links(&[id]).map(|()| link)
    }

    /// Takes several links out, for less than it costs to take each.
    ///
    /// # Errors
    /// A handle is stale. None is then taken out.
    pub fn remove_links(&mut self, ids: &[LinkId]) -> Result<(), EditError> {
        ids.iter().try_for_each(|&id| self.link(id).map(drop).ok_or(EditError::StaleLink))?;
        let mut changes = LinkEdgeChanges::default();
        for &id in ids {
            let Some(layout) = self.links.get(id).map(|record| record.layout) else { continue };
            self.unlist(id, &layout);
            self.links.put(id.number, None, &mut changes);
            Arc::make_mut(&mut self.links.free_numbers).push(id.number);
        }
        self.apply_edge_changes(changes);
        Ok(())
    }

    /// The link that `id` names, unless it has been removed.
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        self.links.get(id).map(|record| &record.layout.link)
    }

    /// Every link, attached or not. Those of an index come first: the listed ones, then the generated.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.iter().map(|record| (record.id, &record.layout.link))
    }

    /// Whether the link exists, and has ground at both ends.
    pub fn is_attached(&self, id: LinkId) -> bool {
        self.links.get(id).is_some_and(|record| !record.attachment.link_edges.is_empty())
    }

    /// Where a link has found ground: its start and its end, or for a wide link a row of such pairs.
    pub fn attachments(&self, id: LinkId) -> impl Iterator<Item = [Spot; 2]> {
        let link_edges =
            self.links.get(id).into_iter().flat_map(|record| record.attachment.link_edges.iter());
        link_edges
            .map(|edge| [edge.from, edge.to].map(|endpoint| Spot::on(self, endpoint.polygon, endpoint.at)))
    }

    /// Each end of a link that finds no ground, because there is none or its tile is not loaded.
    pub fn loose_ends(&self) -> impl Iterator<Item = LooseEnd> {
        self.links.iter().flat_map(|StoredLink { id, layout, attachment, .. }| {
            let loose = |end| LooseEnd { link: *id, position: layout.ends()[end], is_start: end == 0 };
            (0..2).filter(|&end| attachment.is_loose[end]).map(loose)
        })
    }

    pub(crate) fn insert_links(&mut self, links: impl IntoIterator<Item = (Link, Anchors)>) -> Vec<LinkId> {
        let (mut ids, mut changes) = (Vec::new(), LinkEdgeChanges::default());
        for (link, anchors) in links {
            let number = Arc::make_mut(&mut self.links.free_numbers).pop().unwrap_or(self.links.next_number);
            self.links.next_number = self.links.next_number.max(number + 1);
            let id = LinkId { number, generation: self.next_generation() };
            self.lay(id, link, anchors, &mut changes);
            ids.push(id);
        }
        self.apply_edge_changes(changes);
        ids
    }

    /// Attaches a link, and stores it under `id`.
    fn lay(&mut self, id: LinkId, link: Link, anchors: Anchors, changes: &mut LinkEdgeChanges) {
        let layout = LinkLayout::new(self, link, anchors);
        layout.squares(self.grid()).for_each(|square| self.links.squares.insert(square, id.number));
        let attachment = layout.attach(self, EdgeOwner::Link(id.number));
        self.links.put(id.number, Some(StoredLink { id, layout, attachment }), changes);
    }

    fn unlist(&mut self, id: LinkId, layout: &LinkLayout) {
        layout.squares(self.grid()).for_each(|square| self.links.squares.remove(square, id.number));
    }

    pub(super) fn reattach_links(
        &mut self,
        boxes: &[Bounds],
        change: MeshChange,
        changes: &mut LinkEdgeChanges,
    ) {
        let mut numbers: Vec<_> = boxes.iter().flat_map(|&bounds| self.links_near(bounds)).collect();
        if let MeshChange::Refit(surface) = change {
            let riders = self.links.iter().filter(|record| record.layout.anchors.contains(&Some(surface)));
            numbers.extend(riders.map(|record| record.id.number));
        }
        numbers.stable_sort();
        numbers.dedup();
        for number in numbers {
            let &StoredLink { id, layout, attachment: ref old } = self.links.record(number);
            let attachment = layout.attach(self, EdgeOwner::Link(number));
            if attachment != *old {
                self.links.put(number, Some(StoredLink { id, layout, attachment }), changes);
            }
        }
    }

    /// The links that look for ground within `bounds`. One may come several times.
    fn links_near(&self, bounds: Bounds) -> impl Iterator<Item = u32> {
        let extents = self.snap_extents();
        let bounds = bounds.grown(1.01 * Vec3::new(extents.across, extents.up, extents.across));
        let [low, high] = [bounds.min, bounds.max].map(|corner| self.grid().tile_at(corner.xz().as_dvec2()));
        let listed = self.links.squares.within(low, high);
        listed.filter(move |&number| self.links.record(number).layout.looks_within(bounds))
    }
}

fn check(link: &Link) -> Result<(), EditError> {
    Ok(link.check().map_err(|fault| fault.of(&format!("link from {} to {}", link.start, link.end), ""))?)
}
