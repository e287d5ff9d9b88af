//! A scene file's obstacles, volumes, gates and footprints.

use toml::Spanned;
use waymesh_core::{Area, Footprint, Gate, Obstacle, Pose, Shape, Volume};

use super::keys::SolidKeys;
use super::{Result, SceneReader};
use crate::error::quoted;

type SolidTable = Spanned<SolidKeys>;

impl SceneReader<'_> {
    pub(super) fn add_obstacle(&mut self, table: &SolidTable) -> Result<()> {
        let (shape, pose) = self.solid(table, "obstacle", &["name", "layer"])?;
        let mut obstacle = Obstacle::new(shape, pose);
        (obstacle.name, obstacle.layer) = (name(table), self.layer(&table.get_ref().layer)?);
        let added = self.level.scene.add_obstacle(obstacle);
        self.at(table.span(), added)
    }

    pub(super) fn add_volume(&mut self, table: &SolidTable) -> Result<()> {
        let (shape, pose) = self.solid(table, "volume", &["name", "layer", "area"])?;
        let area = self.area(&table.get_ref().area)?;
        let area = area.ok_or_else(|| self.error(table.span(), "a volume needs the key `area`"))?;
        let mut volume = Volume::new(shape, pose, area);
        (volume.name, volume.layer) = (name(table), self.layer(&table.get_ref().layer)?);
        let added = self.level.scene.add_volume(volume);
        self.at(table.span(), added)
    }

    pub(super) fn add_gate(&mut self, table: &SolidTable) -> Result<()> {
        let (shape, pose) = self.solid(table, "gate", &["name", "layer", "open"])?;
        let mut gate = Gate::new(name(table), shape, pose);
        gate.open = table.get_ref().open.as_ref().is_none_or(|open| *open.get_ref());
        gate.layer = self.layer(&table.get_ref().layer)?;
        let added = self.level.scene.add_gate(gate);
        self.at(table.span(), added).map(drop)
    }

    pub(super) fn footprint(&self, table: &SolidTable) -> Result<Footprint> {
        let (shape, pose) = self.solid(table, "footprint", &["area"])?;
        Ok(Footprint::new(shape, pose, self.area(&table.get_ref().area)?.unwrap_or(Area::UNWALK)))
    }

    /// Refuses any key that is neither the shape's nor one of `own_keys`.
    fn solid(&self, table: &SolidTable, kind: &str, own_keys: &[&str]) -> Result<(Shape, Pose)> {
        let keys = table.get_ref();
        let form = keys.shape.as_ref().map_or("box".into(), |name| name.get_ref().to_lowercase());
        let (shape, shape_keys) = self.shape(table, &form)?;
        let given = [
            ("name", keys.name.as_ref().map(Spanned::span)),
            ("layer", keys.layer.as_ref().map(Spanned::span)),
            ("area", keys.area.as_ref().map(Spanned::span)),
            ("open", keys.open.as_ref().map(Spanned::span)),
            ("size", keys.size.as_ref().map(Spanned::span)),
            ("radius", keys.radius.as_ref().map(Spanned::span)),
            ("height", keys.height.as_ref().map(Spanned::span)),
            ("points", keys.points.as_ref().map(Spanned::span)),
            ("outline", keys.outline.as_ref().map(Spanned::span)),
        ];
        let mut strays =
            given.into_iter().filter(|(key, _)| !own_keys.contains(key) && !shape_keys.contains(key));
        if let Some((key, span)) = strays.find_map(|(key, span)| Some((key, span?))) {
            return Err(self
                .error(span, format!("a {form} {kind} has no key `{key}`; remove it, or change the shape")));
        }
        let needs = |keys: &[&str]| {
            self.error(table.span(), format!("a {form} {kind} needs `{}`", keys.join("` and `")))
        };
        let shape = shape.ok_or_else(|| needs(shape_keys))?;
        // The points of a hull or prism say where it is, and a footprint is at its prefab.
        if keys.center.is_none()
            && kind != "footprint"
            && !matches!(shape, Shape::Hull { .. } | Shape::Prism { .. })
        {
            return Err(needs(&["center"]));
        }
        Ok((self.axes().solid(shape), self.pose(keys.center.as_ref(), &keys.rotation)?))
    }

    /// The shape, unless a key is missing, and the keys that it takes.
    fn shape(&self, table: &SolidTable, form: &str) -> Result<(Option<Shape>, &'static [&'static str])> {
        let (keys, axes) = (table.get_ref(), self.axes());
        let [radius, height] = [&keys.radius, &keys.height].map(|key| key.as_ref().map(|it| *it.get_ref()));
        let height = height.or(axes.is_2d.then_some(0.0));
        let size = keys.size.as_ref().map(|size| self.size(size)).transpose()?;
        let points = keys
            .points
            .as_ref()
            .map(|list| list.get_ref().iter().map(|it| self.point(it)).collect())
            .transpose()?;
        let outline =
            keys.outline.as_ref().map(|list| list.get_ref().iter().map(|it| axes.plan(it.0)).collect());
        let round = radius.zip(height);
        Ok(match form {
            "box" => (size.map(Shape::cuboid), &["size"]),
            "cylinder" => {
                (round.map(|(radius, height)| Shape::Cylinder { radius, height }), &["radius", "height"])
            }
            "capsule" => {
                (round.map(|(radius, height)| Shape::Capsule { radius, height }), &["radius", "height"])
            }
            "hull" => (points.map(|points| Shape::Hull { points }), &["points"]),
            "prism" => (
                outline.zip(height).map(|(outline, height)| Shape::Prism { outline, height }),
                &["outline", "height"],
            ),
            _ => {
                let message =
                    format!("there is no shape {}; use box, cylinder, capsule, hull or prism", quoted(form));
                return Err(self.error(keys.shape.as_ref().map_or(table.span(), Spanned::span), message));
            }
        })
    }
}

fn name(table: &SolidTable) -> String {
    table.get_ref().name.as_ref().map(|name| name.get_ref().clone()).unwrap_or_default()
}
