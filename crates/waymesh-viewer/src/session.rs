//! What the user has done to a subject, and the answer to each thing that the page can ask.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use waymesh::explain::Explainer;
use waymesh::import::{AgentTypeOverrides, Watch};
use waymesh::query::NavMesh;
use waymesh::{Scene, Vec3};

use crate::board::{Board, BoardPart};
use crate::crowd::CrowdTool;
use crate::figures::{self, GroundBlocks};
use crate::obstacles::DroppedObstacles;
use crate::question::{Action, Question};
use crate::source::LevelSource;
use crate::subject::Subject;
use crate::tab::{NavMeshChange, Tab};
use crate::{route, save};

/// The server is not told when a tab closes, so it forgets the one that has been silent for longest.
const MAX_TABS: usize = 64;

/// The level on view, and what the tabs that show it have done to it.
pub struct Session {
    source: LevelSource,
    /// The last that baked.
    subject: Subject,
    /// Whether the source has failed to bake since.
    has_failed: bool,
    watch: Watch,
    board: Board,
    ground: GroundBlocks,
    /// The ground on view, if the agent is larger than the baked one.
    fitted: Option<NavMesh>,
    /// Whether the level on the board is older than its files.
    is_level_stale: bool,
    obstacles: DroppedObstacles,
    /// Kept until the navmesh changes, since it is slow to make.
    explainer: Option<Explainer>,
    /// The one that asked last comes last.
    tabs: Vec<Tab>,
}

impl Session {
    /// Reads and bakes the level, or loads it if it is baked.
    pub fn new(mut source: LevelSource) -> Result<Self> {
        let is_baked = waymesh_store::is_baked_level(&source.path);
        let mut watch = Watch::new(is_baked.then(|| Subject::committed_file(&source)));
        let mut subject = match is_baked {
            true => Subject::of_folder(&source)?,
            false => {
                let subject = Subject::of_level(&source, watch.read(|| source.read())?)?;
                source.agent = Some(subject.agent.clone());
                subject
            }
        };
        let failure = subject.failure.take();
        let mut session = Self {
            obstacles: DroppedObstacles::none_on(&subject),
            source,
            subject,
            has_failed: false,
            watch,
            board: Board::live(),
            ground: GroundBlocks::default(),
            fitted: None,
            is_level_stale: false,
            explainer: None,
            tabs: Vec::new(),
        };
        figures::show_level(&session.subject, &mut session.board);
        session.show_navmesh(NavMeshChange::Rebaked);
        session.show_outcome(failure);
        Ok(session)
    }

    /// Those of the level on view.
    pub fn warnings(&self) -> &[String] {
        &self.subject.warnings
    }

    pub(crate) fn answer(&mut self, Question { tab: id, seen, action }: Question) -> Vec<u8> {
        let known = self.tabs.iter().position(|tab| tab.id == id);
        let place = known.unwrap_or(self.tabs.len());
        self.tabs.extend(known.is_none().then(|| Tab { id, ..Tab::default() }));
        self.tabs[place..].rotate_left(1);

        let outcome = self.catch_up().and(self.act(action)).and(self.catch_up());
        self.tabs.retain(|tab| !tab.is_empty());
        if self.tabs.len() > MAX_TABS {
            self.board.forget_tab(self.tabs.remove(0).id);
        }
        self.board.packet(id, seen, outcome.err().map(|error| format!("{error:#}")))
    }

    /// Brings the tab that is asking up to date with the navmesh.
    fn catch_up(&mut self) -> Result<()> {
        let tab = self.tabs.last_mut().expect("a tab is asking");
        tab.catch_up(&self.subject, &self.obstacles, &mut self.board)
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let tab = self.tabs.last_mut().expect("a tab is asking");
        let (navmesh, board) = (self.subject.navmesh(), &mut self.board);
        match action {
            Action::Poll if !self.watch.has_changed() => {}
            Action::Poll | Action::Reload => {
                self.is_level_stale = true;
                self.rebake();
            }
            Action::Configure { agent, settings } => self.configure(agent, settings)?,
            Action::ChooseAgent { name } => self.choose_agent(&name).map(|()| self.rebake())?,
            Action::Resize { radius, height } => {
                (self.source.radius, self.source.height) = (Some(radius), Some(height));
                self.subject.resize(&self.source);
                self.show_navmesh(NavMeshChange::Rebaked);
            }
            Action::Save => self.save()?,
            Action::Place(obstacle) => {
                if self.obstacles.place(obstacle, &mut self.subject)? {
                    self.rebuild()?;
                }
            }
            Action::RemoveLast => self.remove_obstacles(1)?,
            Action::RemoveAll => self.remove_obstacles(usize::MAX)?,
            Action::Path { ends } => {
                tab.path_ends = ends.map(|ends| ends.map(Vec3::from));
                tab.show_path(&self.subject, board)?;
            }
            Action::Explain => self.explain()?,
            Action::Inspect { at } => {
                tab.inspected = at.map(Vec3::from);
                tab.show_stages(&self.subject, &self.obstacles, board)?;
            }
            Action::Gather { at, count, is_mounted } => {
                tab.crowd = Some(CrowdTool::gather(self.subject.query(), at.into(), count, is_mounted)?);
                tab.show_crowd(navmesh, board);
            }
            Action::Send { to, order } => {
                tab.crowd.iter_mut().try_for_each(|crowd| crowd.send(to.into(), order))?;
                tab.show_crowd(navmesh, board);
            }
            Action::Step { seconds } => {
                tab.crowd.iter_mut().try_for_each(|crowd| crowd.step(navmesh, seconds))?;
                tab.show_crowd(navmesh, board);
            }
            Action::Disband => {
                tab.crowd = None;
                tab.show_crowd(navmesh, board);
            }
        }
        Ok(())
    }

