//! Finds the faces near a cell.

use glam::{I16Vec2, IVec2, IVec4, Vec4};

use crate::{Facing, VoxelFace, Window};

/// Faces are filed in square blocks of two to this power cells a side.
const BLOCK_BITS: i32 = 4;

/// The grids of a window's faces. Clear them for each window.
#[derive(Default)]
pub(crate) struct FaceGrids {
    tops: FaceGrid,
    unwalkable: FaceGrid,
}

impl FaceGrids {
    pub fn clear(&mut self) {
        (self.tops.is_filled, self.unwalkable.is_filled) = (false, false);
    }

    /// The floors, and all else that can be seen from above.
    #[inline]
    pub fn tops(&mut self, faces: &[VoxelFace], window: Window) -> &FaceGrid {
        let is_top =
            |face: &VoxelFace| face.is_floor() || (face.facing != Facing::Down && face.double_area() != 0);
        self.tops.filled(faces, is_top, window)
    }

    /// All but the floors.
    pub fn unwalkable(&mut self, faces: &[VoxelFace], window: Window) -> &FaceGrid {
        self.unwalkable.filled(faces, |face| !face.is_floor(), window)
    }
}

/// The bounding boxes of some of a window's faces, by block. It is filled only if a tile needs it.
#[derive(Default)]
pub(crate) struct FaceGrid {
    is_filled: bool,
    blocks_across: i32,
    blocks: Vec<Vec<FaceBounds>>,
}

#[derive(Clone, Copy)]
struct FaceBounds {
    face: u32,
    heights: [f32; 2],
    first_block: I16Vec2,
    /// The first column and row, and the last ones negated, so that one comparison tests them all.
    cells: Vec4,
}

impl FaceGrid {
    #[inline]
    fn filled(
        &mut self,
        faces: &[VoxelFace],
        is_wanted: impl Fn(&VoxelFace) -> bool,
        window: Window,
    ) -> &Self {
        if !std::mem::replace(&mut self.is_filled, true) {
            self.fill(faces, is_wanted, window);
        }
        self
    }

    #[inline(never)]
    fn fill(&mut self, faces: &[VoxelFace], is_wanted: impl Fn(&VoxelFace) -> bool, window: Window) {
        self.blocks_across = (window.size >> BLOCK_BITS) + 1;
        self.blocks.iter_mut().for_each(Vec::clear);
        self.blocks.resize_with(self.blocks.len().max(self.blocks_across.pow(2) as usize), Vec::new);
        for (number, face) in (0..).zip(faces).filter(|(_, face)| is_wanted(face)) {
            let (first, last) = face.cells();
            let (first, last) = (
                (first - window.origin).max(IVec2::ZERO),
                (last - window.origin).min(IVec2::splat(window.size)),
            );
            let cells = IVec4::new(first.x, first.y, -last.x, -last.y).as_vec4();
            let (first, last) = (first >> BLOCK_BITS, last >> BLOCK_BITS);
            let heights = [face.bottom(), face.top()];
            let bounds = FaceBounds { face: number, heights, first_block: first.as_i16vec2(), cells };
            if first == last {
                self.blocks[(first.y * self.blocks_across + first.x) as usize].push(bounds);
                continue;
            }
            for z in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    self.blocks[(z * self.blocks_across + x) as usize].push(bounds);
                }
            }
        }
    }

    /// Calls `is_enough` with each face that may be in the window's cells from `first` to `last`, above `low` and no
    /// higher than `high`, until it says yes. Says whether it did.
    #[inline(always)]
    pub fn search(
        &self,
        [first, last]: [IVec2; 2],
        [low, high]: [f32; 2],
        mut is_enough: impl FnMut(usize) -> bool,
    ) -> bool {
        let (near, far) = (first >> BLOCK_BITS, last >> BLOCK_BITS);
        let most = Vec4::new(last.x as f32, last.y as f32, -first.x as f32, -first.y as f32);
        for z in near.y..far.y + 1 {
            for x in near.x..far.x + 1 {
                for it in &self.blocks[(z * self.blocks_across + x) as usize] {
                    // A face in several blocks is given for the first that it shares with the cells.
                    if (it.heights[1] > low) & (it.heights[0] <= high)
                        && it.cells.cmple(most).all()
                        && it.first_block.as_ivec2().max(near) == IVec2::new(x, z)
                        && is_enough(it.face as usize)
                    {
                        return true;
                    }
                }
            }
        }
        false
    }
}
