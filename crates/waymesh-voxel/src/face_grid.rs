//! Finds the faces near a cell.

use glam::IVec2;

use crate::{VoxelFace, Window};

/// Faces are filed in square blocks of two to this power cells a side.
const BLOCK_BITS: i32 = 4;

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
    cells: [IVec2; 2],
}

impl FaceGrid {
    pub fn clear(&mut self) {
        self.is_filled = false;
    }

    /// Files the faces that are wanted, unless that has been done since it was cleared.
    pub fn fill(&mut self, faces: &[VoxelFace], is_wanted: impl Fn(&VoxelFace) -> bool, window: Window) {
        if std::mem::replace(&mut self.is_filled, true) {
            return;
        }
        self.blocks_across = (window.size >> BLOCK_BITS) + 1;
        self.blocks.iter_mut().for_each(Vec::clear);
        self.blocks.resize_with(self.blocks.len().max(self.blocks_across.pow(2) as usize), Vec::new);
        for (number, face) in (0..).zip(faces).filter(|(_, face)| is_wanted(face)) {
            let (first, last) = face.cells();
            let cells = [(first - window.origin).max(IVec2::ZERO), last - window.origin];
            let bounds = FaceBounds { face: number, heights: [face.bottom(), face.top()], cells };
            let (first, last) =
                (cells[0] >> BLOCK_BITS, cells[1].min(IVec2::splat(window.size)) >> BLOCK_BITS);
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

    /// The faces that may be in the window's cells from `first` to `last`, above `low` and no higher than `high`.
    #[inline]
    pub fn near(&self, [first, last]: [IVec2; 2], [low, high]: [f32; 2]) -> impl Iterator<Item = usize> {
        let (near, far) = (first >> BLOCK_BITS, last >> BLOCK_BITS);
        let blocks =
            (near.y..far.y + 1).flat_map(move |z| (near.x..far.x + 1).map(move |x| IVec2::new(x, z)));
        blocks.flat_map(move |block| {
            // A face in several blocks is given for the first that it shares with the cells.
            let is_near = move |it: &&FaceBounds| {
                (it.heights[1] > low) & (it.heights[0] <= high)
                    && (it.cells[0].cmple(last) & it.cells[1].cmpge(first)).all()
                    && it.cells[0].max(first) >> BLOCK_BITS == block
            };
            let faces = &self.blocks[(block.y * self.blocks_across + block.x) as usize];
            faces.iter().filter(is_near).map(|it| it.face as usize)
        })
    }
}
