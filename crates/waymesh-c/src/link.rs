//! Off-mesh links, and those of a navmesh that no world owns.

use std::mem::MaybeUninit;

use waymesh::query::{EditError, LinkId};
use waymesh::{Layer, Link, Tile};

use crate::arguments::{fill, give_if_wanted, require, write};
use crate::description::Description;
use crate::geometry::{Axes, WM_ANY_LAYER, WM_AREA_JUMP, WmArea, WmLayer, WmVec3, area, layer_or_any};
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, guard, invalid};

/// A link of a navmesh. It is never 0.
pub type WmLinkId = u64;

/// A jump, ladder or teleporter.
#[repr(C)]
#[derive(Default)]
pub struct WmLink {
    pub size: usize,
    /// The game's own number for it, which paths and events report.
    pub user_id: u64,
    pub start: WmVec3,
    pub end: WmVec3,
    pub width: f32,
    /// Stands in for its length when a path is priced, if `has_cost`.
    pub cost: f32,
    pub area: WmArea,
    pub start_layer: WmLayer,
    pub end_layer: WmLayer,
    pub has_cost: bool,
    pub bidirectional: bool,
    /// 16 bits, for `wm_query_set_flags`.
    pub flags: u32,
}

impl Description for WmLink {
    type Component = Link;

    fn defaults(size: usize) -> Self {
        let (start_layer, end_layer) = (WM_ANY_LAYER, WM_ANY_LAYER);
        let flags = Tile::DEFAULT_FLAGS.into();
        Self {
            size,
            area: WM_AREA_JUMP,
            start_layer,
            end_layer,
            flags,
            bidirectional: true,
            ..Self::default()
        }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Link> {
        let mut link = Link::new(axes.inward(self.start), axes.inward(self.end));
        (link.width, link.bidirectional, link.user_id) = (self.width, self.bidirectional, self.user_id);
        (link.area, link.cost) = (area(self.area)?, self.has_cost.then_some(self.cost));
        (link.start_layer, link.end_layer) = (layer_or_any(self.start_layer)?, layer_or_any(self.end_layer)?);
        link.flags = self.flags.try_into().map_err(|_| invalid("`flags` must fit in 16 bits"))?;
        Ok(link)
    }
}

impl WmLink {
    fn of(link: &Link, axes: Axes, size: usize) -> Self {
        let [start_layer, end_layer] =
            [link.start_layer, link.end_layer].map(|it| it.map(Layer::id).map_or(WM_ANY_LAYER, Into::into));
        Self {
            size,
            user_id: link.user_id,
            start: axes.outward(link.start),
            end: axes.outward(link.end),
            width: link.width,
            cost: link.cost.unwrap_or_default(),
            area: link.area.id().into(),
            start_layer,
            end_layer,
            has_cost: link.cost.is_some(),
            bidirectional: link.bidirectional,
            flags: link.flags.into(),
        }
    }
}

/// A two-way jump of no width, priced by its length, with the flags 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_link_init(link: *mut WmLink, size: usize) -> WmStatus {
    unsafe { Description::init(link, size) }
}

/// Adds a link at once, with no tile rebuilt. `id` may be NULL. A world has `wm_world_add_link` instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_add_link(
    navmesh: Option<&mut WmNavMesh>,
    link: *const WmLink,
    id: Option<&mut MaybeUninit<WmLinkId>>,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, axes| {
        give_if_wanted(id, mesh.add_link(unsafe { WmLink::read(link, axes) }?)?.to_bits())
    })
}

/// Replaces a link, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_set_link(
    navmesh: Option<&mut WmNavMesh>,
    id: WmLinkId,
    link: *const WmLink,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, axes| {
        Ok(mesh.set_link(LinkId::from_bits(id), unsafe { WmLink::read(link, axes) }?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_remove_link(navmesh: Option<&mut WmNavMesh>, id: WmLinkId) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| Ok(mesh.remove_link(LinkId::from_bits(id)).map(drop)?))
}

/// All its links, the level's own too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_links(
    navmesh: Option<&WmNavMesh>,
    ids: *mut WmLinkId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        unsafe { fill(ids, capacity, count, navmesh.mesh.links().map(|(id, _)| id.to_bits())) }
    })
}

/// A link as it was given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_link(
    navmesh: Option<&WmNavMesh>,
    id: WmLinkId,
    link: *mut WmLink,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let found = navmesh.mesh.link(LinkId::from_bits(id)).ok_or(EditError::StaleLink)?;
        unsafe { write(link, size, WmLink::of(found, navmesh.axes, size)) }
    })
}

/// A start and an end for each place where a link joins the ground. There are none if an end finds no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_link_attachments(
    navmesh: Option<&WmNavMesh>,
    id: WmLinkId,
    ends: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (mesh, id) = (&navmesh.mesh, LinkId::from_bits(id));
        mesh.link(id).ok_or(EditError::StaleLink)?;
        let all = mesh.attachments(id).flatten().map(|spot| mesh.position_of(spot));
        unsafe { fill(ends, capacity, count, navmesh.axes.all_outward(all)) }
    })
}
