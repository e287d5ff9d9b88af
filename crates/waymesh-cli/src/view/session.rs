//! What the user has done to a subject, and the answer to each thing that the page can ask.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use waymesh::explain::Explainer;
use waymesh::query::NavMesh;
use waymesh::{Scene, Vec3};

use super::board::{Board, Part};
use super::figures::{self, Ground};
use super::obstacles::Obstacles;
use super::request::{Action, Request};
use super::subject::{Source, Subject};
use super::throng::Throng;
use super::{route, save, settings};
use crate::watch::Watch;

pub struct Session {
    subject: Subject,
    watch: Watch,
    board: Board,
    ground: Ground,
    /// Whether the level on the board is older than its files.
    is_level_stale: bool,
    obstacles: Obstacles,
    ends: Option<[Vec3; 2]>,
    /// Kept until the navmesh changes, since it takes a bake to make.
    explainer: Option<Explainer>,
    /// A point in the tile whose stages are shown.
    inspected: Option<Vec3>,
    throng: Option<Throng>,
}

impl Session {
    pub fn new(mut subject: Subject) -> Result<Self> {
        let outcome = subject.failure.take().map_or(Ok(()), Err);
        let (watch, board) = (Watch::new(subject.files.clone()), Board::live());
        let (ground, is_level_stale, obstacles, ends, explainer, inspected, throng) = Default::default();
        let mut session = Self {
            subject,
            watch,
            board,
            ground,
            is_level_stale,
            obstacles,
            ends,
            explainer,
            inspected,
            throng,
        };
        figures::show_level(&session.subject, &mut session.board);
        session.show_navmesh()?;
        session.show_failure(outcome);
        Ok(session)
    }

    /// A packet that shows `subject` and these paths, for a page with no server.
    pub fn still(subject: &Subject, paths: &[Vec<Vec3>]) -> Vec<u8> {
        let mut board = Board::still();
        figures::show_level(subject, &mut board);
        Ground::default().show(subject.navmesh(), &mut board);
        board.set("about", Part::of(figures::about(subject)));
        let ends = paths.iter().flat_map(|path| path.first().zip(path.last()));
        let ends: Vec<_> = ends.map(|(start, end)| [start.to_array(), end.to_array()]).collect();
        board.set("paths", figures::paths(paths).into_part(json!(ends)));
        board.packet(0, None)
    }

    pub fn answer(&mut self, Request { seen, action }: Request) -> Vec<u8> {
        let refusal = self.act(action).err().map(|error| format!("{error:#}"));
        self.board.packet(seen, refusal)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let mut source = self.subject.source.clone();
        match action {
            Action::Poll if !self.watch.has_changed() => Ok(()),
            Action::Poll | Action::Reload => {
                self.is_level_stale = true;
                self.rebake(source)
            }
            Action::Configure { settings } => {
                ensure!(
                    !self.subject.is_folder(),
                    "a baked folder keeps its settings; view the level itself"
                );
                source.overrides.agent_type = settings;
                self.rebake(source)
            }
            Action::ChooseAgent { name } => self.rebake(Source { agent: Some(name), ..source }),
            Action::Save => self.save(),
            Action::Path { ends } => {
                self.ends = ends.map(|ends| ends.map(Vec3::from));
                self.show_path()
            }
            Action::Explain => self.explain(),
            Action::Place(placing) => {
                self.obstacles.place(placing, &mut self.subject).and_then(|()| self.rebuild())
            }
            Action::Remove { number } => {
                self.obstacles.remove(number, &mut self.subject).and_then(|()| self.rebuild())
            }
            Action::Inspect { at } => {
                self.inspected = at.map(Vec3::from);
                self.show_stages()
            }
            Action::Gather { at, count } => {
                self.throng = Some(Throng::gather(self.subject.navmesh(), at.into(), count)?);
                self.with_throng(|_, _| Ok(()))
            }
            Action::Send { to } => self.with_throng(|throng, _| throng.send(to.into())),
            Action::Step { seconds } => self.with_throng(|throng, navmesh| throng.step(navmesh, seconds)),
            Action::Disband => {
                self.throng = None;
                self.with_throng(|_, _| Ok(()))
            }
        }
    }

