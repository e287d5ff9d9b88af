//! Finding, by trial, the causes that matter on a leg and the settings that overcome them.

use waymesh_core::{LinkSettings, Vec3};

use crate::Setting;
use crate::causes::{Cause, Kind};
use crate::field::Field;
use crate::site::Site;
use crate::wording::{round_down, round_up, rounded};

/// With more causes than this, none is tested for whether it is needed.
const MOST_TO_THIN: usize = 5;

/// A cause, with the settings that overcome it.
#[derive(Clone)]
pub(crate) struct Remedy<'a> {
    pub cause: Cause<'a>,
    pub settings: Vec<Setting>,
}

impl<'a> Site<'a> {
    /// None if nothing can be found.
    pub fn remedies(&self, field: &mut Field) -> Vec<Remedy<'a>> {
        let breaks = self.breaks(field);
        if !breaks.is_empty() {
            return self.leap_over(&breaks);
        }
        let mut remedies = self.walk_through(self.hindrances());
        // The bits of a distance are in its order.
        let place = |at: Vec3| (0..self.track.len()).min_by_key(|&it| self.track[it].distance(at).to_bits());
        remedies.sort_by_cached_key(|it| place(it.cause.at));
        remedies
    }

    fn walk_through(&self, causes: Vec<Cause<'a>>) -> Vec<Remedy<'a>> {
        let tries = [false, true].map(|is_ample| self.remedies_for(&causes, is_ample));
        let tries = &tries[..1 + usize::from(!causes.is_empty())];
        if let Some(found) = tries.iter().find(|it| !it.is_empty() && self.opens(it)) {
            return self.thinned(found.clone());
        } else if let Some(cause) = self.bad_floor() {
            return vec![untried(cause)];
        }
        let eased = Setting::merged(tries[0].iter().flat_map(|it| &it.settings));
        let narrowest = self.narrowest(&Setting::applied(&eased, self.agent(), LinkSettings::default()).0);
        let narrow = narrowest.map(|(at, width)| Cause { kind: Kind::Narrow { width }, at });
        let ways = narrowest.map_or(Vec::new(), |it| self.ways_to_fit(it.1));
        let squeezed = tries.iter().flat_map(|others| {
            let with = |(cause, settings): (&Cause<'a>, &Vec<Setting>)| {
                [&[Remedy { cause: *cause, settings: settings.clone() }], &others[..]].concat()
            };
            narrow.iter().cycle().zip(&ways).map(with)
        });
        squeezed.into_iter().find(|it| self.opens(it)).map(|it| self.thinned(it)).unwrap_or_else(|| {
            let is_certain =
                causes.is_empty() || narrowest.is_some_and(|it| it.1 < 2.0 * self.agent().radius);
            narrow.filter(|_| is_certain).into_iter().chain(causes).map(untried).collect()
        })
    }

    fn opens(&self, remedies: &[Remedy]) -> bool {
        let number =
            |it: &Remedy| if let Kind::Blocker(number) = it.cause.kind { Some(number) } else { None };
        let removed: Vec<_> = remedies.iter().filter_map(number).collect();
        self.opens_with(&Setting::merged(remedies.iter().flat_map(|it| &it.settings)), &removed)
    }

    fn leap_over(&self, breaks: &[Cause<'a>]) -> Vec<Remedy<'a>> {
        let [only] = *breaks else { return breaks.iter().copied().map(untried).collect() };
        let agent = self.agent();
        let bridged = match only.kind {
            Kind::Gap { width, rise } if width <= agent.radius && rise.abs() <= agent.max_climb => {
                vec![Setting::new("max_gap", round_up(width))]
            }
            _ => Vec::new(),
        };
        let tries = [bridged, self.settings_for(only.kind, false), self.settings_for(only.kind, true)];
        let found = tries.into_iter().find(|it| !it.is_empty() && self.opens_with(it, &[]));
        vec![Remedy { cause: only, settings: found.unwrap_or_default() }]
    }

    fn remedies_for(&self, causes: &[Cause<'a>], is_ample: bool) -> Vec<Remedy<'a>> {
        causes
            .iter()
            .map(|&cause| Remedy { cause, settings: self.settings_for(cause.kind, is_ample) })
            .collect()
    }

    /// The track is a line, and the agent needs a band. Ample settings allow for worse ground beside it.
    fn settings_for(&self, kind: Kind, is_ample: bool) -> Vec<Setting> {
        let agent = self.agent();
        let spare = if is_ample { agent.cell_size } else { 0.0 };
        let leap = |rise: f32| {
            Setting::new(if rise > 0.0 { "max_jump_up" } else { "max_drop" }, round_up(rise.abs() + spare))
        };
        match kind {
            Kind::Steep { degrees } if is_ample => {
                // Where a slope meets a floor, a cell may be taken for a step.
                let rise =
                    round_up(1.6 * agent.cell_size * degrees.to_radians().tan()).min(0.9 * agent.height);
                let climb = (rise > agent.max_climb).then(|| Setting::new("max_climb", rise));
                [Setting::new("max_slope", (degrees + 8.0).ceil())].into_iter().chain(climb).collect()
            }
            Kind::Steep { degrees } => vec![Setting::new("max_slope", (degrees + 0.1).ceil())],
            Kind::Step { rise } if rise.abs() > 0.9 * agent.height => vec![leap(rise)],
            Kind::Step { rise } => {
                vec![Setting::new("max_climb", round_up(rise.abs() + spare).min(0.9 * agent.height))]
            }
            Kind::Gap { width, rise } => {
                let across = Setting::new("max_jump_distance", round_up(width + spare));
                [across].into_iter().chain((rise.abs() > agent.max_climb).then(|| leap(rise))).collect()
            }
            // The climb follows the height unless it is given, and must stay below it.
            Kind::Low { headroom } => {
                let height = round_down(headroom - spare / 2.0);
                let climb = agent.max_climb.min(round_down(0.85 * height));
                vec![Setting::new("height", height), Setting::new("max_climb", climb)]
            }
            _ => Vec::new(),
        }
    }

    /// The least change comes first. A way opens when it has from one to about three cells to spare.
    fn ways_to_fit(&self, width: f32) -> Vec<Vec<Setting>> {
        let agent = self.agent();
        let finer = [1.5, 3.0].map(|cells| round_down((width - 2.0 * agent.radius) / cells));
        let finer = finer.into_iter().filter(|it| (agent.cell_size / 4.0..agent.cell_size).contains(it));
        // Cells keep their proportion to the radius, as they do unless they are given.
        let proportion = (agent.cell_size / agent.radius).min(0.5);
        let radii = [1.0, 1.75, 2.5, 4.0].map(|cells| round_down(width / (2.0 + cells * proportion)));
        let thinner =
            radii.into_iter().filter(|it| (agent.radius / 8.0..agent.radius).contains(it)).map(|radius| {
                vec![Setting::new("radius", radius), Setting::new("cell_size", rounded(radius * proportion))]
            });
        finer.map(|it| vec![Setting::new("cell_size", it)]).chain(thinner).collect()
    }

    /// Drops the remedies without which the leg opens all the same, from the last.
    fn thinned(&self, mut remedies: Vec<Remedy<'a>>) -> Vec<Remedy<'a>> {
        for place in (0..remedies.len()).rev() {
            let mut fewer = remedies.clone();
            fewer.remove(place);
            if (1..MOST_TO_THIN).contains(&fewer.len()) && self.opens(&fewer) {
                remedies = fewer;
            }
        }
        remedies
    }
}

fn untried(cause: Cause) -> Remedy {
    Remedy { cause, settings: Vec::new() }
}
