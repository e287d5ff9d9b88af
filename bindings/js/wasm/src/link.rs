//! Links as they are given.

use serde::Deserialize;
use waymesh::{Areas, Layers, Link};

use crate::arguments::{Outcome, area, layer};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct LinkOptions {
    start: [f32; 3],
    end: [f32; 3],
    width: Option<f32>,
    bidirectional: Option<bool>,
    area: Option<String>,
    flags: Option<u16>,
    cost: Option<f32>,
    #[serde(default)]
    user_id: u32,
    start_layer: Option<String>,
    end_layer: Option<String>,
}

impl LinkOptions {
    pub fn link(self, areas: &Areas, layers: &Layers) -> Outcome<Link> {
        let mut link = Link::new(self.start, self.end);
        link.width = self.width.unwrap_or(link.width);
        link.bidirectional = self.bidirectional.unwrap_or(link.bidirectional);
        link.area = self.area.map_or(Ok(link.area), |name| area(areas, &name))?;
        link.flags = self.flags.unwrap_or(link.flags);
        (link.cost, link.user_id) = (self.cost, self.user_id.into());
        link.start_layer = layer(layers, self.start_layer.as_deref())?;
        link.end_layer = layer(layers, self.end_layer.as_deref())?;
        Ok(link)
    }
}
