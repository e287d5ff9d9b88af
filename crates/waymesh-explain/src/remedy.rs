//! Finds, by trial bakes, the causes that matter on a leg and the least change of settings that opens it.
//!
//! The measured values come first, then ever larger changes, since cells make a ceiling lower and a step
//! higher than it is. Once the leg opens, needless changes are dropped and the rest are bisected.

use waymesh_core::{LinkSettings, Vec3};

use crate::Setting;
use crate::causes::{Cause, CauseKind};
use crate::field::Field;
use crate::rounding::{round_between, round_down, round_up, rounded};
use crate::site::Site;

/// With more causes than this, none is tested for whether it is needed.
const MOST_TO_PRUNE: usize = 8;
/// How far past the measured values the trials go: a share of the headroom, and the like for the others.
const SLACKS: [f32; 4] = [0.0, 0.1, 0.25, 0.5];

/// A cause, with the settings that overcome it.
#[derive(Clone)]
pub(crate) struct Remedy<'a> {
    pub cause: Cause<'a>,
    /// Without those that only keep in step with another; see [`Site::with_dependents`].
    pub settings: Vec<Setting>,
}

impl<'a> Site<'a> {
    /// In order along the leg. It is empty if no cause can be found.
    pub fn remedies(&self, field: &mut Field) -> Vec<Remedy<'a>> {
        let breaks = self.breaks(field);
        let mut remedies = match breaks[..] {
            [] => self.walk_through(&self.hindrances()),
            [only] => return vec![self.jump_over(only)],
            _ => return breaks.into_iter().map(without_settings).collect(),
        };
        // The bits of a distance sort as the distance does.
        let place = |at: Vec3| (0..self.track.len()).min_by_key(|&it| self.track[it].distance(at).to_bits());
        remedies.sort_by_cached_key(|it| place(it.cause.at));
        remedies
    }

    /// Adds the settings that a scene derives from the radius and the height, at the values that were tried.
    pub fn with_dependents<'s>(&self, settings: impl IntoIterator<Item = &'s Setting>) -> Vec<Setting> {
        let (agent, mut all) = (self.agent(), Vec::new());
        for &setting in settings {
            all.push(setting);
            if setting.name == "radius" {
                all.push(Setting::new("cell_size", rounded(setting.value * self.cells_per_radius())));
            } else if setting.name == "height" {
                let climb = rounded(agent.max_climb).min(round_down(0.85 * setting.value));
                all.push(Setting::new("max_climb", climb));
                if agent.cell_size > agent.radius / 2.0 && agent.cell_size == agent.height / 20.0 {
                    all.push(Setting::new("cell_size", agent.cell_size));
                }
            }
        }
        // No advice takes back what was advised before.
        let earlier = self.earlier.iter().filter(|it| all.iter().any(|own| own.name == it.name));
        Setting::merged(all.iter().chain(earlier))
    }

    fn cells_per_radius(&self) -> f32 {
        (self.agent().cell_size / self.agent().radius).min(0.5)
    }

    /// Width is blamed last, as a thinner agent's finer cells also ease a ceiling, a step or a slope.
    fn walk_through(&self, causes: &[Cause<'a>]) -> Vec<Remedy<'a>> {
        let tries = SLACKS.map(|slack| self.remedies_for(causes, slack));
        if let Some(found) = tries.iter().find(|it| !it.is_empty() && self.opens(it)) {
            return self.minimized(found.clone());
        } else if let Some(cause) = self.bad_floor() {
            return vec![without_settings(cause)];
        }
        let [measured, _, ample, _] = &tries;
        let eased = Setting::applied(&self.settings_of(measured), self.agent(), LinkSettings::default()).0;
        let narrowest = self.narrowest(&eased);
        let narrow = narrowest.map(|(at, width)| Cause { kind: CauseKind::Narrow { width }, at });
        for (&cause, setting) in narrow.iter().cycle().zip(narrowest.map_or(vec![], |it| self.to_fit(it.1))) {
            for others in [measured, ample].into_iter().take(1 + usize::from(!ample.is_empty())) {
                let all = [&[Remedy { cause, settings: vec![setting] }], &others[..]].concat();
                if self.opens(&all) {
                    return self.minimized(all);
                }
            }
        }
        let is_certain = measured.is_empty() || narrowest.is_some_and(|it| it.1 < 2.0 * self.agent().radius);
        let causes = narrow.filter(|_| is_certain).into_iter().chain(measured.iter().map(|it| it.cause));
        causes.map(without_settings).collect()
    }

    fn settings_of(&self, remedies: &[Remedy]) -> Vec<Setting> {
        self.with_dependents(remedies.iter().flat_map(|it| &it.settings))
    }

    fn opens(&self, remedies: &[Remedy]) -> bool {
        let removed: Vec<_> = remedies.iter().filter_map(|it| it.cause.blocker()).collect();
        self.opens_with(&self.settings_of(remedies), &removed)
    }

    fn jump_over(&self, cause: Cause<'a>) -> Remedy<'a> {
        let agent = self.agent();
        let leap = |rise: f32, spare: f32| {
            Setting::new(if rise > 0.0 { "max_jump_up" } else { "max_drop" }, round_up(rise.abs() + spare))
        };
        let jumps = [0.0, agent.cell_size].map(|spare| match cause.kind {
            CauseKind::Step { rise } => vec![leap(rise, spare)],
            CauseKind::Gap { width, rise } => {
                let across = Setting::new("max_jump_distance", round_up(width + spare));
                [across]
                    .into_iter()
                    .chain((rise.abs() > agent.max_climb).then(|| leap(rise, spare)))
                    .collect()
            }
            _ => Vec::new(),
        });
        let bridge = match cause.kind {
            CauseKind::Gap { width, rise } if width <= agent.radius && rise.abs() <= agent.max_climb => {
                vec![Setting::new("max_gap", round_up(width))]
            }
            _ => Vec::new(),
        };
        let is_a_change = |it: &Setting| it.value > Setting::value_in(it.name, self.level);
        let mut tries = [bridge].into_iter().chain(jumps);
        let found = tries.find(|it| it.iter().any(is_a_change) && self.opens_with(it, &[]));
        Remedy { cause, settings: found.unwrap_or_default() }
    }

    /// With no slack, the causes that the agent is measured to pass are left out.
    fn remedies_for(&self, causes: &[Cause<'a>], slack: f32) -> Vec<Remedy<'a>> {
        let agent = self.agent();
        let headroom = causes.iter().find_map(|cause| match cause.kind {
            CauseKind::Low { headroom } => Some(round_down(headroom.min(agent.height) * (1.0 - slack))),
            _ => None,
        });
        let height = headroom.filter(|_| slack > 0.0).unwrap_or(agent.height);
        let climb = |rise: f32| Setting::new("max_climb", round_up(rise).min(round_down(0.899 * height)));
        let remedy = |&cause: &Cause<'a>| {
            let mut settings = match cause.kind {
                CauseKind::Low { headroom } if slack == 0.0 && headroom >= agent.height => vec![],
                CauseKind::Low { .. } => Vec::from_iter(headroom.map(|it| Setting::new("height", it))),
                CauseKind::Step { rise } if slack == 0.0 && rise.abs() <= agent.max_climb => vec![],
                CauseKind::Step { rise } => {
                    vec![climb(rise.abs().max(agent.max_climb) * (1.0 + 4.0 * slack))]
                }
                // Where a slope meets a floor, the rise across a cell may be taken for a step.
                CauseKind::Steep { degrees } => vec![
                    Setting::new("max_slope", (degrees + 0.1 + 30.0 * slack).ceil().min(89.0)),
                    climb(6.0 * slack * agent.cell_size * degrees.to_radians().tan()),
                ],
                _ => return Some(without_settings(cause)),
            };
            settings.retain(|it| it.name != "max_climb" || it.value > agent.max_climb);
            (!settings.is_empty()).then_some(Remedy { cause, settings })
        };
        causes.iter().filter_map(remedy).collect()
    }

    /// Finer cells, then smaller radii. A way opens with up to half a cell to spare, or three
    /// between leaning walls.
    fn to_fit(&self, width: f32) -> Vec<Setting> {
        let agent = self.agent();
        let finer = [1.5, 3.0].map(|cells| round_down((width - 2.0 * agent.radius) / cells));
        let halved = (width > 2.0 * agent.radius).then(|| round_down(agent.cell_size / 2.0));
        let finer = finer
            .into_iter()
            .chain(halved)
            .filter(|it| (agent.cell_size / 4.0..agent.cell_size).contains(it));
        let radii = [1.0, 1.75, 2.5, 4.0].map(|it| round_down(width / (2.0 + it * self.cells_per_radius())));
        let radii = radii.into_iter().filter(|it| (agent.radius / 8.0..agent.radius).contains(it));
        finer
            .map(|it| Setting::new("cell_size", it))
            .chain(radii.map(|it| Setting::new("radius", it)))
            .collect()
    }

    /// Drops the remedies that the leg opens without, from the last, and takes each setting of the rest
    /// as near to its present value as the leg allows.
    fn minimized(&self, mut remedies: Vec<Remedy<'a>>) -> Vec<Remedy<'a>> {
        for index in (0..remedies.len()).rev() {
            let mut fewer = remedies.clone();
            fewer.remove(index);
            if (1..MOST_TO_PRUNE).contains(&fewer.len()) && self.opens(&fewer) {
                remedies = fewer;
            }
        }
        for index in 0..remedies.len() {
            for setting in (0..remedies[index].settings.len()).rev() {
                self.bisect(&mut remedies, index, setting);
            }
        }
        remedies
    }

    /// A remedy's first setting is known to be needed. Any other is dropped if it is not.
    fn bisect(&self, remedies: &mut [Remedy<'a>], index: usize, setting: usize) {
        let Setting { name, value: mut open } = remedies[index].settings[setting];
        let mut closed = Setting::value_in(name, self.level);
        let mut opens_at = |value| {
            remedies[index].settings[setting].value = value;
            self.opens(remedies)
        };
        if setting > 0 && opens_at(closed) {
            remedies[index].settings.remove(setting);
            return;
        }
        while let Some(middle) = round_between(open, closed) {
            *if opens_at(middle) { &mut open } else { &mut closed } = middle;
        }
        remedies[index].settings[setting].value = open;
    }
}

fn without_settings(cause: Cause) -> Remedy {
    Remedy { cause, settings: Vec::new() }
}
