//! Links as they are given.

use serde::Deserialize;
use waymesh_core::{Coordinates, Link};

use crate::{Outcome, Terms};

/// A [`Link`]'s fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkOptions {
    start: Coordinates,
    end: Coordinates,
    width: Option<f32>,
    bidirectional: Option<bool>,
    area: Option<String>,
    flags: Option<u16>,
    cost: Option<f32>,
    #[serde(default)]
    user_id: u64,
    start_layer: Option<String>,
    end_layer: Option<String>,
}

impl LinkOptions {
    /// The link.
    pub fn link(self, terms: Terms) -> Outcome<Link> {
        let mut link = Link::new(terms.axes.to_y_up(&self.start)?, terms.axes.to_y_up(&self.end)?);
        link.width = self.width.unwrap_or(link.width);
        link.bidirectional = self.bidirectional.unwrap_or(link.bidirectional);
        link.area = self.area.map_or(Ok(link.area), |name| terms.area(&name))?;
        link.flags = self.flags.unwrap_or(link.flags);
        (link.cost, link.user_id) = (self.cost, self.user_id);
        link.start_layer = terms.layer(self.start_layer.as_deref())?;
        link.end_layer = terms.layer(self.end_layer.as_deref())?;
        Ok(link)
    }
}
