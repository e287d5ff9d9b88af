//! Crowds on small baked levels. Every step is judged from the agents' positions: see `kit::Run`.

mod bad_input;
mod changes;
mod crossings;
mod formations;
mod groups;
mod kit;
mod lanes;
mod orders;
mod passing;
mod pitfalls;
mod planning;
mod random_scenes;
mod repeatable;
mod sizes;
mod targets;
mod teams;
