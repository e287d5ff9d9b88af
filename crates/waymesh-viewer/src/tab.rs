//! What each browser tab has to itself: a path, an inspected tile and a crowd.

use anyhow::Result;
use waymesh::Vec3;
use waymesh::query::NavMesh;

use crate::board::{Board, BoardPart};
use crate::crowd::CrowdTool;
use crate::obstacles::DroppedObstacles;
use crate::subject::Subject;
use crate::{figures, route};

/// What has happened to the navmesh since a tab last asked.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NavMeshChange {
    #[default]
    None,
    TilesRebuilt,
    Rebaked,
}

#[derive(Default)]
pub struct Tab {
    pub id: u32,
    /// A tab catches up only when it next asks, so one that has been closed costs no time.
    pub missed: NavMeshChange,
    pub path_ends: Option<[Vec3; 2]>,
    /// A point in the tile whose stages are shown.
    pub inspected: Option<Vec3>,
    pub crowd: Option<CrowdTool>,
}

impl Tab {
    pub fn is_empty(&self) -> bool {
        self.path_ends.is_none() && self.inspected.is_none() && self.crowd.is_none()
    }

    pub fn catch_up(
        &mut self,
        subject: &Subject,
        obstacles: &DroppedObstacles,
        board: &mut Board,
    ) -> Result<()> {
        let navmesh = subject.navmesh();
        match std::mem::take(&mut self.missed) {
            NavMeshChange::None => return Ok(()),
            NavMeshChange::TilesRebuilt => self.crowd.iter_mut().for_each(CrowdTool::wake),
            NavMeshChange::Rebaked => {
                self.crowd = self.crowd.take().and_then(|it| it.moved_to(&subject.query()).ok())
            }
        }
        self.show_crowd(navmesh, board);
        self.show_path(subject, board).and(self.show_stages(subject, obstacles, board))
    }

    pub fn show_crowd(&self, navmesh: &NavMesh, board: &mut Board) {
        self.show("crowd", self.crowd.as_ref().map(|crowd| crowd.part(navmesh)), board);
    }

    pub fn show_path(&mut self, subject: &Subject, board: &mut Board) -> Result<()> {
        ["path", "explanation"].into_iter().for_each(|name| self.show(name, None, board));
        let Some(ends) = self.path_ends.take() else { return Ok(()) };
        self.show("path", route::path(subject.query(), ends)?, board);
        self.path_ends = Some(ends);
        Ok(())
    }

    pub fn show_stages(
        &mut self,
        subject: &Subject,
        obstacles: &DroppedObstacles,
        board: &mut Board,
    ) -> Result<()> {
        figures::STAGES.into_iter().for_each(|name| self.show(name, None, board));
        let Some(point) = self.inspected.take() else { return Ok(()) };
        let parts = figures::stages(&obstacles.in_scene_of(subject)?, subject.navmesh(), point)?;
        figures::STAGES.into_iter().zip(parts).for_each(|(name, part)| self.show(name, part, board));
        self.inspected = Some(point);
        Ok(())
    }

    pub fn show(&self, name: &str, part: impl Into<Option<BoardPart>>, board: &mut Board) {
        board.set_for(Some(self.id), name, part.into());
    }
}
