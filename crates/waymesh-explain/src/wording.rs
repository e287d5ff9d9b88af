//! Barriers as people read them.

use glam::Vec3;
use waymesh_core::{Area, Mesh};
use waymesh_query::{Exit, Polygon};

use crate::access::Access;
use crate::causes::CauseKind;
use crate::level::LevelUnderStudy;
use crate::remedy::Remedy;
use crate::rounding::{round_down, round_up, rounded};
use crate::site::Site;
use crate::{Barrier, Reason};

/// Writes the barriers of one leg.
pub(crate) struct Wording<'a> {
    pub level: &'a LevelUnderStudy,
    pub ends: [Vec3; 2],
}

impl Wording<'_> {
    pub fn of_remedy(&self, site: &Site, Remedy { cause, settings }: Remedy) -> Barrier {
        let (reason, measured, mut message, change) = self.describe(site, cause.kind, &self.point(cause.at));
        let settings = site.with_dependents(&settings);
        let needs_more = match (cause.kind, settings.first()) {
            (CauseKind::Low { headroom }, Some(height)) => height.value < 0.9 * headroom,
            (CauseKind::Step { rise }, Some(climb)) => {
                !climb.is_for_links() && climb.value > 1.1 * rise.abs()
            }
            _ => false,
        };
        if needs_more {
            message += &format!(", and cells of {} need more here", self.level.agent().cell_size);
        }
        let listed = |for_links| {
            let own = settings.iter().filter(|it| it.is_for_links() == for_links);
            own.map(ToString::to_string).collect::<Vec<_>>().join(" and ")
        };
        let advice = match (listed(false), listed(true), cause.kind) {
            (own, _, _) if !own.is_empty() => format!("set {own}, or {change}"),
            (_, links, _) if !links.is_empty() => {
                format!("set {links} under [generated_links], or {}", self.link())
            }
            (_, _, CauseKind::Blocker(_) | CauseKind::Unwalkable(_) | CauseKind::FacesDown(_)) => change,
            _ => format!("{change}, or {}", self.link()),
        };
        Barrier { measured, settings, ..self.barrier(reason, cause.at, message, advice) }
    }

    /// The reason, the measured value, the message, and how to change the level.
    fn describe(&self, site: &Site, kind: CauseKind, at: &str) -> (Reason, Option<f32>, String, String) {
        let agent = self.level.agent();
        let measure = |reason, value: f32, before: &str, after: String, change: String| {
            (reason, Some(value), format!("{before} at {at} is {}{after}", rounded(value)), change)
        };
        let block =
            |reason, what: String, change: &str| (reason, None, format!("{what} at {at}"), change.into());
        match kind {
            CauseKind::Narrow { width } => {
                let (radius, needed) = (agent.radius, rounded(2.0 * agent.radius));
                let cells = format!(", and cells of {} need a little more", agent.cell_size);
                let after = format!(
                    " wide; radius {radius} needs {needed}{}",
                    if rounded(width) < needed { "" } else { &cells }
                );
                let ample = round_up((needed + agent.cell_size).max(width + agent.cell_size));
                measure(Reason::TooNarrow, width, "the way", after, format!("widen it to {ample}"))
            }
            CauseKind::Low { headroom } => {
                let after = format!("; the agent's height is {}", agent.height);
                measure(Reason::TooLow, headroom, "the headroom", after, "raise the ceiling".into())
            }
            CauseKind::Steep { degrees } => {
                let after = format!(" degrees; max_slope is {}", agent.max_slope);
                measure(Reason::TooSteep, degrees, "the slope", after, "make it gentler".into())
            }
            CauseKind::Step { rise } => {
                let before = if rise > 0.0 { "the step up" } else { "the step down" };
                let after = format!(" high; max_climb is {}", rounded(agent.max_climb));
                measure(Reason::StepTooHigh, rise.abs(), before, after, "add stairs or a ramp".into())
            }
            CauseKind::Gap { width, .. } => {
                measure(Reason::Gap, width, "the gap", " wide".into(), "fill it".into())
            }
            CauseKind::Wall(Some(mesh @ Mesh { removable: true, .. })) => {
                block(Reason::Blocked, named("a removable mesh", &mesh.name) + " is in the way", "remove it")
            }
            CauseKind::Wall(mesh) => {
                block(Reason::Blocked, part_of("a wall", mesh) + " is in the way", "make an opening")
            }
            CauseKind::Storey => {
                block(Reason::Blocked, "a floor or roof parts two storeys".into(), "add stairs")
            }
            CauseKind::Blocker(number) => {
                let blocker = &site.blockers[number];
                block(
                    Reason::Blocked,
                    named(blocker.noun(), blocker.name()) + " is in the way",
                    "move or remove it",
                )
            }
            CauseKind::Unwalkable(mesh) => block(
                Reason::Blocked,
                part_of("the floor", Some(mesh)) + " has the area \"unwalk\"",
                "give it another area",
            ),
            CauseKind::FacesDown(mesh) => {
                let change = "flip its normals; `waymesh check` lists such floors";
                block(Reason::FacesDown, part_of("the floor", Some(mesh)) + " faces down", change)
            }
        }
    }

    /// For a place that lets an agent through up to a radius of `most`.
    pub fn of_radius(&self, at: Vec3, most: f32, radius: f32) -> Barrier {
        let ([width, needed], place) = ([most, radius].map(|it| rounded(2.0 * it)), self.point(at));
        let message =
            format!("the way at {place} is {width} wide; radius {} needs {needed}", rounded(radius));
        let agent = self.level.agent();
        let (advised, ample) =
            (round_down(0.998 * most).max(agent.radius), round_up(needed + agent.cell_size));
        let advice = format!("send an agent with a radius of {advised} or less, or widen it to {ample}");
        Barrier { measured: Some(2.0 * most), ..self.barrier(Reason::TooNarrow, at, message, advice) }
    }

    /// Likewise for a height.
    pub fn of_height(&self, at: Vec3, most: f32, height: f32) -> Barrier {
        let message = format!(
            "the headroom at {} is {}; the agent's height is {height}",
            self.point(at),
            rounded(most)
        );
        let advised = round_down(0.998 * most).max(self.level.agent().height);
        let advice = format!("send an agent with a height of {advised} or less, or raise the ceiling");
        Barrier { measured: Some(most), ..self.barrier(Reason::TooLow, at, message, advice) }
    }

    /// Why the agent may not use a polygon of the whole navmesh.
    pub fn of_closed(&self, polygon: Polygon, access: &Access) -> Barrier {
        let (navmesh, at) = (&self.level.navmesh, self.point(self.ends[1]));
        let gate = navmesh.gates().find(|gate| Some(gate.0) == polygon.gate());
        let (reason, message, advice) = match (navmesh.polygon(polygon.id()), gate) {
            (Err(_), _) => {
                let message = format!("tile {}, which starts at {at}, is not loaded", polygon.tile());
                (Reason::TileNotLoaded, message, "load it, or stream a larger radius".into())
            }
            (_, Some((_, name, false))) => {
                (Reason::ShutGate, format!("the gate {name:?} at {at} is shut"), format!("open {name:?}"))
            }
            (Ok(live), _) if !live.is_enabled() => {
                (Reason::Blocked, format!("the ground at {at} is switched off"), "switch it on".into())
            }
            _ if !access.admits(polygon.area()) => {
                return self.of_excluded("the ground", polygon.area(), self.ends[1]);
            }
            (_, Some((_, name, true))) => {
                (Reason::ShutGate, format!("the filter locks the gate {name:?} at {at}"), "unlock it".into())
            }
            _ => (
                Reason::ExcludedArea,
                format!("the filter's rule refuses the ground at {at}"),
                "change the rule".into(),
            ),
        };
        self.barrier(reason, self.ends[1], message, advice)
    }

    pub fn of_excluded(&self, what: &str, area: Area, at: Vec3) -> Barrier {
        let name =
            self.level.navmesh.areas().name(area).map_or(area.id().to_string(), |name| format!("{name:?}"));
        let message = format!("{what} at {} has the area {name}, which is excluded", self.point(at));
        self.barrier(Reason::ExcludedArea, at, message, format!("admit {name}"))
    }

    pub fn of_one_way(&self, exit: &Exit) -> Barrier {
        let [here, there] = exit.ends.map(|end| self.point(end));
        let is_generated =
            exit.link.and_then(|it| self.level.whole.link(it)).is_some_and(|it| self.level.is_generated(it));
        let (what, advice) = if is_generated {
            ("drop or jump", self.link())
        } else {
            ("link", "make it bidirectional".into())
        };
        let message = format!("the {what} from {there} to {here} goes only that way");
        self.barrier(Reason::OneWayLink, exit.ends[0], message, advice)
    }

    pub fn of_layers(&self, polygons: [Polygon; 2]) -> Barrier {
        let [from, to] = polygons.map(|it| self.level.navmesh.layers().name(it.layer()).unwrap_or_default());
        let at = self.ends[0].midpoint(self.ends[1]);
        let message =
            format!("the layer {from:?} gives way to {to:?} at {}; only links join layers", self.point(at));
        self.barrier(Reason::OtherLayer, at, message, format!("put both on one layer, or {}", self.link()))
    }

    pub fn of_void(&self) -> Barrier {
        let (at, width) = (self.ends[0].midpoint(self.ends[1]), self.ends[0].distance(self.ends[1]));
        let message =
            format!("the navmesh on the two sides of {} is {} apart", self.point(at), rounded(width));
        Barrier { measured: Some(width), ..self.barrier(Reason::Gap, at, message, self.link()) }
    }

    pub fn of_unknown(&self) -> Barrier {
        let at = self.ends[0].midpoint(self.ends[1]);
        let message = format!(
            "the navmesh is broken at {}, and the cause is not known; it may be a closed solid, rough ground \
             or something that the scene lacks",
            self.point(at)
        );
        self.barrier(Reason::Unknown, at, message, format!("look at the place, or {}", self.link()))
    }

    pub fn of_out_of_work(&self) -> Barrier {
        let [from, to] = self.ends.map(|end| self.point(end));
        let message = format!(
            "the search ran out of work, so the cause is not known; the two sides come nearest at {from} and {to}"
        );
        let advice = format!("explain two points that are nearer each other, or {}", self.link());
        self.barrier(Reason::Unknown, self.ends[0].midpoint(self.ends[1]), message, advice)
    }

    /// `why` goes on from "the goal has no ground".
    pub fn of_no_ground(&self, side: usize, why: &str) -> Barrier {
        let (point, mut everywhere) = (self.ends[side], self.level.whole.query().extents());
        (everywhere.across, everywhere.up) = (f32::INFINITY, f32::INFINITY);
        let nearest = self.level.whole.query().nearest_within(point, everywhere).ok().map(|it| it.position());
        let advice =
            nearest.map_or("the level has no ground at all; `waymesh bake` says why".into(), |nearest| {
                format!(
                    "move it; the nearest ground is {} away, at {}",
                    rounded(nearest.distance(point)),
                    self.point(nearest)
                )
            });
        let message = format!("the {} at {} has no ground{why}", ["start", "goal"][side], self.point(point));
        Barrier {
            measured: nearest.map(|it| it.distance(point)),
            ..self.barrier(Reason::NoGround, point, message, advice)
        }
    }

    pub fn of_unseeded(&self) -> Barrier {
        let at = self.point(self.ends[0]);
        let message = format!("no seed point or spawn reaches {at}, so a bake leaves its ground out");
        self.barrier(
            Reason::Unseeded,
            self.ends[0],
            message,
            "add a seed point there, or a way to it from one".into(),
        )
    }

    fn barrier(&self, reason: Reason, at: Vec3, message: String, advice: String) -> Barrier {
        Barrier { reason, at, ends: self.ends, measured: None, message, advice, settings: Vec::new() }
    }

    pub fn link(&self) -> String {
        format!("add a link from {} to {}", self.point(self.ends[0]), self.point(self.ends[1]))
    }

    /// In the level's own axes, to within a cell.
    fn point(&self, point: Vec3) -> String {
        let scale = 10_f64.powi((-self.level.agent().cell_size.log10()).ceil().max(0.0) as i32);
        let point = ((point.as_dvec3() * scale).round() / scale + 0.0).as_vec3();
        self.level.navmesh.axes().to_level(point).to_string().replace(',', ", ")
    }
}

fn named(noun: &str, name: &str) -> String {
    if name.is_empty() { noun.into() } else { format!("{noun}, {name:?},") }
}

fn part_of(noun: &str, mesh: Option<&Mesh>) -> String {
    mesh.filter(|it| !it.name.is_empty()).map_or(noun.into(), |it| format!("{noun} of {:?}", it.name))
}
