//! What the user has done to a subject, and the answer to each thing that the page can ask.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use waymesh::import::AgentSettings;
use waymesh::query::NavMesh;
use waymesh::world::Id;
use waymesh::{Obstacle, Scene, Shape, Vec3};

use super::board::{Board, Part};
use super::figures::{self, Ground};
use super::subject::{Source, Subject};
use super::throng::Throng;
use super::{route, save, settings};
use crate::watch::Watch;

const MAX_OBSTACLES: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The revision that the page has.
    seen: u64,
    action: Action,
}

/// Points are Y-up.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
enum Action {
    /// Reloads if a file has been saved.
    Poll,
    Reload,
    Configure {
        settings: AgentSettings,
    },
    ChooseAgent {
        name: String,
    },
    Save,
    Path {
        ends: Option<[[f32; 3]; 2]>,
    },
    /// Drops an obstacle on this spot, or moves the one that has this number.
    Place {
        number: u32,
        at: [f32; 3],
        form: Form,
    },
    Remove {
        number: Option<u32>,
    },
    Inspect {
        at: Option<[f32; 3]>,
    },
    Gather {
        at: [f32; 3],
        count: usize,
    },
    Send {
        to: [f32; 3],
    },
    Step {
        seconds: f32,
    },
    Disband,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    is_round: bool,
    width: f32,
}

/// An obstacle that the user dropped.
#[derive(Clone, Copy)]
struct Dropped {
    at: Vec3,
    form: Form,
    id: Id<Obstacle>,
}

pub struct Session {
    subject: Subject,
    watch: Watch,
    board: Board,
    ground: Ground,
    dropped: BTreeMap<u32, Dropped>,
    ends: Option<[Vec3; 2]>,
    /// A point in the tile whose stages are shown.
    inspected: Option<Vec3>,
    throng: Option<Throng>,
}

