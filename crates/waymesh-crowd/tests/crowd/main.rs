//! Crowds on small baked levels. Every step is judged from the agents' positions: see `kit::Run`.

mod bad_input;
mod changes;
mod crossings;
mod kit;
mod orders;
mod passing;
mod pitfalls;
mod planning;
mod repeatable;
mod sizes;