    /// If it fails, the error is shown and all else stays.
    fn rebake(&mut self, source: Source) -> Result<()> {
        // How a level is opened up depends on its ground.
        let had_ground = self.subject.navmesh().island_count() > 0;
        let outcome = self.replace_subject(source);
        let has_failed = outcome.is_err();
        self.show_failure(outcome);
        if has_failed {
            return Ok(());
        }
        if std::mem::take(&mut self.is_level_stale) || !had_ground {
            figures::show_level(&self.subject, &mut self.board);
        }
        self.show_navmesh()
    }

    fn replace_subject(&mut self, source: Source) -> Result<()> {
        let mut subject = Subject::open(source)?;
        self.watch.follow(subject.files.clone());
        subject.failure.take().map_or(Ok(()), Err)?;
        let obstacles = self.obstacles.dropped_on(&mut subject)?;
        subject.world.finish()?;
        (self.subject, self.obstacles) = (subject, obstacles);
        self.ground.forget();
        self.throng = self.throng.take().and_then(|throng| throng.moved_to(self.subject.navmesh()).ok());
        Ok(())
    }

    /// The scene file then takes the place of the level and of the settings given.
    fn save(&mut self) -> Result<()> {
        ensure!(!self.subject.is_folder(), "a baked folder has no settings to save; view the level itself");
        let source @ Source { path, overrides, .. } = &self.subject.source;
        let settings = settings::list(self.subject.navmesh().agent_type(), &overrides.agent_type);
        let path = save::save(path, overrides.up, &self.subject.agent, &settings)?;
        self.rebake(Source { path, overrides: Default::default(), ..source.clone() })
    }

    fn rebuild(&mut self) -> Result<()> {
        let started = Instant::now();
        self.subject.world.finish()?;
        self.board.set("rebuilt", figures::rebuilt(&self.subject, started.elapsed()));
        self.show_navmesh()
    }

    fn show_failure(&mut self, outcome: Result<()>) {
        self.board.set("failure", outcome.err().map(|error| Part::of(format!("{error:#}").into())));
    }

    fn show_navmesh(&mut self) -> Result<()> {
        self.explainer = None;
        self.ground.show(self.subject.navmesh(), &mut self.board);
        self.board.set("about", Part::of(figures::about(&self.subject)));
        self.board.set("session", Part::of(figures::session(&self.subject)));
        self.board.set("obstacles", self.obstacles.part(&self.subject));
        self.throng.iter_mut().for_each(Throng::wake);
        self.with_throng(|_, _| Ok(())).and(self.show_path()).and(self.show_stages())
    }

    /// Changes the crowd, if there is one, and shows it.
    fn with_throng(&mut self, change: impl FnOnce(&mut Throng, &NavMesh) -> Result<()>) -> Result<()> {
        let navmesh = self.subject.navmesh();
        let outcome = self.throng.as_mut().map_or(Ok(()), |throng| change(throng, navmesh));
        self.board.set("crowd", self.throng.as_ref().map(|throng| throng.part(navmesh)));
        outcome
    }

    fn explain(&mut self) -> Result<()> {
        let Some(ends) = self.ends else { return Ok(()) };
        let explainer = match self.explainer.take() {
            Some(explainer) => explainer,
            None => Explainer::new(&self.scene()?, self.subject.navmesh().agent_type())?,
        };
        self.board.set("explanation", route::explanation(self.explainer.insert(explainer), ends)?);
        Ok(())
    }

    fn show_path(&mut self) -> Result<()> {
        self.board.set("explanation", None);
        let path = self.ends.map(|ends| route::path(self.subject.navmesh(), ends)).transpose();
        self.board.set("path", path.inspect_err(|_| self.ends = None)?);
        Ok(())
    }

    fn show_stages(&mut self) -> Result<()> {
        figures::STAGES.into_iter().for_each(|name| self.board.set(name, None));
        let Some(point) = self.inspected.take() else { return Ok(()) };
        let parts = figures::stages(&self.scene()?, self.subject.navmesh(), point)?;
        figures::STAGES.into_iter().zip(parts).for_each(|(name, part)| self.board.set(name, part));
        self.inspected = Some(point);
        Ok(())
    }

    /// The level with the dropped obstacles in it.
    fn scene(&self) -> Result<Scene> {
        let mut scene =
            self.subject.level.as_ref().context("this needs the level, and not just its navmesh")?.1.clone();
        self.obstacles.solids(&self.subject).try_for_each(|obstacle| scene.add_obstacle(obstacle))?;
        Ok(scene)
    }
}