    fn configure(&mut self, agent: Option<String>, settings: AgentTypeOverrides) -> Result<()> {
        ensure!(!self.subject.is_folder, "a baked folder keeps its settings; view the level itself");
        agent.iter().try_for_each(|name| self.choose_agent(name))?;
        (self.source.given, self.source.radius, self.source.height) = (settings, None, None);
        self.rebake();
        Ok(())
    }

    fn choose_agent(&mut self, name: &str) -> Result<()> {
        self.subject.agent_type(name).with_context(|| format!("there is no agent type {name:?}"))?;
        self.source.choose_agent(name);
        Ok(())
    }

    /// If it fails, the error is shown, and the last navmesh stays.
    fn rebake(&mut self) {
        // How a level is opened up depends on its ground.
        let had_ground = self.subject.navmesh().island_count() > 0;
        let failure = self.replace_subject().err();
        if failure.is_none() {
            if std::mem::take(&mut self.is_level_stale) || !had_ground {
                figures::show_level(&self.subject, &mut self.board);
            }
            self.show_navmesh(NavMeshChange::Rebaked);
        }
        self.show_outcome(failure);
    }

    fn replace_subject(&mut self) -> Result<()> {
        let mut subject = self.open_source()?;
        subject.failure.take().map_or(Ok(()), Err)?;
        let obstacles = self.obstacles.copied_to(&mut subject)?;
        subject.world.finish()?;
        (self.subject, self.obstacles) = (subject, obstacles);
        self.ground.forget();
        Ok(())
    }

    fn open_source(&mut self) -> Result<Subject> {
        if self.subject.is_folder {
            return Subject::of_folder(&self.source);
        }
        let mut level = self.watch.read(|| self.source.read())?;
        // An edit to the scene file may have renamed or removed the agent type on view.
        if self.source.agent.as_ref().is_some_and(|name| level.scene.agent_type(name).is_none()) {
            level.scene.agent_types().take(1).for_each(|(first, _)| self.source.choose_agent(first));
            level = self.source.read()?;
        }
        Subject::of_level(&self.source, level)
    }

    /// The scene file then takes the place of the level and of the settings given.
    fn save(&mut self) -> Result<()> {
        ensure!(!self.subject.is_folder, "a baked folder has no settings to save; view the level itself");
        ensure!(
            !self.has_failed,
            "nothing was saved, since the bake fails. Your settings are kept: mend the fault, and save again"
        );
        self.source.path = save::save(&self.source, &self.subject)?;
        (self.source.up, self.source.given, self.source.given_to_others) = Default::default();
        self.rebake();
        Ok(())
    }

    fn remove_obstacles(&mut self, count: usize) -> Result<()> {
        if self.obstacles.remove_last(count, &mut self.subject)? { self.rebuild() } else { Ok(()) }
    }

    fn rebuild(&mut self) -> Result<()> {
        let started = Instant::now();
        self.subject.world.finish()?;
        self.board.set("rebuilt", figures::rebuilt(&self.subject, started.elapsed()));
        self.show_navmesh(NavMeshChange::TilesRebuilt);
        Ok(())
    }

    /// Shows what was asked for, and why it did not bake.
    fn show_outcome(&mut self, failure: Option<anyhow::Error>) {
        self.has_failed = failure.is_some();
        self.board.set("failure", failure.map(|error| BoardPart::of(format!("{error:#}").into())));
        self.board.set("session", BoardPart::of(figures::session(&self.source, &self.subject)));
    }

    fn show_navmesh(&mut self, change: NavMeshChange) {
        self.explainer = None;
        let fitted = self.subject.ground_that_fits().unwrap_or_else(|failure| {
            self.show_outcome(Some(failure));
            None
        });
        if std::mem::replace(&mut self.fitted, fitted).is_some() || self.fitted.is_some() {
            self.ground.forget();
        }
        let ground = self.fitted.as_ref().unwrap_or(self.subject.navmesh());
        self.ground.show(ground, &mut self.board);
        self.board.set("about", BoardPart::of(figures::about(&self.subject, ground)));
        self.board.set("obstacles", self.obstacles.part(&self.subject));
        self.tabs.iter_mut().for_each(|tab| tab.missed = tab.missed.max(change));
    }

    fn explain(&mut self) -> Result<()> {
        let Some(tab @ &Tab { path_ends: Some(ends), .. }) = self.tabs.last() else { return Ok(()) };
        let explainer = match self.explainer.take().filter(|_| self.subject.level.is_some()) {
            Some(explainer) => explainer,
            None => self.new_explainer(ends)?,
        };
        tab.show("explanation", route::explanation(self.explainer.insert(explainer), ends)?, &mut self.board);
        Ok(())
    }

    fn new_explainer(&self, [start, goal]: [Vec3; 2]) -> Result<Explainer> {
        let (navmesh, query) = (self.subject.navmesh(), self.subject.query());
        // What stops only a larger agent can be measured on the navmesh, so an import can tell that much.
        if self.subject.level.is_none() && navmesh.query().can_reach(start, goal) == Ok(true) {
            let mut explainer = Explainer::of_navmesh(&Scene::new(), navmesh)?;
            explainer.set_size(query.radius(), query.height())?;
            return Ok(explainer);
        }
        let scene = self.obstacles.in_scene_of(&self.subject)?;
        if self.fitted.is_none() {
            return Ok(Explainer::of_navmesh(&scene, navmesh)?);
        }
        // A bake for that size measures the level's own triangles, which is truer.
        let mut agent = navmesh.agent_type().clone();
        (agent.radius, agent.height) = (query.radius(), query.height());
        Ok(Explainer::new(&scene, &agent)?)
    }
}
