//! Tiled bakes by Recast.

use std::{ptr, slice};

use recastnavigation_sys::*;
use waymesh::{AgentType, Partition};

use super::owned::Owned;
use super::tiling::{self, Cells, TileInput};
use crate::level::Level;

#[derive(Default)]
pub struct RecastBake {
    /// In Detour's format.
    pub tiles: Vec<Vec<u8>>,
    pub polygons: usize,
    pub most_polygons_in_a_tile: usize,
    pub failed_tiles: usize,
}

pub fn bake(level: &Level, partition: Partition) -> RecastBake {
    // SAFETY: the two functions are a pair. The context neither logs nor times.
    let context = unsafe { Owned::new(CreateContext(false), DeleteContext) };
    let steps = Steps { context: context.get(), agent: &level.agent, cells: Cells::of(&level.agent) };
    let (areas, mut baked) = (steps.areas_of(level), RecastBake::default());
    for input in tiling::sort_into_tiles(level) {
        match steps.bake_tile(level, &areas, &input, partition) {
            None => baked.failed_tiles += 1,
            Some((0, _)) => {}
            Some((polygons, bytes)) => {
                baked.polygons += polygons;
                baked.most_polygons_in_a_tile = baked.most_polygons_in_a_tile.max(polygons);
                baked.tiles.push(bytes);
            }
        }
    }
    baked
}

/// Each step gives `None` if Recast reports a failure.
struct Steps<'a> {
    context: *mut rcContext,
    agent: &'a AgentType,
    cells: Cells,
}