impl Session {
    pub fn new(mut subject: Subject) -> Result<Self> {
        let outcome = subject.failure.take().map_or(Ok(()), Err);
        let (watch, board) = (Watch::new(subject.files.clone()), Board::live());
        let (ground, dropped, ends, inspected, throng) = Default::default();
        let mut session = Self { subject, watch, board, ground, dropped, ends, inspected, throng };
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
            Action::Poll | Action::Reload => self.rebake(source, true),
            Action::Configure { settings } => {
                ensure!(
                    !self.subject.is_folder(),
                    "a baked folder keeps its settings; view the level itself"
                );
                source.overrides.agent = settings;
                self.rebake(source, false)
            }
            Action::ChooseAgent { name } => self.rebake(Source { agent: Some(name), ..source }, false),
            Action::Save => self.save(),
            Action::Path { ends } => {
                self.ends = ends.map(|ends| ends.map(Vec3::from));
                self.show_path()
            }
            Action::Place { number, at, form } => self.place(number, at.into(), form),
            Action::Remove { number } => self.remove(number),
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
    fn rebake(&mut self, source: Source, is_level_new: bool) -> Result<()> {
        // How a level is opened up depends on its ground.
        let had_ground = self.subject.navmesh().island_count() > 0;
        let outcome = self.replace_subject(source);
        let has_failed = outcome.is_err();
        self.show_failure(outcome);
        if has_failed {
            return Ok(());
        }
        if is_level_new || !had_ground {
            figures::show_level(&self.subject, &mut self.board);
        }
        self.show_navmesh()
    }

    fn replace_subject(&mut self, source: Source) -> Result<()> {
        let (mut subject, mut dropped) = (Subject::open(source)?, self.dropped.clone());
        self.watch.follow(subject.files.clone());
        subject.failure.take().map_or(Ok(()), Err)?;
        for it in dropped.values_mut() {
            it.id = subject.world.add(obstacle(it.at, it.form, &subject))?;
        }
        subject.world.finish()?;
        (self.subject, self.dropped) = (subject, dropped);
        self.ground.forget();
        self.throng = self.throng.take().and_then(|throng| throng.moved_to(self.subject.navmesh()).ok());
        Ok(())
    }

    /// The scene file then takes the place of the level and of the settings given.
    fn save(&mut self) -> Result<()> {
        ensure!(!self.subject.is_folder(), "a baked folder has no settings to save; view the level itself");
        let source @ Source { path, overrides, .. } = &self.subject.source;
        let settings = settings::list(self.subject.navmesh().agent(), &overrides.agent);
        let path = save::save(path, overrides.up, &self.subject.agent, &settings)?;
        self.rebake(Source { path, overrides: Default::default(), ..source.clone() }, false)
    }

    fn place(&mut self, number: u32, at: Vec3, form: Form) -> Result<()> {
        let (obstacle, world) = (obstacle(at, form, &self.subject), &mut self.subject.world);
        let id = match self.dropped.get(&number) {
            Some(old) => world.edit(old.id, |it| *it = obstacle).map(|()| old.id)?,
            None => {
                ensure!(
                    self.dropped.len() < MAX_OBSTACLES,
                    "the viewer holds {MAX_OBSTACLES} obstacles at most"
                );
                world.add(obstacle)?
            }
        };
        self.dropped.insert(number, Dropped { at, form, id });
        self.rebuild()
    }

    /// Removes one obstacle, or all.
    fn remove(&mut self, number: Option<u32>) -> Result<()> {
        for (_, dropped) in self.dropped.extract_if(.., |&it, _| number.is_none_or(|number| number == it)) {
            self.subject.world.remove(dropped.id)?;
        }
        self.rebuild()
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
        self.ground.show(self.subject.navmesh(), &mut self.board);
        self.board.set("about", Part::of(figures::about(&self.subject)));
        self.board.set("session", Part::of(figures::session(&self.subject)));
        let dropped = self.dropped.iter().map(|(&number, it)| {
            let Dropped { at, form: form @ Form { is_round, width }, .. } = *it;
            let form_facts = json!({ "is_round": is_round, "width": width });
            (
                obstacle(at, form, &self.subject),
                json!({ "number": number, "at": at.to_array(), "form": form_facts }),
            )
        });
        self.board.set("obstacles", figures::obstacles(dropped));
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

    fn show_path(&mut self) -> Result<()> {
        let path = self.ends.map(|ends| route::path(self.subject.navmesh(), ends)).transpose();
        self.board.set("path", path.inspect_err(|_| self.ends = None)?);
        Ok(())
    }

    fn show_stages(&mut self) -> Result<()> {
        let stages = self.inspected.map(|at| figures::stages(&self.scene()?, self.subject.navmesh(), at));
        let stages = stages.transpose().inspect_err(|_| self.inspected = None);
        let (mut parts, outcome) = stages.map_or_else(|error| (None, Err(error)), |parts| (parts, Ok(())));
        for (place, name) in figures::STAGES.into_iter().enumerate() {
            self.board.set(name, parts.as_mut().map(|parts| std::mem::take(&mut parts[place])));
        }
        outcome
    }

    /// The level with the dropped obstacles in it.
    fn scene(&self) -> Result<Scene> {
        let mut scene =
            self.subject.level.as_ref().context("this needs the level, and not just its navmesh")?.1.clone();
        self.dropped
            .values()
            .try_for_each(|it| scene.add_obstacle(obstacle(it.at, it.form, &self.subject)))?;
        Ok(scene)
    }
}

/// It stands a little into the ground, so that nothing passes under it on a slope.
fn obstacle(at: Vec3, Form { is_round, width }: Form, subject: &Subject) -> Obstacle {
    let height = 1.2 * subject.navmesh().agent().height;
    let shape = match is_round {
        true => Shape::Cylinder { radius: width / 2.0, height },
        false => Shape::cuboid([width, height, width]),
    };
    Obstacle::new(shape, at + Vec3::Y * height / 3.0)
}
