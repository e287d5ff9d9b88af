//! Area numbers on the two sides. They are the same, but for ordinary ground: Recast calls that 63,
//! which is [`Area::UNWALK`] here, and programs that follow its demo call it 0.

use waymesh_core::{Area, Areas};

const RECAST_GROUND: u8 = 63;

/// The name of an imported area.
fn name(number: u8) -> String {
    format!("detour-{number}")
}

/// The area for each Detour number, given which are `used`, with their names set in `areas`.
/// If all 64 are used, 0 and 63 both become [`Area::WALK`].
pub(crate) fn import(used: u64, areas: &mut Areas) -> [Area; Area::COUNT] {
    let is_used = |number: u8| used >> number & 1 == 1;
    let spare = (1..RECAST_GROUND).rev().find(|&number| !is_used(number));
    std::array::from_fn(|number| {
        let number = number as u8;
        let id = match number {
            RECAST_GROUND => None,
            0 => spare.filter(|_| is_used(RECAST_GROUND)),
            _ => Some(number),
        };
        let area = id.and_then(Area::new).filter(|_| is_used(number));
        area.filter(|&area| areas.set(area, &name(number), 1.0).is_ok()).unwrap_or(Area::WALK)
    })
}

/// The Detour number for each area.
pub(crate) fn export(areas: &Areas) -> [u8; Area::COUNT] {
    let mut numbers = std::array::from_fn(|id| id as u8);
    numbers.swap(Area::WALK.id().into(), Area::UNWALK.id().into());
    if let Some(displaced) = areas.find(&name(0)) {
        numbers[usize::from(displaced.id())] = 0;
    }
    numbers
}