impl Steps<'_> {
    fn areas_of(&self, Level { vertices, triangles, .. }: &Level) -> Vec<u8> {
        let mut areas = vec![0; triangles.len()];
        // SAFETY: a `Vec3` is three floats, every corner is a vertex, and each triangle has an area.
        unsafe {
            rcMarkWalkableTriangles(
                self.context,
                self.agent.max_slope,
                vertices.as_ptr().cast(),
                vertices.len() as i32,
                triangles.as_ptr().cast(),
                triangles.len() as i32,
                areas.as_mut_ptr(),
            );
        }
        areas
    }

    /// The number of polygons, and the tile's data.
    fn bake_tile(
        &self,
        level: &Level,
        areas: &[u8],
        input: &TileInput,
        partition: Partition,
    ) -> Option<(usize, Vec<u8>)> {
        let ground = self.ground_on(&self.rasterize(level, areas, input)?)?;
        self.partition(&ground, partition).then_some(())?;
        let mesh = self.polygons_of(&ground)?;
        // SAFETY: the mesh is live.
        match unsafe { (*mesh.get()).npolys } as usize {
            0 => Some((0, Vec::new())),
            count => Some((count, self.pack(&mesh, &self.heights_of(&mesh, &ground)?, input.coord)?)),
        }
    }

    fn rasterize(&self, level: &Level, areas: &[u8], input: &TileInput) -> Option<Owned<rcHeightfield>> {
        let (corners, areas): (Vec<_>, Vec<_>) =
            input.triangles.iter().map(|&it| (level.triangles[it as usize], areas[it as usize])).unzip();
        let AgentType { cell_size, cell_height, tile_size, .. } = *self.agent;
        let (size, [low, high]) = (tile_size as i32 + 2 * i32::from(self.cells.border), &input.bounds);
        // SAFETY: as in `areas_of`.
        unsafe {
            let field = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let (low, high) = (ptr::from_ref(low).cast(), ptr::from_ref(high).cast());
            let is_done =
                rcCreateHeightfield(self.context, field.get(), size, size, low, high, cell_size, cell_height)
                    && rcRasterizeTriangles(
                        self.context,
                        level.vertices.as_ptr().cast(),
                        level.vertices.len() as i32,
                        corners.as_ptr().cast(),
                        areas.as_ptr(),
                        corners.len() as i32,
                        field.get(),
                        self.cells.climb.into(),
                    );
            is_done.then_some(field)
        }
    }

    fn ground_on(&self, field: &Owned<rcHeightfield>) -> Option<Owned<rcCompactHeightfield>> {
        let (context, field) = (self.context, field.get());
        let [radius, height, climb] = [self.cells.radius, self.cells.height, self.cells.climb].map(i32::from);
        // SAFETY: every object is live.
        unsafe {
            rcFilterLowHangingWalkableObstacles(context, climb, field);
            rcFilterLedgeSpans(context, height, climb, field);
            rcFilterWalkableLowHeightSpans(context, height, field);
            let ground = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            let is_done = rcBuildCompactHeightfield(context, height, climb, field, ground.get())
                && rcErodeWalkableArea(context, radius, ground.get());
            is_done.then_some(ground)
        }
    }

    fn partition(&self, ground: &Owned<rcCompactHeightfield>, partition: Partition) -> bool {
        let (context, ground) = (self.context, ground.get());
        let [border, least, merged] =
            [self.cells.border, tiling::LEAST_REGION, tiling::MERGED_REGION].map(i32::from);
        // SAFETY: every object is live.
        unsafe {
            match partition {
                Partition::Monotone => rcBuildRegionsMonotone(context, ground, border, least, merged),
                Partition::Layers => rcBuildLayerRegions(context, ground, border, least),
                _ => {
                    rcBuildDistanceField(context, ground)
                        && rcBuildRegions(context, ground, border, least, merged)
                }
            }
        }
    }

    fn polygons_of(&self, ground: &Owned<rcCompactHeightfield>) -> Option<Owned<rcPolyMesh>> {
        let (error, longest) = (tiling::OUTLINE_ERROR, tiling::LONGEST_EDGE.into());
        // SAFETY: every object is live.
        unsafe {
            let outlines = Owned::new(rcAllocContourSet(), rcFreeContourSet);
            let mesh = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
            let is_done = rcBuildContours(self.context, ground.get(), error, longest, outlines.get(), 0)
                && rcBuildPolyMesh(self.context, outlines.get(), tiling::CORNERS.into(), mesh.get());
            is_done.then_some(mesh)
        }
    }

    fn heights_of(
        &self,
        mesh: &Owned<rcPolyMesh>,
        ground: &Owned<rcCompactHeightfield>,
    ) -> Option<Owned<rcPolyMeshDetail>> {
        let spacing = tiling::SAMPLE_SPACING * self.agent.cell_size;
        let error = tiling::SAMPLE_ERROR * self.agent.cell_height;
        // SAFETY: every object is live.
        unsafe {
            let heights = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
            rcBuildPolyMeshDetail(self.context, mesh.get(), ground.get(), spacing, error, heights.get())
                .then_some(heights)
        }
    }

    fn pack(
        &self,
        mesh: &Owned<rcPolyMesh>,
        heights: &Owned<rcPolyMeshDetail>,
        [x, z]: [i32; 2],
    ) -> Option<Vec<u8>> {
        // SAFETY: both meshes are live, and zero is valid for every parameter. Detour says how long
        // its data is, and the data is freed after it is copied.
        unsafe {
            let (mesh, heights) = (&*mesh.get(), &*heights.get());
            let flags = vec![1; mesh.npolys as usize];
            let mut parameters = dtNavMeshCreateParams {
                verts: mesh.verts,
                vertCount: mesh.nverts,
                polys: mesh.polys,
                polyFlags: flags.as_ptr(),
                polyAreas: mesh.areas,
                polyCount: mesh.npolys,
                nvp: mesh.nvp,
                detailMeshes: heights.meshes,
                detailVerts: heights.verts,
                detailVertsCount: heights.nverts,
                detailTris: heights.tris,
                detailTriCount: heights.ntris,
                tileX: x,
                tileY: z,
                bmin: mesh.bmin,
                bmax: mesh.bmax,
                walkableHeight: self.agent.height,
                walkableRadius: self.agent.radius,
                walkableClimb: self.agent.max_climb,
                cs: mesh.cs,
                ch: mesh.ch,
                buildBvTree: true,
                ..std::mem::zeroed()
            };
            let (mut data, mut length) = (ptr::null_mut(), 0);
            dtCreateNavMeshData(&mut parameters, &mut data, &mut length).then_some(())?;
            let bytes = slice::from_raw_parts(data, length as usize).to_vec();
            dtFree(data.cast());
            Some(bytes)
        }
    }
}
